package io.rowcast.internal.vm;

import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Sizes;
import io.rowcast.internal.type.SqlType;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Nodes that call a {@link Routine}. */
final class CallNodes {

    private CallNodes() {}

    static final class OneWord extends Node.Unboxed {
        private final Routine.OnWord body;
        private final Node operand;

        OneWord(SqlType type, Routine.OnWord body, Node operand) {
            super(type);
            this.body = body;
            this.operand = operand;
        }

        @Override
        long word(Frame frame) {
            long word = operand.word(frame);
            try {
                return frame.state == Frame.VALUE ? body.apply(word) : 0;
            } catch (RuntimeException e) {
                frame.fail(e);
                return 0;
            }
        }
    }

    static final class TwoWords extends Node.Unboxed {
        private final Routine.OnWords body;
        private final Node left;
        private final Node right;

        TwoWords(SqlType type, Routine.OnWords body, Node left, Node right) {
            super(type);
            this.body = body;
            this.left = left;
            this.right = right;
        }

        @Override
        long word(Frame frame) {
            long first = left.word(frame);
            int state = frame.state;
            Doubt doubt = frame.doubt;
            long second = right.word(frame);
            frame.merge(state, doubt);
            try {
                return frame.state == Frame.VALUE ? body.apply(first, second) : 0;
            } catch (RuntimeException e) {
                frame.fail(e);
                return 0;
            }
        }
    }

    static final class Values extends Node.Boxed {
        private final Function<Object[], @Nullable Object> body;
        private final boolean takesNulls;
        private final Routine.Cost cost;
        private final Node[] operands;
        private final @Nullable Object[] arguments;

        Values(
                SqlType type,
                Function<Object[], @Nullable Object> body,
                boolean takesNulls,
                Routine.Cost cost,
                Node[] operands) {
            super(type);
            this.body = body;
            this.takesNulls = takesNulls;
            this.cost = cost;
            this.operands = operands;
            this.arguments = new Object[operands.length];
        }

        @Override
        Object value(Frame frame) {
            frame.state = Frame.VALUE;
            for (int i = 0; i < operands.length; i++) {
                int state = frame.state;
                Doubt doubt = frame.doubt;
                arguments[i] = operands[i].value(frame);
                if (takesNulls && frame.isNull()) {
                    arguments[i] = null;
                    frame.state = Frame.VALUE;
                }
                frame.merge(state, doubt);
            }
            try {
                Object result = frame.state == Frame.VALUE && mayCall(frame) ? call(frame) : NO_VALUE;
                return frame.state == Frame.VALUE && frame.mayBuild(Sizes.of(result)) ? result : NO_VALUE;
            } finally {
                // A program outlives its subscriptions in the compiler's cache, and must not keep their values.
                Arrays.fill(arguments, null);
            }
        }

        private boolean mayCall(Frame frame) {
            if (!frame.mayRead(Allowance.CALL)) {
                return false;
            }
            for (Object argument : arguments) {
                if (!frame.mayRead(Sizes.of(argument))) {
                    return false;
                }
            }
            return frame.mayRead(cost.of(arguments));
        }

        private Object call(Frame frame) {
            try {
                Object result = body.apply(arguments);
                if (result != null) {
                    return result;
                }
                frame.state = Frame.NULL;
            } catch (RuntimeException e) {
                frame.fail(e);
            }
            return NO_VALUE;
        }
    }

    /** Computes an expression of the row alone once for each row, however many candidates ask. */
    static final class OncePerRow extends Node.Boxed {
        private final Node operand;
        private @Nullable Object @Nullable [] row;
        private Object value = NO_VALUE;
        private int state;
        private @Nullable Doubt doubt;

        OncePerRow(Node operand) {
            super(operand.type);
            this.operand = operand;
        }

        @Override
        Object value(Frame frame) {
            if (frame.row != row) {
                value = operand.value(frame);
                state = frame.state;
                doubt = frame.doubt;
                // Another candidate has an allowance of its own.
                row = frame.isExhausted() ? null : frame.row;
            }
            frame.state = state;
            frame.doubt = doubt;
            return value;
        }
    }
}

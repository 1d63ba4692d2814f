package io.rowcast.internal.vm;

import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.type.Sizes;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import org.jspecify.annotations.Nullable;

/** A compiled expression. A subclass implements the form that is natural to it, and gets the others from that. */
public abstract class Node {

    /** Returned in place of a value when the frame's state says that there is none. */
    static final Object NO_VALUE = new Object();

    final SqlType type;

    Node(SqlType type) {
        this.type = type;
    }

    public static Node compile(Expr expression) {
        return expression.accept(new NodeCompiler());
    }

    /** The boxed value, null for SQL NULL, or a {@link Doubt}. */
    public final @Nullable Object cell(Frame frame) {
        Object value = value(frame);
        // Whoever takes a cell may copy it, however often a query selects the same one.
        if (frame.state == Frame.VALUE && frame.mayBuild(Sizes.of(value))) {
            return value;
        }
        return frame.isNull() ? null : frame.doubt();
    }

    /** The {@link Truths} that a boolean may have. */
    public int truths(Frame frame) {
        long word = word(frame);
        return frame.state == Frame.VALUE ? Truths.of(word != 0) : frame.truthsWithoutValue();
    }

    /** The unboxed value of a word type. */
    abstract long word(Frame frame);

    abstract Object value(Frame frame);

    /** A node that computes words. */
    abstract static class Unboxed extends Node {
        Unboxed(SqlType type) {
            super(type);
        }

        @Override
        final Object value(Frame frame) {
            long word = word(frame);
            return frame.state == Frame.VALUE ? Words.toValue(type, word) : NO_VALUE;
        }
    }

    /** A node that computes or finds objects. */
    abstract static class Boxed extends Node {
        Boxed(SqlType type) {
            super(type);
        }

        @Override
        final long word(Frame frame) {
            Object value = value(frame);
            return frame.state == Frame.VALUE ? Words.of(type, value) : 0;
        }
    }

    /** A node that computes truths. */
    abstract static class Logical extends Unboxed {
        Logical() {
            super(SqlType.BOOLEAN);
        }

        @Override
        public abstract int truths(Frame frame);

        @Override
        final long word(Frame frame) {
            int truths = truths(frame);
            if (Truths.isCertain(truths)) {
                frame.state = truths == Truths.UNKNOWN ? Frame.NULL : Frame.VALUE;
            } else {
                frame.giveUp(frame.doubt());
            }
            return truths & Truths.TRUE;
        }
    }
}

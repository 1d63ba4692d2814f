package io.rowcast.internal.vm;

import io.rowcast.internal.plan.Expr;

/**
 * Nodes that combine truths. An operand that fails counts as having any truth, like one that is missing: the database
 * promises no order of evaluation, so an operand that decides the result wins.
 */
final class LogicNodes {

    private LogicNodes() {}

    /** AND, or OR as its mirror image. */
    static final class Junction extends Node.Logical {
        private final boolean all;
        private final Node[] operands;

        Junction(boolean all, Node[] operands) {
            this.all = all;
            this.operands = operands;
        }

        @Override
        public int truths(Frame frame) {
            int result = Truths.TRUE;
            Doubt cause = null;
            for (int i = 0; i < operands.length && result != Truths.FALSE; i++) {
                int truths = operands[i].truths(frame);
                // A missing cell is named before a failure, because its value might have spared the failure.
                if (!Truths.isCertain(truths) && !(cause instanceof Doubt.Missing)) {
                    cause = frame.doubt;
                }
                result = Truths.and(result, all ? truths : Truths.not(truths));
            }
            if (cause != null) {
                frame.doubt = cause;
            }
            return all ? result : Truths.not(result);
        }
    }

    static final class Test extends Node.Logical {
        private final Expr.Test.Kind kind;
        private final Node operand;

        Test(Expr.Test.Kind kind, Node operand) {
            this.kind = kind;
            this.operand = operand;
        }

        @Override
        public int truths(Frame frame) {
            return switch (kind) {
                case NOT -> Truths.not(operand.truths(frame));
                case IS_TRUE -> is(Truths.TRUE, operand.truths(frame));
                case IS_NULL ->
                    operand instanceof Node.Logical ? is(Truths.UNKNOWN, operand.truths(frame)) : isNull(frame);
            };
        }

        private static int is(int wanted, int truths) {
            return ((truths & wanted) != 0 ? Truths.TRUE : 0) | (truths != wanted ? Truths.FALSE : 0);
        }

        private int isNull(Frame frame) {
            if (operand.type.kind().isWord()) {
                operand.word(frame);
            } else {
                operand.value(frame);
            }
            return frame.state == Frame.VALUE || frame.isNull()
                    ? Truths.of(frame.isNull())
                    : Truths.TRUE | Truths.FALSE;
        }
    }
}

package io.rowcast.internal.vm;

import io.rowcast.internal.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Nodes that evaluate only the operands that they need. */
final class BranchNodes {

    private BranchNodes() {}

    /** Conditions and results alternate, and the ELSE comes last. */
    static final class Choice extends Node {
        private final Node[] parts;

        Choice(SqlType type, Node[] parts) {
            super(type);
            this.parts = parts;
        }

        @Override
        long word(Frame frame) {
            Node chosen = choose(frame);
            long word = chosen == null ? 0 : chosen.word(frame);
            dependOnRow(frame);
            return word;
        }

        @Override
        Object value(Frame frame) {
            Node chosen = choose(frame);
            Object value = chosen == null ? NO_VALUE : chosen.value(frame);
            dependOnRow(frame);
            return value;
        }

        private @Nullable Node choose(Frame frame) {
            for (int i = 0; i + 1 < parts.length; i += 2) {
                int truths = parts[i].truths(frame);
                if (truths == Truths.TRUE) {
                    return parts[i + 1];
                }
                if (Truths.mayBeTrue(truths)) {
                    frame.giveUp(frame.doubt());
                    return null;
                }
            }
            return parts[parts.length - 1];
        }
    }

    static final class Coalesce extends Node {
        private final Node[] operands;

        Coalesce(SqlType type, Node[] operands) {
            super(type);
            this.operands = operands;
        }

        @Override
        long word(Frame frame) {
            long word = operands[0].word(frame);
            for (int i = 1; i < operands.length && frame.isNull(); i++) {
                word = operands[i].word(frame);
            }
            dependOnRow(frame);
            return word;
        }

        @Override
        Object value(Frame frame) {
            Object value = operands[0].value(frame);
            for (int i = 1; i < operands.length && frame.isNull(); i++) {
                value = operands[i].value(frame);
            }
            dependOnRow(frame);
            return value;
        }
    }

    /** A NULL that the row chose is no constant. */
    private static void dependOnRow(Frame frame) {
        if (frame.state == Frame.CONSTANT_NULL) {
            frame.state = Frame.NULL;
        }
    }
}

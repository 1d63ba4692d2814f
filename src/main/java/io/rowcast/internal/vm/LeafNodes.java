package io.rowcast.internal.vm;

import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import org.jspecify.annotations.Nullable;

/** Nodes that fetch a value. */
final class LeafNodes {

    private LeafNodes() {}

    static final class Column extends Node.Boxed {
        private final int position;
        private final Doubt missing;

        Column(int position, SqlType type) {
            super(type);
            this.position = position;
            this.missing = new Doubt.Missing(position);
        }

        @Override
        Object value(Frame frame) {
            Object cell = frame.row[position];
            if (cell == null) {
                frame.state = Frame.NULL;
                return NO_VALUE;
            }
            if (Cells.isMissing(cell)) {
                frame.giveUp(missing);
                return NO_VALUE;
            }
            frame.state = Frame.VALUE;
            return cell;
        }
    }

    static final class Constant extends Node.Boxed {
        private final @Nullable Object value;

        Constant(@Nullable Object value, SqlType type) {
            super(type);
            this.value = value;
        }

        @Override
        Object value(Frame frame) {
            frame.state = value == null ? Frame.CONSTANT_NULL : Frame.VALUE;
            return value == null ? NO_VALUE : value;
        }
    }

    static final class Parameter extends Node {
        private final int number;

        Parameter(int number, SqlType type) {
            super(type);
            this.number = number;
        }

        @Override
        long word(Frame frame) {
            return hasValue(frame) ? frame.binds.word(number) : 0;
        }

        @Override
        Object value(Frame frame) {
            if (!hasValue(frame)) {
                return NO_VALUE;
            }
            return type.kind().isWord() ? Words.toValue(type, frame.binds.word(number)) : frame.binds.object(number);
        }

        private boolean hasValue(Frame frame) {
            Doubt failure = frame.binds.failure(number);
            if (failure == null) {
                frame.state = frame.binds.isNull(number) ? Frame.CONSTANT_NULL : Frame.VALUE;
            } else {
                frame.giveUp(failure);
            }
            return frame.state == Frame.VALUE;
        }
    }
}

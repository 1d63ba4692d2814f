package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.internal.syntax.Syntax.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch that comes from a read. */
public final class ReadBatch implements ChangeBatch<Row> {
    final NetBatch batch;
    final ReadOrigin origin;

    public ReadBatch(NetBatch batch, ReadOrigin origin) {
        this.batch = batch;
        this.origin = origin;
    }

    @Override
    public String subscription() {
        return batch.subscription();
    }

    @Override
    public long sequence() {
        return batch.sequence();
    }

    @Override
    public String position() {
        return batch.position();
    }

    @Override
    public List<Change<Row>> changes() {
        return batch.changes().stream()
                .<Change<Row>>map(change -> new ReadChange(change, origin))
                .toList();
    }

    @Override
    public boolean complete() {
        return batch.complete();
    }

    @Override
    public String toString() {
        return batch.toString();
    }

    private record ReadChange(Change<Row> change, ReadOrigin origin) implements Change<Row> {
        @Override
        public String id() {
            return change.id() + "~" + origin.stamp();
        }

        @Override
        public String subscription() {
            return change.subscription();
        }

        @Override
        public Kind kind() {
            return change.kind();
        }

        @Override
        public Cause cause() {
            if (kind() == Kind.RESET) {
                return origin.ofReset();
            }
            // A truncation brings no group in: the rows written after it do.
            return kind() == Kind.INSERTED && origin.ofRows() == Cause.TRUNCATE ? Cause.WRITE : origin.ofRows();
        }

        @Override
        public Row key() {
            return change.key();
        }

        @Override
        public @Nullable Row row() {
            return change.row();
        }

        @Override
        public @Nullable Row previous() {
            return change.previous();
        }

        /** Holds no row value, so that it is safe to log. */
        @Override
        public String toString() {
            return kind() + " " + id();
        }
    }
}

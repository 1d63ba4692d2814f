package io.rowcast.engine;

import io.rowcast.internal.result.CellCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * How far a durable subscriber had come.
 *
 * @param current whether the query and its tables are still as they were
 * @param following whether it had started, so that it holds its result
 * @param restarted whether it was owed a RESET for a gap
 * @param fence the transactions that it must not be given
 * @param overrun null unless it had gone past its quota
 * @param unsettled what {@link UnsettledRows#write} wrote; null if all rows were settled
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record StoredMember(
        boolean current,
        boolean following,
        boolean suspended,
        boolean restarted,
        @Nullable Fence fence,
        @Nullable String rereadReason,
        @Nullable Overrun overrun,
        byte @Nullable [] unsettled) {

    static StoredMember read(DataInput in, boolean current) throws IOException {
        return new StoredMember(
                current,
                in.readBoolean(),
                in.readBoolean(),
                in.readBoolean(),
                Fence.read(in),
                (String) CellCodec.readCell(in),
                Overrun.read(in),
                (byte[]) CellCodec.readCell(in));
    }

    /** The same, for an engine that must leave out all transactions up to a position. It cannot have two fences. */
    StoredMember after(String position) {
        boolean fits = current && (fence == null || fence.isReachedBy(position));
        Fence delivered = Fence.exactlyAt(position);
        return new StoredMember(fits, following, suspended, restarted, delivered, rereadReason, overrun, unsettled);
    }

    void write(DataOutput out) throws IOException {
        out.writeBoolean(following);
        out.writeBoolean(suspended);
        out.writeBoolean(restarted);
        Fence.write(out, fence);
        CellCodec.writeCell(out, rereadReason);
        Overrun.write(out, overrun);
        CellCodec.writeCell(out, unsettled);
    }
}

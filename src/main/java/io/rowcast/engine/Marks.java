package io.rowcast.engine;

import io.rowcast.SubscriptionFailure;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger notes of a subscription. A transaction that leaves its result alone changes none of it.
 *
 * @param sequence that of its last batch
 * @param lag null while it is valid at the boundary
 */
record Marks(
        long sequence,
        @Nullable String unread,
        @Nullable String rereadReason,
        @Nullable Lag lag) {

    static final Marks NEW = new Marks(0, null, null, new Lag(null, null, null));

    private static final byte[] KEY = {0, 2};

    /** Why a subscription is behind the boundary. Without a failure, it waits for a read or a commit. */
    record Lag(
            @Nullable String lastValid,
            @Nullable SubscriptionFailure failure,
            @Nullable String failedAt) {}

    static Marks read(StoredEntries stored, String id) {
        return Bytes.read(stored.get(Definition.stateOf(id), KEY), in -> {
            Bytes.requireVersion(in, Envelope.FORMAT);
            return new Marks(in.readLong(), readText(in), readText(in), in.readBoolean() ? readLag(in, id) : null);
        });
    }

    /** Whether it has passed its quota, and so is no longer followed. */
    boolean hasEnded() {
        return lag != null && lag.failure != null && lag.failure.code().equals(ErrorCode.QUOTA_EXCEEDED.name());
    }

    Marks afterBatch(String position) {
        boolean newer = unread == null || Fence.compare(position, unread) > 0;
        return new Marks(sequence + 1, newer ? position : unread, rereadReason, lag);
    }

    Marks acknowledged(String through) {
        return unread == null || Fence.compare(through, unread) < 0
                ? this
                : new Marks(sequence, null, rereadReason, lag);
    }

    Marks with(@Nullable String newReason, @Nullable Lag newLag) {
        return new Marks(sequence, unread, newReason, newLag);
    }

    void write(StateSink sink, String id) {
        sink.put(Definition.stateOf(id), KEY.clone(), Bytes.of(out -> {
            out.writeByte(Envelope.FORMAT);
            out.writeLong(sequence);
            CellCodec.writeCell(out, unread);
            CellCodec.writeCell(out, rereadReason);
            out.writeBoolean(lag != null);
            if (lag != null) {
                writeLag(out, lag);
            }
        }));
    }

    private static void writeLag(DataOutput out, Lag lag) throws IOException {
        CellCodec.writeCell(out, lag.lastValid);
        CellCodec.writeCell(out, lag.failedAt);
        SubscriptionFailure failure = lag.failure;
        if (failure != null) {
            out.writeUTF(failure.code());
            CellCodec.writeText(out, failure.message());
            out.writeUTF(failure.position());
        }
    }

    private static Lag readLag(DataInput in, String id) throws IOException {
        String lastValid = readText(in);
        String failedAt = readText(in);
        return new Lag(
                lastValid,
                failedAt == null
                        ? null
                        : new SubscriptionFailure(id, in.readUTF(), CellCodec.readText(in), in.readUTF()),
                failedAt);
    }

    private static @Nullable String readText(DataInput in) throws IOException {
        return (String) CellCodec.readCell(in);
    }
}

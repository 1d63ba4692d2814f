package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.RowKey;
import java.io.DataInput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lets the members of one state go on from what {@link Checkpoints} wrote. They are registered, and have not started. */
final class Restoration {

    private final Checkpoints checkpoints;
    private final List<ReadingSubscriber> members;
    private final Iterator<Map.Entry<byte[], byte[]>> entries;
    private final long fingerprint;

    private Map.@Nullable Entry<byte[], byte[]> next;

    Restoration(Checkpoints checkpoints, List<ReadingSubscriber> members, Iterator<Map.Entry<byte[], byte[]>> entries) {
        this.checkpoints = checkpoints;
        this.members = members;
        this.entries = entries;
        this.fingerprint = checkpoints.fingerprintOf(members.get(0));
        advance();
    }

    void run(Publisher publisher) {
        Map<Long, byte[]> records = new HashMap<>();
        while (isAt(Checkpoints.MEMBER)) {
            Map.Entry<byte[], byte[]> entry = take();
            records.put(Bytes.read(entry.getKey(), in -> in.skipBytes(1) == 1 ? in.readLong() : 0), entry.getValue());
        }
        Map<ReadingSubscriber, StoredMember> stored = new LinkedHashMap<>();
        for (ReadingSubscriber member : members) {
            byte[] record = records.get(Checkpoints.durabilityOf(member).member());
            if (record != null) {
                StoredMember was = Bytes.read(record, in -> StoredMember.read(in, isCurrent(in)));
                stored.put(member, was);
                member.takeTierOf(was);
            }
        }
        boolean resultRestored = restoreResult();
        for (ReadingSubscriber member : members) {
            StoredMember was = stored.get(member);
            if (was == null) {
                member.start();
            } else if (member.resume(was, resultRestored, publisher)) {
                checkpoints.restored(member);
            }
        }
    }

    private boolean restoreResult() {
        if (!isAt(Checkpoints.SUMMARY)) {
            return false;
        }
        ReadingSubscriber member = members.stream()
                .filter(one -> one.keptResult() != null)
                .findFirst()
                .orElse(null);
        if (member == null) {
            checkpoints.removeResult(Checkpoints.durabilityOf(members.get(0)).state());
            return false;
        }
        boolean restored = Bytes.read(take().getValue(), in -> isCurrent(in) && fill(member, in));
        if (restored) {
            checkpoints.restoredResultOf(member);
        }
        return restored;
    }

    private boolean fill(ReadingSubscriber member, DataInput summary) throws IOException {
        StorableResult result = Objects.requireNonNull(member.keptResult());
        if (!result.isBlank()) {
            // Every checkpoint wrote both states alike.
            return checkpoints.isRestored(member);
        }
        try {
            result.restore(summary, rows());
            return true;
        } catch (RowcastException refusal) {
            if (refusal.code().equals(ErrorCode.LIMIT_EXCEEDED.name())) {
                return false;
            }
            throw refusal;
        }
    }

    private Iterator<Map.Entry<RowKey, byte[]>> rows() {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return isAt(Checkpoints.ROW);
            }

            @Override
            public Map.Entry<RowKey, byte[]> next() {
                Map.Entry<byte[], byte[]> entry = take();
                RowKey key = Bytes.read(entry.getKey(), in -> {
                    in.readByte();
                    return new RowKey(CellCodec.readCells(in));
                });
                return Map.entry(key, entry.getValue());
            }
        };
    }

    /** Whether what follows was written for the query and the tables as they are now. */
    private boolean isCurrent(DataInput in) throws IOException {
        Bytes.requireVersion(in, Checkpoints.FORMAT);
        return in.readLong() == fingerprint;
    }

    private boolean isAt(byte kind) {
        return next != null && next.getKey()[0] == kind;
    }

    private Map.Entry<byte[], byte[]> take() {
        Map.Entry<byte[], byte[]> entry = Objects.requireNonNull(next);
        advance();
        return entry;
    }

    private void advance() {
        Map.Entry<byte[], byte[]> last = next;
        next = entries.hasNext() ? entries.next() : null;
        if (next != null && (next.getKey().length == 0 || next.getKey()[0] < (last == null ? 1 : last.getKey()[0]))) {
            throw new IllegalArgumentException("Entries must be the engine's own, in the order of their keys");
        }
    }
}

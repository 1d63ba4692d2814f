package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.result.Bytes;
import java.io.DataInput;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lets the members of one state go on from what {@link Checkpoints} wrote. They are registered, and have not started. */
final class Restoration {
    private final Checkpoints checkpoints;
    private final List<ReadingSubscriber> members;
    private final StateEntries entries;
    private final long fingerprint;

    Restoration(Checkpoints checkpoints, List<ReadingSubscriber> members, StateEntries entries) {
        this.checkpoints = checkpoints;
        this.members = members;
        this.entries = entries;
        this.fingerprint = checkpoints.fingerprintOf(members.get(0));
    }

    void run(Publisher publisher) {
        Map<Long, byte[]> records = new HashMap<>();
        while (entries.isAt(Checkpoints.MEMBER)) {
            Map.Entry<byte[], byte[]> entry = entries.take();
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
        StorableResult restored = restoreResult();
        for (ReadingSubscriber member : members) {
            StoredMember was = stored.get(member);
            if (was == null) {
                member.start();
            } else if (member.resume(was, restored != null && restored.equals(member.keptResult()), publisher)) {
                checkpoints.restored(member);
            }
        }
    }

    /** Null if there is none, or it is of no use. */
    private @Nullable StorableResult restoreResult() {
        if (!entries.isAt(Checkpoints.SUMMARY)) {
            return null;
        }
        if (members.stream().allMatch(member -> member.keptResult() == null)) {
            checkpoints.removeResult(Checkpoints.durabilityOf(members.get(0)).state());
            return null;
        }
        return Bytes.read(entries.take().getValue(), in -> isCurrent(in) ? fill(in) : Optional.<StorableResult>empty())
                .orElse(null);
    }

    private Optional<StorableResult> fill(DataInput summary) throws IOException {
        Tier tier = Tier.valueOf(summary.readUTF());
        for (ReadingSubscriber member : members) {
            StorableResult result = member.keptResult();
            if (result != null && result.tier() == tier) {
                // The state goes on with this result, if its members have several.
                checkpoints.changed(member);
                if (!fill(member, result, summary)) {
                    break;
                }
                checkpoints.restoredResultOf(member);
                return Optional.of(result);
            }
        }
        return Optional.empty();
    }

    private boolean fill(ReadingSubscriber member, StorableResult result, DataInput summary) throws IOException {
        if (!result.isBlank()) {
            // Every checkpoint wrote both states alike.
            return checkpoints.isRestored(member);
        }
        try {
            result.restore(summary, entries.rows(Checkpoints.ROW));
            return true;
        } catch (RowcastException refusal) {
            if (refusal.code().equals(ErrorCode.LIMIT_EXCEEDED.name())
                    || refusal.code().equals(ErrorCode.STATE_MISMATCH.name())) {
                return false;
            }
            throw refusal;
        }
    }

    /** Whether what follows was written for the query and the tables as they are now. */
    private boolean isCurrent(DataInput in) throws IOException {
        Bytes.requireVersion(in, Checkpoints.FORMAT);
        return in.readLong() == fingerprint;
    }
}

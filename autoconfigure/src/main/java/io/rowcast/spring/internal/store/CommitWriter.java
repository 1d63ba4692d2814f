package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.ShardHeads.Progress;
import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.StoreDatabase;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.Write;
import io.rowcast.spring.internal.store.run.Delta;
import io.rowcast.spring.internal.store.run.RunWriter;
import io.rowcast.spring.internal.store.run.StateKeys;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a commit. It collects what it is given, and writes whenever that fills its buffer. A small commit thus
 * reaches the database in one piece, which Hibernate cannot do across tables.
 */
final class CommitWriter implements Store.Writer {

    private static final int BUFFER_BYTES = 8 << 20;
    private static final int ENTRY_OVERHEAD = 96;

    private final Target target;
    private final Connection connection;
    private final Progress from;
    private final Span span;
    private final long[] lastDeltas;
    private final Map<Integer, Delta> deltas = new HashMap<>();
    private final Write chunks;
    private final Write segments;
    private final Write removals;
    private final Growth growth;
    private long buffered;
    private @Nullable StoreException failure;

    CommitWriter(Target target, Connection connection, Progress from, Growth growth) {
        this.target = target;
        this.connection = connection;
        this.from = from;
        this.span = target.heads.span();
        this.growth = growth;
        this.lastDeltas = from.lastDeltas().clone();
        this.chunks = new Write("insert into " + target.schema + ".rowcast_chunk"
                + " (source, shard, first_delta, last_delta, part, plain_bytes, payload) values (?, ?, ?, ?, ?, ?, ?)");
        this.segments = new Write("insert into " + target.schema + ".rowcast_segment"
                + " (source, subscription, first_sequence, last_sequence, plain_bytes, payload)"
                + " values (?, ?, ?, ?, ?, ?)");
        this.removals = new Write("insert into " + target.schema + ".rowcast_removal (source, subscription)"
                + " select " + target.database.placeholder("varchar") + ", " + target.database.placeholder("bigint")
                + " from (select 1 as one) as one where not exists (select 1 from " + target.schema
                + ".rowcast_removal where source = ? and subscription = ?)");
    }

    @Override
    public void put(String state, byte[] key, byte[] value) {
        byte[] name = StateKeys.name(state);
        delta(name).set(StateKeys.join(name, key), value.clone());
        added((long) name.length + key.length + value.length);
    }

    @Override
    public void remove(String state, byte[] key) {
        byte[] name = StateKeys.name(state);
        delta(name).set(StateKeys.join(name, key), null);
        added((long) name.length + key.length);
    }

    @Override
    public void removeAll(String state, byte[] prefix) {
        byte[] name = StateKeys.name(state);
        delta(name).removeAll(StateKeys.join(name, prefix));
        added((long) name.length + prefix.length);
    }

    @Override
    public void append(Segment segment) {
        long subscription = segment.subscription();
        long first = segment.firstSequence();
        long last = segment.lastSequence();
        if (first < 1 || last < first) {
            throw new IllegalArgumentException("A segment cannot go from sequence " + first + " to " + last);
        }
        byte[] plain = segment.payload();
        byte[] sealed = target.seals.seal(plain, plain.length, true, JpaLedger.columns(subscription, first, last));
        segments.with(target.source, subscription, first, last, plain.length, sealed);
        added(sealed.length);
    }

    @Override
    public void delete(long subscription) {
        // Only a mark: a listener may hold the cursor's row, and the backlog may be large.
        removals.with(target.source, subscription, target.source, subscription);
        growth.removals = true;
        added(0);
    }

    /** Puts an entry in each shard that its state's name does not lead to. */
    void copy(String state, byte[] key, byte[] value) {
        byte[] name = StateKeys.name(state);
        byte[] joined = StateKeys.join(name, key);
        for (int place = 0; place < span.count(); place++) {
            if (place != span.placeOf(name)) {
                deltas.computeIfAbsent(place, absent -> new Delta()).set(joined, value);
                added((long) joined.length + value.length);
            }
        }
    }

    /** Writes the rest, and may commit. */
    Progress finish(Head next) {
        encodeDeltas();
        Progress to = new Progress(next, lastDeltas);
        write(to, true);
        return to;
    }

    private Delta delta(byte[] name) {
        return deltas.computeIfAbsent(span.placeOf(name), place -> new Delta());
    }

    private void added(long bytes) {
        buffered += bytes + ENTRY_OVERHEAD;
        if (buffered >= BUFFER_BYTES) {
            encodeDeltas();
            // The shards stay where they are, but are checked and locked.
            write(from, false);
        }
    }

    private void encodeDeltas() {
        deltas.forEach((place, delta) -> {
            int shard = span.first() + place;
            long number = ++lastDeltas[place];
            growth.deltas[place]++;
            growth.removedPrefix[place] |= delta.removesPrefix();
            delta.writeTo(new RunWriter((part, plain, length, last) -> {
                byte[] sealed =
                        target.seals.seal(plain, length, last, ShardContents.columns(shard, number, number, part));
                chunks.with(target.source, shard, number, number, part, length, sealed);
                growth.bytes[place] += length;
            }));
        });
        deltas.clear();
    }

    private void write(Progress to, boolean last) {
        // The contents may have caught it.
        if (failure != null) {
            throw failure;
        }
        try {
            List<Write> writes = List.of(compareAndSet(to), chunks, segments, removals);
            int moved = target.database.write(connection, writes, last);
            if (moved != lastDeltas.length) {
                failure = Failures.damaged("it has " + moved + " of its " + lastDeltas.length + " shards");
                throw failure;
            }
        } catch (SQLException e) {
            failure = Failures.of(e);
            throw failure;
        } finally {
            List.of(chunks, segments, removals).forEach(write -> write.rows().clear());
            buffered = 0;
        }
    }

    /** A shard that is not as expected gets a null revision. That fails the transaction without a round trip. */
    private Write compareAndSet(Progress to) {
        String ofShard = target.database.element("(shard - " + span.first() + ")");
        String text = target.database.placeholder("varchar");
        return new Write("update " + target.schema + ".rowcast_shard set revision = case when revision = ?"
                        + " and epoch = ? and checksum = " + ofShard + " then " + target.database.placeholder("bigint")
                        + " end,"
                        + " source_position = " + text + ", source_identity = " + text + ","
                        + " last_delta = " + ofShard + ", checksum = " + ofShard + " where source = ?"
                        + " and shard between " + span.first() + " and " + span.last())
                .with(
                        from.head().revision(),
                        from.head().epoch(),
                        checksums(from),
                        to.head().revision(),
                        to.head().position(),
                        to.head().sourceIdentity(),
                        target.database.array(
                                Arrays.stream(to.lastDeltas()).boxed().toArray(Long[]::new)),
                        checksums(to),
                        target.source);
    }

    private Object checksums(Progress progress) {
        Long[] checksums = new Long[lastDeltas.length];
        Arrays.setAll(
                checksums,
                place -> target.heads.checksum(span.first() + place, progress.head(), progress.lastDeltas()[place]));
        return target.database.array(checksums);
    }

    /** @param schema quoted */
    record Target(StoreDatabase database, String schema, String source, Seals seals, ShardHeads heads) {}
}

package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.RowcastException;
import io.rowcast.internal.answer.Answer;
import io.rowcast.internal.answer.AnswerShape;
import io.rowcast.internal.queue.SpooledSnapshot;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ChangedKeys;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.ReadOrigin;
import java.io.DataInput;
import java.io.DataOutput;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A REREAD query with its last answer, which equal queries share. */
final class Reread extends StartingPoint implements StorableResult {
    private final AnswerShape form;
    private final Supplier<ReadStatement> statement;
    private final Consumer<Reread> onDisposal;
    private final Set<ReadingSubscriber> following = new LinkedHashSet<>();
    private @Nullable Answer last;
    private @Nullable Fence lastFence;
    private @Nullable ChangedKeys changedKeys;

    Reread(Reads reads, AnswerShape form, Supplier<ReadStatement> statement, Consumer<Reread> onDisposal) {
        super(reads);
        this.form = form;
        this.statement = statement;
        this.onDisposal = onDisposal;
    }

    /** A transaction may have changed the answer. The stream often brings one that the last read has seen already. */
    void changedBy(String position, long transactionId) {
        boolean seen = ticket == 0
                && transactionId != Fence.NO_ID
                && lastFence != null
                && lastFence.covers(position, transactionId);
        if (!seen) {
            refresh();
        }
    }

    void refresh() {
        if (isNeeded()) {
            want();
        }
    }

    @Override
    public void track(@Nullable ChangedKeys keys) {
        changedKeys = keys;
    }

    @Override
    public void forEachKey(Consumer<RowKey> keys) {
        if (last != null) {
            last.rows().keySet().forEach(keys);
        }
    }

    @Override
    public byte @Nullable [] stored(RowKey key) {
        @Nullable Object[] row = last == null ? null : last.rows().get(key);
        return row == null ? null : Bytes.of(out -> CellCodec.writeCells(out, row));
    }

    /** Nothing: whatever was wanted, it is read again after a restart. */
    @Override
    public void writeSummary(DataOutput out) {}

    @Override
    public boolean isBlank() {
        return last == null && current == null;
    }

    @Override
    public void restore(DataInput summary, Iterator<Map.Entry<RowKey, byte[]>> rows) {
        Answer answer = new Answer(reads.answerLimits());
        try {
            rows.forEachRemaining(row -> answer.put(row.getKey(), Bytes.read(row.getValue(), CellCodec::readCells)));
        } catch (RowcastException refusal) {
            answer.close();
            throw refusal;
        }
        last = answer;
    }

    @Override
    public void resume(ReadingSubscriber member, Publisher publisher) {
        following.add(member);
        want();
    }

    @Override
    boolean isNeeded() {
        return !following.isEmpty() || super.isNeeded();
    }

    @Override
    void drop(ReadingSubscriber member) {
        following.remove(member);
        super.drop(member);
    }

    @Override
    FencedRead startRead() {
        return new AnswerRead(admitWaiting().stream().anyMatch(member -> member.options.snapshot()));
    }

    @Override
    void dispose() {
        if (last != null) {
            last.close();
        }
        onDisposal.accept(this);
    }

    private final class AnswerRead extends FencedRead {
        private final Answer.Builder builder;
        private final @Nullable SpooledSnapshot snapshot;
        private final boolean compares = !following.isEmpty();
        private boolean kept;

        AnswerRead(boolean withSnapshot) {
            super(Reread.this);
            this.builder = new Answer.Builder(form, reads.answerLimits(), compares ? last : null);
            this.snapshot = withSnapshot ? reads.newSnapshot(form.shape()) : null;
        }

        @Override
        public List<Registration> starting() {
            return List.copyOf(Reread.this.starting());
        }

        @Override
        public void add(@Nullable String[] texts) {
            @Nullable Object[] row = builder.add(texts);
            if (snapshot != null) {
                snapshot.add(row);
            }
        }

        @Override
        ReadStatement writeStatement() {
            return statement.get();
        }

        @Override
        void publish(Fence read, Publisher publisher) {
            if (snapshot != null) {
                snapshot.finish();
            }
            if (last != null) {
                last.close();
            }
            last = builder.answer();
            lastFence = read;
            kept = true;
            List<ReadingSubscriber> earlier = List.copyOf(following);
            ReadOrigin origin = reads.origin(Change.Cause.WRITE, Change.Cause.WRITE);
            noteChanges(last.rows().size());
            builder.differences(Batcher.forAll(publisher, form.shape(), earlier, origin));
            earlier.stream().filter(ReadingSubscriber::isFailing).forEach(member -> member.readSucceeded(publisher));
            startEach(Reread.this.starting(), member -> {
                following.add(member);
                member.install(read, form.shape(), snapshot, publisher);
            });
        }

        private void noteChanges(int rows) {
            ChangedKeys keys = changedKeys;
            if (keys != null && !compares) {
                keys.addAll();
            } else if (keys != null) {
                builder.differences(new EffectSink() {
                    @Override
                    public void take(Effect effect) {
                        keys.add(form.shape().keyOf(effect.cells()), rows);
                    }

                    @Override
                    public void end() {}
                });
            }
        }

        @Override
        List<ReadingSubscriber> audience() {
            return Stream.concat(following.stream(), Reread.this.starting().stream())
                    .toList();
        }

        @Override
        void release() {
            putBackStarting();
            if (!kept) {
                builder.answer().close();
            }
            if (snapshot != null) {
                snapshot.close();
            }
        }
    }
}

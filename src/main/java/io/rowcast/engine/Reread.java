package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.internal.answer.Answer;
import io.rowcast.internal.answer.AnswerShape;
import io.rowcast.internal.queue.SpooledSnapshot;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ChangedKeys;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.ReadOrigin;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A REREAD query with its last answer, which equal queries share. */
final class Reread extends StartingPoint implements StorableResult {
    private final Inquiry inquiry;
    private final Consumer<Reread> onDisposal;
    private final Set<ReadingSubscriber> following = new LinkedHashSet<>();
    private @Nullable Answer last;
    /** Rows of another layout cannot be compared with the last answer's. */
    private String lastLayout = "";

    private @Nullable Fence lastFence;
    private @Nullable ChangedKeys changedKeys;

    Reread(Reads reads, Inquiry inquiry, Consumer<Reread> onDisposal) {
        super(reads);
        this.inquiry = inquiry;
        this.onDisposal = onDisposal;
    }

    /** Takes the rows that another tier has given for its last answer. Returns false if it has one, or they do not fit. */
    boolean takeOver(ResultShape shape, Consumer<Consumer<@Nullable Object[]>> rows) {
        if (!isBlank()) {
            return false;
        }
        try {
            fill(Inquiry.layoutOf(shape), answer -> rows.accept(row -> answer.put(shape.keyOf(row), row)));
            return true;
        } catch (RowcastException tooLarge) {
            return false;
        }
    }

    @Override
    public Tier tier() {
        return Tier.REREAD;
    }

    /** A transaction may have changed the answer. The stream often brings one that the last read has seen already. */
    void changedBy(String position, long transactionId) {
        boolean seen = ticket == 0
                && lastFence != null
                && lastFence.judges(transactionId)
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

    /** Whatever was wanted, it is read again after a restart. */
    @Override
    public void writeSummary(DataOutput out) throws IOException {
        CellCodec.writeText(out, lastLayout);
    }

    @Override
    public boolean isBlank() {
        return last == null && current == null;
    }

    @Override
    public void restore(DataInput summary, Iterator<Map.Entry<RowKey, byte[]>> rows) throws IOException {
        fill(
                CellCodec.readText(summary),
                answer -> rows.forEachRemaining(
                        row -> answer.put(row.getKey(), Bytes.read(row.getValue(), CellCodec::readCells))));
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

    private void fill(String layout, Consumer<Answer> rows) {
        Answer answer = new Answer(reads.answerLimits());
        try {
            rows.accept(answer);
        } catch (RowcastException refusal) {
            answer.close();
            throw refusal;
        }
        last = answer;
        lastLayout = layout;
    }

    /** What a read is filling. */
    private record Filling(
            AnswerShape form,
            boolean compares,
            Answer.Builder builder,
            @Nullable SpooledSnapshot snapshot) {}

    private final class AnswerRead extends FencedRead {
        private final boolean withSnapshot;
        private final @Nullable Answer earlier = following.isEmpty() ? null : last;
        private final String earlierLayout = lastLayout;
        private @Nullable Filling filling;
        private boolean kept;

        AnswerRead(boolean withSnapshot) {
            super(Reread.this);
            readAs(inquiry.viewer, () -> false);
            this.withSnapshot = withSnapshot;
        }

        @Override
        void prepare(JdbcReader reader) throws SQLException {
            inquiry.complete(reader);
        }

        @Override
        public List<Registration> starting() {
            return List.copyOf(Reread.this.starting());
        }

        @Override
        public void add(@Nullable String[] texts) {
            @Nullable Object[] row = filling().builder().add(texts);
            SpooledSnapshot snapshot = filling().snapshot();
            if (snapshot != null) {
                snapshot.add(row);
            }
        }

        @Override
        ReadStatement writeStatement() {
            return inquiry.statement();
        }

        @Override
        void publish(Fence read, Publisher publisher) {
            AnswerShape form = filling().form();
            Answer.Builder builder = filling().builder();
            SpooledSnapshot snapshot = filling().snapshot();
            if (snapshot != null) {
                snapshot.finish();
            }
            if (last != null) {
                last.close();
            }
            last = builder.answer();
            lastLayout = inquiry.layout();
            lastFence = read;
            kept = true;
            if (!filling().compares()) {
                List.copyOf(following)
                        .forEach(member -> member.restartAfterLoss("its rows have other keys as REREAD", publisher));
            }
            List<ReadingSubscriber> followers = List.copyOf(following);
            ReadOrigin origin = reads.origin(Change.Cause.WRITE, Change.Cause.WRITE);
            noteChanges(last.rows().size());
            builder.differences(Batcher.forAll(publisher, form.shape(), followers, origin));
            followers.stream().filter(ReadingSubscriber::isFailing).forEach(member -> member.readSucceeded(publisher));
            startEach(Reread.this.starting(), member -> {
                following.add(member);
                member.install(read, form.shape(), snapshot, publisher);
            });
        }

        private Filling filling() {
            if (filling == null) {
                AnswerShape form = inquiry.form();
                boolean compares = earlier != null && earlierLayout.equals(inquiry.layout());
                filling = new Filling(
                        form,
                        compares,
                        new Answer.Builder(form, reads.answerLimits(), compares ? earlier : null),
                        withSnapshot ? reads.newSnapshot(form.shape()) : null);
            }
            return filling;
        }

        private void noteChanges(int rows) {
            ChangedKeys keys = changedKeys;
            if (keys != null && !filling().compares()) {
                keys.addAll();
            } else if (keys != null) {
                filling().builder().differences(new EffectSink() {
                    @Override
                    public void take(Effect effect) {
                        keys.add(inquiry.form().shape().keyOf(effect.cells()), rows);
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
            if (filling != null && !kept) {
                filling.builder().answer().close();
            }
            SpooledSnapshot snapshot = filling == null ? null : filling.snapshot();
            if (snapshot != null) {
                snapshot.close();
            }
        }
    }
}

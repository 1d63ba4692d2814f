package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.source.pieces.Outline;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The topic as the source of one engine, from one place on. Thread-safe. */
final class Inflow implements PreparedSource {
    private final Following following;
    private final Outline outline;
    private final Place from;
    private final @Nullable String gap;
    private volatile @Nullable Tap tap;

    /** @param gap why changes before that place are lost; null if none are */
    Inflow(Following following, Place from, @Nullable String gap) {
        this.following = following;
        this.outline = following.edition().outline();
        this.from = from;
        this.gap = gap;
    }

    @Nullable
    String gap() {
        return gap;
    }

    /** After the last transaction that the engine has taken. */
    Place taken() {
        Tap open = tap;
        return open == null ? from : open.taken();
    }

    /** @param onEnd is given a {@link Discontinuity} for a gap, or else what has failed. It must not block */
    void open(TopicReader reader, TransactionSink sink, Consumer<RuntimeException> onEnd) {
        Tap made = new Tap(from, following.format(), sink, cause -> onEnd.accept(explained(cause)));
        tap = made;
        reader.add(made);
    }

    /** Begins no further call to the sink. Does not block. */
    void close() {
        Tap open = tap;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public Set<Table> tables() {
        return outline.tables(following.catalog());
    }

    @Override
    public Set<Table> partialOldRows() {
        return outline.partialOldRows(following.catalog());
    }

    @Override
    public Set<Table> withoutOldKeys() {
        return outline.withoutOldKeys(following.catalog());
    }

    @Override
    public String tableIdentity(Table table) {
        return outline.tableIdentity(table);
    }

    /** The identity has the offset after the last stored transaction, so a commit never stores one that is too late. */
    @Override
    public Origin origin() {
        Tap open = tap;
        return new Origin(
                new Bookmark(from.position(), (open == null ? from : open.released()).identity()), false, gap);
    }

    @Override
    public void nudge() throws SQLException {
        following.nudge();
    }

    @Override
    public String channel() {
        return "topic " + following.topic();
    }

    @Override
    public ChangeSource newSource(TransactionSink sink, Consumer<Discontinuity> broken) {
        return new InstanceSource(following, this, sink, broken);
    }

    private RuntimeException explained(RuntimeException cause) {
        return cause instanceof Discontinuity lost
                ? new Discontinuity(
                        lost.kind(),
                        lost.reason() + " in " + channel() + ", as when its retention is shorter than a downtime")
                : cause;
    }
}

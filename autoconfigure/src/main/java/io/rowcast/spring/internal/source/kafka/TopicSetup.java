package io.rowcast.spring.internal.source.kafka;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceSetup;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.TransactionFeed;
import io.rowcast.spring.internal.source.TransactionSink;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One start on topics. It changes nothing in the database or on the broker. */
final class TopicSetup implements SourceSetup {

    private static final Log LOG = LogFactory.getLog(TopicSetup.class);

    /** Of the source and of each table. It is stored, so it is for good. */
    private static final String IDENTITY = "kafka";

    private static final Duration RETRY_PAUSE = Duration.ofMillis(100);

    private final Connections connections;
    private final String name;
    private final Duration timeout;
    private final TopicSettings settings;
    private final ConsumerSettings consumers;
    private final TopicDatabase database;
    private final Progress progress = new Progress();

    private volatile boolean waitsEnded;

    /** Until a source takes them over. */
    private @Nullable Topics topics;

    TopicSetup(
            Connections connections,
            String name,
            Duration timeout,
            TopicSettings settings,
            ConsumerSettings consumers) {
        this.connections = connections;
        this.name = name;
        this.timeout = timeout;
        this.settings = settings;
        this.consumers = consumers;
        this.database = new TopicDatabase(connections, name);
    }

    @Override
    public Connections connections() {
        return connections;
    }

    @Override
    public SourceDatabase claim(Catalog catalog) throws SQLException, InterruptedException {
        Deadline deadline = Deadline.after(timeout);
        while (!database.tryLock()) {
            if (waitsEnded || !deadline.pause(RETRY_PAUSE)) {
                throw new SetupException(
                        "Source " + name + " is in use by another instance. A source has one reader at a time.",
                        "Stop the other instance first, or give this one its own rowcast.source.name.");
            }
        }
        return new SourceDatabase(name, catalog, connections, false, connection -> progress.fence())
                .lacking(SourceDatabase.Lack.ORDER);
    }

    @Override
    public void nothingToWatch() {}

    @Override
    public PreparedSource prepare(Catalog catalog, Set<Table> tables, TableNeeds needs, @Nullable String knownGap) {
        Hints hints;
        try {
            hints = new Hints(catalog, Set.copyOf(tables), settings);
        } catch (RowcastException e) {
            throw new SetupException(
                    "rowcast.source.kafka does not fit: " + e.detail(), "Correct its format or options.", e);
        }
        // Before any query is read, so that each change is in a first answer or in a later message.
        topics = Topics.openAtEnd(settings.topics(), consumers, timeout);
        Bookmark stored = needs.stored();
        String gap = knownGap;
        if (stored != null && !stored.sourceIdentity().equals(IDENTITY)) {
            gap = "the store was written under another rowcast.source.type";
            LOG.error("There is a gap in the captured changes: " + gap + ". Subscriptions are reset.");
        }
        long start = stored == null ? 1 : Positions.parse(stored.position());
        progress.startAt(start);
        Origin origin = new Origin(new Bookmark(Positions.text(start), IDENTITY), false, gap);
        return new Ready(catalog, Set.copyOf(tables), hints, origin);
    }

    @Override
    public void endWaits() {
        waitsEnded = true;
    }

    @Override
    public void release(boolean started, boolean resumed) {
        progress.close();
        database.close();
        if (topics != null) {
            topics.close();
        }
    }

    private final class Ready implements PreparedSource {

        private final Catalog catalog;
        private final Set<Table> tables;
        private final Hints hints;
        private final Origin origin;

        Ready(Catalog catalog, Set<Table> tables, Hints hints, Origin origin) {
            this.catalog = catalog;
            this.tables = tables;
            this.hints = hints;
            this.origin = origin;
        }

        @Override
        public Set<Table> tables() {
            return tables;
        }

        @Override
        public String tableIdentity(Table table) {
            return IDENTITY;
        }

        @Override
        public Origin origin() {
            return origin;
        }

        @Override
        public void nudge() throws SQLException {
            progress.nudge();
        }

        @Override
        public String channel() {
            return "topics " + settings.topics();
        }

        @Override
        public ChangeSource newSource(TransactionSink sink, Consumer<Discontinuity> broken) {
            Topics open = Objects.requireNonNull(topics);
            topics = null;
            TransactionFeed feed =
                    new TransactionFeed(sink, Positions.parse(origin.bookmark().position()));
            return new TopicSource(open, hints, database, catalog, progress, feed);
        }
    }
}

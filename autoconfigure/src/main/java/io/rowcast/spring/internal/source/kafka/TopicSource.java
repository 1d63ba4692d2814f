package io.rowcast.spring.internal.source.kafka;

import io.rowcast.cdc.Commit;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.TransactionFeed;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Polls the topics on one thread, and outlasts outages of the broker and the database. */
final class TopicSource implements ChangeSource {

    private static final Log LOG = LogFactory.getLog(TopicSource.class);

    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(2);
    private static final long RETRY_MILLIS = 1000;

    private final Topics topics;
    private final Hints hints;
    private final TopicDatabase database;
    private final Catalog catalog;
    private final Progress progress;
    private final TransactionFeed feed;
    private final TransactionFeed.Entrance entrance;
    private final Thread thread = new Thread(this::run, "rowcast-source");

    private volatile CaptureState state = CaptureState.CAPTURING;
    private Deadline nextCheck = Deadline.after(CHECK_INTERVAL);
    private boolean lostPlace;

    /** The latest nudge that is being served, and where the topics ended after it. */
    private long nudge;

    private @Nullable Map<TopicPartition, Long> nudgeEnds;

    TopicSource(
            Topics topics,
            Hints hints,
            TopicDatabase database,
            Catalog catalog,
            Progress progress,
            TransactionFeed feed) {
        this.topics = topics;
        this.hints = hints;
        this.database = database;
        this.catalog = catalog;
        this.progress = progress;
        this.feed = feed;
        this.entrance = feed.entrance();
    }

    @Override
    public void start(Deadline deadline) {
        // Not a daemon: an application that only listens stays alive until its context is closed.
        thread.setDaemon(false);
        thread.start();
    }

    @Override
    public CaptureState state() {
        return state;
    }

    @Override
    public void stopFeeding() {
        feed.close();
    }

    @Override
    public void close(Deadline deadline) {
        feed.close();
        topics.wakeUp();
        database.close();
        deadline.join(thread);
        thread.interrupt();
    }

    private void run() {
        try {
            try {
                while (!feed.isClosed()) {
                    attempt();
                }
            } catch (RuntimeException | Error e) {
                String message = CaptureException.STOPPED + " Cause: " + e.getMessage();
                state = CaptureState.FAILED;
                LOG.error(message, e);
                feed.end(message);
            } finally {
                topics.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void attempt() throws InterruptedException {
        try {
            step();
            if (state == CaptureState.RECONNECTING) {
                state = CaptureState.CAPTURING;
                LOG.info("Capture has resumed");
            }
        } catch (InvalidOffsetException e) {
            LOG.warn("Messages in " + e.partitions() + " are gone unread, so every query is read again");
            lostPlace = true;
        } catch (KafkaException | SQLException e) {
            if (!feed.isClosed()) {
                if (state == CaptureState.CAPTURING) {
                    LOG.warn("Capture is interrupted and keeps trying: " + e.getMessage());
                }
                state = CaptureState.RECONNECTING;
                TimeUnit.MILLISECONDS.sleep(RETRY_MILLIS);
            }
        }
    }

    private void step() throws SQLException, InterruptedException {
        if (lostPlace) {
            topics.skipToEnd();
            hints.doubtAll();
            lostPlace = false;
            nudgeEnds = null;
        }
        // What a failed step has left comes first, so that no more than one poll is ever held.
        deliver();
        if (nudgeEnds == null && progress.isNudged()) {
            nudge = progress.lastNudge();
            nudgeEnds = topics.ends();
        } else if (nextCheck.hasPassed() || state == CaptureState.RECONNECTING) {
            // A poll shows neither an outage nor a new partition.
            topics.ends();
            nextCheck = Deadline.after(CHECK_INTERVAL);
        }
        for (ConsumerRecord<byte[], byte[]> message : topics.poll()) {
            if (message.value() != null) {
                hints.read(message.value(), () -> message.topic() + "-" + message.partition() + "@" + message.offset());
            }
        }
        deliver();
        if (nudgeEnds != null && topics.hasReached(nudgeEnds)) {
            entrance.commit(progress.advance(), Commit.NO_ID);
            progress.served(nudge);
            nudgeEnds = null;
        }
    }

    private void deliver() throws SQLException, InterruptedException {
        for (RowChange change : hints.take(hints.hasTransactions() ? database.visible(catalog) : id -> true)) {
            entrance.change(change);
            // Without an id, the engine never takes a change for one that a read has seen.
            entrance.commit(progress.advance(), Commit.NO_ID);
        }
    }
}

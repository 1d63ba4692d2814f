package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Query;
import io.rowcast.internal.bridge.Backlog;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.live.Feeds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;

/** A subscription that is made at run time delays only itself. */
class SlowConsumerTest {

    private static final String NOTES = "select id, body from note";

    private final TestDatabase database = new TestDatabase();
    private final CompletableFuture<Void> unblocked = new CompletableFuture<>();
    private ConfigurableApplicationContext application;
    private Rowcast rowcast;

    @AfterEach
    void stop() {
        unblocked.complete(null);
        database.close();
    }

    @Test
    void stuckConsumersHoldNeitherOthersNorTheSlotAndAreResetOnceDrained() {
        start("rowcast.delivery.threads=1", "rowcast.delivery.backlog-size=100KB");
        Mirror<Row> whole = new Mirror<>();
        Mirror<Row> changes = new Mirror<>();
        Mirror<Row> quick = new Mirror<>();
        Subscription stuck =
                rowcast.subscribe(LiveQuery.sql(NOTES).withSnapshot().id("whole"), stuck(whole));
        rowcast.subscribe(LiveQuery.sql(NOTES).id("changes"), stuck(changes));
        Feed feed = application.getBean(Feeds.class).openNamed(Query.of(NOTES), Options.DEFAULTS.withSnapshot(true));
        rowcast.subscribe(LiveQuery.sql("select id from note"), quick);

        insertNotes(40);
        String last = database.query("select pg_current_wal_lsn()").get(0);
        database.execute("delete from note where id = 1");

        eventually(() -> assertThat(quick.history()).hasSize(41));
        eventually(() -> assertThat(database.slot("confirmed_flush_lsn > '" + last + "'"))
                .containsExactly("t"));
        assertThat(stuck.failure().code()).isEqualTo("BACKLOG_FULL");
        assertThat(feed.isSuspended()).isTrue();
        eventually(() -> assertThat(application.getBean(Received.class).failures)
                .extracting(SubscriptionFailure::subscription)
                .containsExactlyInAnyOrder("whole", "changes", feed.id()));

        unblocked.complete(null);
        rowcast.sync(PATIENCE);
        assertThat(whole.rows()).hasSize(39);
        assertThat(stuck.failure()).isNull();
        assertThat(changes.rows()).isEmpty();
        assertThat(changes.changes())
                .hasSizeBetween(2, 39)
                .last()
                .extracting(Change::cause)
                .isEqualTo(Change.Cause.GAP);

        Mirror<Row> pulled = new Mirror<>();
        List<String> failures = new ArrayList<>();
        eventually(() -> {
            for (Backlog.Entry entry = feed.poll(); entry != null; entry = feed.poll()) {
                if (entry.batch() == null) {
                    failures.add(entry.failure().code());
                } else {
                    pulled.accept(entry.batch());
                }
            }
            assertThat(pulled.rows()).hasSize(39);
        });
        assertThat(failures).containsExactly("BACKLOG_FULL");
    }

    @Test
    void backlogWaitsOnDiskAndEndsVisiblyWhenTheDiskFails(@TempDir Path folder) throws IOException {
        Path spill = Files.createDirectory(folder.resolve("spill"));
        start("rowcast.delivery.backlog-heap=20KB", "rowcast.delivery.spill-directory=" + spill);
        Mirror<Row> patient = new Mirror<>();
        Subscription subscription = rowcast.subscribe(LiveQuery.sql(NOTES), stuck(patient));
        insertNotes(40);
        unblocked.complete(null);
        rowcast.sync(PATIENCE);
        assertThat(patient.rows()).hasSize(40);
        subscription.close();

        Files.move(spill, folder.resolve("gone"));
        Feed feed = application.getBean(Feeds.class).openNamed(Query.of(NOTES), Options.DEFAULTS);
        database.execute("update note set body = body || 'y'", "update note set body = body || 'z'");
        rowcast.sync(PATIENCE);

        assertThat(feed.hasEnded()).isTrue();
        assertThat(feed.failure().code()).isEqualTo("BACKLOG_FAILED");
        assertThat(feed.failure().message()).contains("spill-directory");
    }

    private void start(String... properties) {
        database.execute("create table note (id int primary key, body text)");
        application = database.start(
                Applications.withoutJpa(Received.class).properties("rowcast.source.tables=note"), properties);
        rowcast = application.getBean(Rowcast.class);
    }

    private void insertNotes(int count) {
        for (int id = 1; id <= count; id++) {
            database.execute("insert into note values (" + id + ", repeat('x', 10000))");
        }
    }

    private Consumer<ChangeBatch<Row>> stuck(Mirror<Row> mirror) {
        return batch -> {
            unblocked.join();
            mirror.accept(batch);
        };
    }
}

package io.rowcast.spring.crash;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.source.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** The victim as one of several instances, with listeners for each instance beside those for all of them. */
class Member {

    static final String NEWER = "victim.newer";
    static final String IS_HOLDER = "holder?";
    static final String CACHE = "cache?";

    private static final String NOTICE = "insert into noticed values (?, ?, ?, ?::pg_lsn)";

    private final JdbcTemplate jdbc;
    private final Rowcast rowcast;
    private final Cluster cluster;
    private final String life = UUID.randomUUID().toString();
    private final Map<String, String> cache = new HashMap<>();
    private int resets;

    Member(JdbcTemplate jdbc, Rowcast rowcast, Cluster cluster) {
        this.jdbc = jdbc;
        this.rowcast = rowcast;
        this.cluster = cluster;
    }

    public static void main(String[] arguments) throws IOException {
        Victim.live(
                new SpringApplicationBuilder(
                                Member.class,
                                Victim.Shipping.class,
                                Victim.Audit.class,
                                Folds.class,
                                Once.class,
                                Newer.class)
                        .properties("rowcast.delivery.batch-size=20"),
                arguments);
    }

    @Subscribe(id = "cache", sql = Results.ROWS, snapshot = true, scope = Subscribe.Scope.INSTANCE)
    synchronized void cache(ChangeBatch<Row> batch) {
        for (Change<Row> change : batch.changes()) {
            if (change.kind() == Change.Kind.RESET) {
                cache.clear();
                continue;
            }
            String key = Results.record(change.key());
            String row = Results.record(change.row());
            boolean deleted = change.kind() == Change.Kind.DELETED;
            String held = Objects.requireNonNullElse(deleted ? cache.remove(key) : cache.put(key, row), "none");
            if (!held.equals(deleted ? row : Results.record(change.previous()))) {
                jdbc.update("insert into violation values (?)", "cache held " + held + " at " + change.kind() + row);
            }
        }
    }

    /** Has no snapshot, so only a RESET could tell it of a loss. */
    @Subscribe(id = "noticing", sql = Victim.PAID, scope = Subscribe.Scope.INSTANCE)
    void notice(ChangeBatch<Row> batch) {
        for (Change<Row> change : batch.changes()) {
            if (change.kind() == Change.Kind.RESET) {
                resets++;
            } else if (change.kind() == Change.Kind.INSERTED) {
                jdbc.update(
                        NOTICE + " on conflict do nothing",
                        life,
                        resets,
                        change.key().get("id"),
                        batch.position());
            }
        }
    }

    @EventListener
    void answer(Victim.Question question) {
        Cluster.Standing standing = cluster.standing();
        question.answer(
                question.text().equals(CACHE)
                        ? cacheAfterSync()
                        : String.valueOf(standing != null && standing.isHolder()));
    }

    private String cacheAfterSync() {
        try {
            rowcast.sync(Duration.ofSeconds(30));
        } catch (RowcastException e) {
            return e.getMessage();
        }
        synchronized (this) {
            return life + " " + String.join(" ", cache.values());
        }
    }

    /** What the instances' notices are held to. */
    static class Once {

        private final JdbcTemplate jdbc;

        Once(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Transactional
        @Subscribe(id = "noticing-once", sql = Victim.PAID, on = Change.Kind.INSERTED)
        void notice(ChangeBatch<Row> batch) {
            batch.changes()
                    .forEach(
                            change -> jdbc.update(NOTICE, "all", 0, change.key().get("id"), batch.position()));
        }
    }

    /** The next release also reads tables that the first does not watch. */
    @ConditionalOnBooleanProperty(NEWER)
    static class Newer extends Folds.WithoutOldRows {

        Newer(Folds folds) {
            super(folds);
        }
    }
}

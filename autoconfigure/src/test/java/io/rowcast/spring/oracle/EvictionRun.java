package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Tier;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Moves the application's clock through the next night on which Berlin's clocks go back, while events of that night are
 * written in no order, and compares windows that expire or close with their {@link EvictionModel}s at every step.
 */
final class EvictionRun implements AutoCloseable {

    private static final List<String> ROWS = List.of(
            "select window_end, id, amount from <<events>> where {filter}",
            "select window_end, amount from <<sales>> where id > {n}");
    private static final List<String> GROUPS = List.of(
            "select window_end, count(*), sum(amount) from <<events>> group by window_start, window_end",
            "select window_end, kind, avg(amount) from <<events>> where {filter} group by 1, 2",
            "select window_end, count(*) from <<sales>> group by 1 having sum(amount) > {n} * 5",
            "select window_end, min(amount), max(amount), sum(amount), count(distinct kind) from <<events>> group by 1",
            "select window_end, kind, max(id), count(distinct amount) from <<events>> group by 1, 2 having min(id) > {n}",
            "select window_end, count(*) from <<ticks>> group by 1");

    private final Database database;
    private final long seed;
    private final Dice dice;
    private final Instant night;
    private final Writer writer;
    private final List<Follower<?>> followers = new ArrayList<>();
    private final Set<String> changeIds = ConcurrentHashMap.newKeySet();
    private final Coverage running = new Coverage();
    private final Coverage closing = new Coverage();

    EvictionRun(Database database, long seed) throws SQLException {
        this.database = database;
        this.seed = seed;
        this.dice = new Dice(seed);
        this.night = nextAutumnChange(database.clock().instant());
        this.writer = new Writer(database.connect(), new EventWorkload(List.of(night)), dice.fork());
    }

    void run() throws SQLException {
        // A quarter of a second off, since no window ends then.
        database.clock().set(night.minus(Duration.ofMinutes(100)).plusMillis(250));
        writer.truncate(() -> {});
        for (int step = 0; step < 24; step++) {
            for (int i = 0; i < (step == 0 ? 12 : 1); i++) {
                subscribe();
            }
            compare("a subscription");
            writer.write();
            writer.end();
            if (step % 4 == 0) {
                database.jdbc().update("update events set amount = amount + 1");
            } else if (step == 14) {
                writer.truncate(() -> {});
            }
            // Otherwise the clock may move before the stream has brought the commit, which is in time all the same.
            if (dice.oneIn(2)) {
                compare("a commit");
            }
            Duration jump = step < 20 ? Duration.ofSeconds(dice.pick(List.of(1, 60, 600, 1740))) : Duration.ofHours(19);
            database.clock().set(database.clock().instant().plus(jump));
            compare("a move of the clock");
        }
        assertThat(running.seen())
                .contains(
                        "FOLD EXPIRED DELETED", "RETAIN EXPIRED DELETED", "FOLD WRITE UPDATED", "RETAIN WRITE UPDATED");
        assertThat(closing.seen())
                .contains("FOLD WRITE INSERTED", "RETAIN WRITE INSERTED")
                .noneMatch(kind -> kind.endsWith("UPDATED") || kind.endsWith("DELETED") && !kind.contains("EXPIRED"));
    }

    @Override
    public void close() throws SQLException {
        followers.forEach(Follower::close);
        writer.close();
    }

    /** Takes rows and groups in turn, with retention, closeAfter or both. */
    private void subscribe() {
        int number = followers.size();
        Tier tier = number % 2 == 0 ? Tier.FOLD : Tier.RETAIN;
        String column = dice.pick(Framing.INSTANTS, Framing.INSTANTS, Framing.INSTANTS, "noted", "noted", "booked");
        ChronoUnit unit = dice.pick(List.of(ChronoUnit.MINUTES, ChronoUnit.MINUTES, ChronoUnit.HOURS, ChronoUnit.DAYS));
        Framing framing = Framing.of(dice, column, unit, !column.equals(Framing.INSTANTS) || dice.oneIn(2));
        Duration grace = Duration.ofSeconds(dice.pick(List.of(0, 5, 1800)));
        Duration retention = grace.plusMinutes(dice.pick(List.of(0, 20, 90, 1440)));
        boolean closes = number % 3 != 0;
        EvictionModel model = new EvictionModel(
                WindowFamilies.query(dice.pick(tier == Tier.FOLD ? GROUPS : ROWS), framing, dice),
                framing,
                number % 3 == 1 ? null : retention,
                closes ? grace : null);
        QueryFamily family = new QueryFamily(model.toString(), tier, (unused, on) -> model.query());
        followers.add(new Follower<>(family, model.query(), database, changeIds, closes ? closing : running));
    }

    private void compare(String after) {
        database.rowcast().sync(Patience.LIMIT);
        List<String> problems = new ArrayList<>();
        followers.stream().map(Follower::check).flatMap(Optional::stream).forEach(problems::add);
        database.takeFailures().forEach(failure -> problems.add(failure.toString()));
        assertThat(problems)
                .withFailMessage(() -> "Seed %d, at %s after %s:%n%s"
                        .formatted(seed, database.clock().instant(), after, String.join("\n", problems)))
                .isEmpty();
    }

    private static Instant nextAutumnChange(Instant now) {
        ZoneRules rules = ZoneId.of("Europe/Berlin").getRules();
        ZoneOffsetTransition change = rules.nextTransition(now);
        return (change.isOverlap() ? change : rules.nextTransition(change.getInstant())).getInstant();
    }
}

package io.rowcast.spring.oracle;

import static io.rowcast.Tier.FOLD;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Tier;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;

/** Totals across the start of an application. */
class AggregateStartTest {

    private static final String BY_TEAM = "select team, count(*), sum(hours) from chore group by team";

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @Test
    void everyDigitSurvivesTheStreamAndARestart() {
        database.execute("create table ledger (id bigint primary key, amount numeric(38, 10))");
        ConfigurableApplicationContext application = start("ledger");
        Transcript sums = subscribe(application, FOLD, "select sum(id), sum(amount) from ledger");

        database.execute("insert into ledger values (9007199254740993, 98765432109876543210.0000000001)");
        assertThat(sums.changes()).containsExactly("UPDATED 9007199254740993 98765432109876543210.0000000001");

        application.stop();
        database.execute("insert into ledger values (2, 0.0000000002)");
        application.start();
        assertThat(sums.rows()).containsExactly("9007199254740995 98765432109876543210.0000000003");
    }

    /** Left to itself, Rowcast has the log carry whole old rows. Where it may not, it keeps them itself. */
    @ParameterizedTest
    @CsvSource({"auto, FOLD", "verify, RETAIN"})
    void rowsMoveBetweenGroupsOfATableThatLoggedOnlyOldKeys(String setup, Tier tier) {
        database.execute(
                "create table chore (id int primary key, team text, hours int)",
                "insert into chore values (1, 'red', 3), (2, 'red', 4)",
                "create publication " + database.name() + " for table chore with (publish_via_partition_root)");
        start("chore", "rowcast.source.setup=" + setup).close();
        Transcript teams = subscribe(start("chore", "rowcast.source.setup=" + setup), tier, BY_TEAM);
        assertThat(teams.rows()).containsExactly("red 2 7");

        database.execute("update chore set team = 'blue' where id = 1");
        assertThat(teams.rows()).containsExactlyInAnyOrder("red 1 4", "blue 1 3");
        teams.changes();

        database.execute("delete from chore where id = 2");
        assertThat(teams.changes()).containsExactly("DELETED red 1 4");
    }

    @Test
    void rowThatIsUncommittedWhenItsTableIsFirstWatchedCountsOnce() throws Exception {
        database.execute("create table shelf (id int primary key)");
        CompletableFuture<Transcript> starting;
        try (Connection writer = database.begin("insert into shelf values (3)")) {
            starting = CompletableFuture.supplyAsync(
                    () -> subscribe(start("shelf"), FOLD, "select count(*), sum(id) from shelf"));
            Patience.until(
                    "the start to wait for the writer",
                    () -> !database.query("""
                    select pid from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'
                    """).isEmpty());
            writer.commit();
        }

        assertThat(starting.get(2, TimeUnit.MINUTES).rows()).containsExactly("1 3");
    }

    private ConfigurableApplicationContext start(String table, String... properties) {
        List<String> all = new ArrayList<>(List.of(properties));
        all.add("rowcast.source.tables=" + table);
        return database.listen(Object.class, all.toArray(String[]::new));
    }

    private static Transcript subscribe(ConfigurableApplicationContext application, Tier tier, String sql) {
        return new Transcript(application.getBean(Rowcast.class), tier, sql);
    }
}

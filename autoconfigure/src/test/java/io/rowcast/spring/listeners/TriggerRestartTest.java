package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.listeners.TriggerSite.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Durable subscriptions on H2 and SQLite, while no application runs. */
class TriggerRestartTest {

    private static final String ITEMS = "create table items (id integer primary key, n integer)";
    private static final String[] DECLARED = {
        Deployment.sql("items", "select id, n from items"),
        Deployment.option("items", "snapshot", true),
        Deployment.sql("total", "select count(*), sum(n) from items"),
        Deployment.sql("notes", "select id from notes")
    };

    @TempDir
    private Path folder;

    private TriggerSite site;
    private final List<String> properties = new ArrayList<>(List.of(DECLARED));

    @AfterEach
    void stop() {
        site.close();
    }

    private void runOnce(Product product, String... more) throws SQLException {
        site = new TriggerSite(product, folder, ITEMS, "create table notes (id integer primary key)");
        properties.addAll(List.of(more));
        start();
        site.write("insert into items values (1, 10)");
        site.stop();
    }

    private void start() {
        site.start(properties.toArray(String[]::new));
        site.sync();
    }

    private List<String> gaps() {
        return site.failures().stream()
                .map(failure -> failure.subscription() + " " + failure.code())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void whatIsWrittenMeanwhileArrivesOnceAndAnAlteredTableIsAGap(Product product) throws SQLException {
        runOnce(product);
        site.execute("insert into items values (2, 20)", "update items set n = 11 where id = 1");

        start();

        assertThat(site.inbox.of("items").history())
                .containsExactly("RESET", "INSERTED 1 10", "INSERTED 2 20", "UPDATED 1 11");
        assertThat(site.inbox.of("total").texts()).containsExactly("2 31");
        assertThat(gaps()).isEmpty();

        site.stop();
        site.execute(
                "insert into items values (3, 29)",
                "alter table items add column more integer default 7",
                "update items set n = 30 where id = 3",
                "insert into notes values (1)");
        start();

        assertThat(site.inbox.of("items").texts()).containsExactly("1 11", "2 20", "3 30");
        assertThat(site.inbox.of("total").texts()).containsExactly("3 61");
        assertThat(site.inbox.of("items").history()).containsOnlyOnce("RESET");
        assertThat(gaps()).isEmpty();

        site.stop();
        site.execute("alter table items rename column more to other");
        start();

        assertThat(site.inbox.of("total").texts()).containsExactly("3 61");
        assertThat(site.inbox.of("notes").history()).containsExactly("INSERTED 1");
        Applications.eventually(() -> assertThat(gaps()).containsExactlyInAnyOrder("items GAP", "total GAP"));
    }

    @Test
    void aTruncationMeanwhileIsFound() throws SQLException {
        runOnce(Product.H2);
        site.execute("insert into items values (2, 20)", "truncate table items", "insert into items values (3, 30)");

        start();

        assertThat(site.inbox.of("items").texts()).containsExactly("3 30");
        assertThat(site.inbox.of("total").texts()).containsExactly("1 30");
        assertThat(gaps()).isEmpty();
    }

    @Test
    void aTableThatH2SavedLaterThanItsChangesIsAGap() throws SQLException {
        runOnce(Product.H2);
        site.execute("insert into items values (2, 20)", "delete from " + site.own("changes") + " where batch is null");

        start();

        assertThat(site.inbox.of("total").texts()).containsExactly("2 30");
        Applications.eventually(() -> assertThat(gaps()).containsExactlyInAnyOrder("items GAP", "total GAP"));
    }

    @Test
    void anIndexThatH2SavedEarlierThanTheChangesIsBuiltAgain() throws SQLException {
        runOnce(Product.H2);
        assertThat(site.jdbc().queryForList("select 1 from " + site.own("owner")))
                .isEmpty();
        site.execute(
                "update items set n = 11", "insert into " + site.own("owner") + " values (1, -1, current_timestamp)");
        try (Connection connection = site.connect()) {
            SessionLocal session =
                    (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
            Index index = session.getDatabase().getSchema("rowcast").getIndex("rowcast_application_main_batches");
            Cursor changes = index.getTable().getScanIndex(session).find(session, null, null, false);
            while (changes.next()) {
                index.remove(session, changes.get());
            }
            session.commit(false);
        }

        start();

        assertThat(site.inbox.of("total").texts()).containsExactly("1 11");
        assertThat(gaps()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theLossOfRowcastsTablesIsAGap(Product product) throws SQLException {
        runOnce(product, "rowcast.store.url=jdbc:h2:file:" + folder.resolve("store"));
        site.execute("insert into items values (2, 20)", "drop table " + site.own("state"));

        start();
        site.write("insert into items values (3, 30)");

        assertThat(site.inbox.of("total").texts()).containsExactly("3 60");
        Applications.eventually(
                () -> assertThat(gaps()).containsExactlyInAnyOrder("items GAP", "total GAP", "notes GAP"));
    }

    @Test
    void aDatabaseThatIsRestoredBehindItsStoreIsAGap() throws SQLException {
        runOnce(Product.H2, "rowcast.store.url=jdbc:h2:file:" + folder.resolve("store"));
        String backup = "'" + folder.resolve("backup.sql") + "'";
        site.execute("script to " + backup);
        start();
        site.write("insert into items values (2, 20)");
        site.stop();
        site.execute("drop all objects", "runscript from " + backup);

        start();

        assertThat(site.inbox.of("total").texts()).containsExactly("1 10");
        Applications.eventually(() -> assertThat(site.failures())
                .hasSize(3)
                .allMatch(failure -> failure.message().contains("restored to an earlier state")));
    }

    @Test
    void aStoreThatIsRestoredBehindItsDatabaseIsAGap() throws SQLException, IOException {
        runOnce(Product.SQLITE, "rowcast.store.url=jdbc:h2:file:" + folder.resolve("store"));
        Path store = folder.resolve("store.mv.db");
        Path backup = Files.copy(store, folder.resolve("backup"));
        start();
        site.write("insert into items values (2, 20)");
        site.stop();
        Files.move(backup, store, StandardCopyOption.REPLACE_EXISTING);
        site.inbox.rename("total", "before");

        start();

        List<String> totals = site.inbox.of("total").history();
        assertThat(totals.get(totals.size() - 1)).endsWith("2 30");
        Applications.eventually(() -> assertThat(site.failures())
                .hasSize(3)
                .allMatch(failure -> failure.message().contains("the store has been restored")));
    }
}

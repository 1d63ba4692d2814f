package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.throwaway.mysql.Product;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** DDL on the databases other than PostgreSQL, while an application without a store runs. */
class OtherSchemaChangesTest {

    private static final String[] SCHEMA = {
        "create table plant (id integer primary key, height integer, width integer)",
        "insert into plant values (1, 10, 100)",
        "create view picked as select id from plant where width = 100"
    };

    @AutoClose
    private DatabaseSite site;

    private Mirror<Row> events;
    private Mirror<Row> total;

    @ParameterizedTest
    @EnumSource
    void triggersTakeInAnAddedColumn(TriggerSite.Product product, @TempDir Path folder) throws SQLException {
        site = new TriggerSite(product, folder, SCHEMA);
        addColumn();
        redefineView();
    }

    @ParameterizedTest
    @EnumSource
    void binaryLogResetsOnlyTheReadersOfAnAlteredColumn(Product product) throws SQLException {
        site = new BinlogSite(product, SCHEMA);
        addColumn();
        Mirror<Row> tall = site.follow("select id, height from plant");
        Subscription zones = site.rowcast().subscribe(LiveQuery.sql("select id, zone from plant"), batch -> {});

        site.execute(
                "alter table plant drop zone, drop height, add height integer default 1",
                "insert into plant (id, width) values (4, 400)");
        site.sync();

        assertThat(tall.texts()).containsExactlyInAnyOrder("1 1", "2 1", "3 1", "4 1");
        assertThat(zones.failure().message()).contains("zone");
        assertThat(events.history()).containsExactly("INSERTED 2 200", "INSERTED 3 300", "INSERTED 4 400");
        assertThat(total.history()).containsOnlyOnce("RESET").endsWith("UPDATED 1000");
        eventually(() -> assertThat(site.failures())
                .extracting(SubscriptionFailure::code)
                .containsExactlyInAnyOrder("GAP", "UNKNOWN_COLUMN", "UNKNOWN_COLUMN"));
        redefineView();
    }

    @Test
    void triggersGoOnWithoutATableThatHasGone(@TempDir Path folder) throws SQLException {
        site = new TriggerSite(TriggerSite.Product.SQLITE, folder, SCHEMA);
        lose("drop table pot");
    }

    @Test
    void triggersGoOnWithoutATableThatTheyCannotRecord(@TempDir Path folder) throws SQLException {
        site = new TriggerSite(TriggerSite.Product.H2, folder, SCHEMA);
        lose("alter table pot add column outline geometry");
    }

    @Test
    void binaryLogGoesOnWithoutATableThatHasGone() throws SQLException {
        site = new BinlogSite(Product.MARIADB, SCHEMA);
        lose("drop table pot");
    }

    @Test
    void viewThatIsBackIsFoundThoughTheCatalogLacksIt(@TempDir Path folder) throws SQLException {
        site = new TriggerSite(TriggerSite.Product.SQLITE, folder, SCHEMA);
        site.start(
                "rowcast.reads.rules-interval=200ms",
                Deployment.sql("picked", "select id from picked"),
                Deployment.option("picked", "allow-reread", true),
                Deployment.option("picked", "scope", "instance"));

        site.execute("drop view picked");
        eventually(() ->
                assertThat(site.failures()).anyMatch(failure -> failure.code().equals("UNKNOWN_TABLE")));
        site.execute("create view picked as select id from plant where width = 200");

        eventually(() ->
                assertThat(site.failures()).anyMatch(failure -> failure.code().equals("GAP")));
        site.write("insert into plant values (2, 20, 200)");
        Mirror<Row> picked = site.follow("select id from picked");
        site.sync();
        assertThat(picked.texts()).containsExactly("2");
    }

    private void lose(String ddl) {
        site.execute("create table pot (id integer primary key)");
        site.start("rowcast.source.tables=plant,pot");
        total = site.follow("select sum(width) from plant");
        Subscription pots = site.rowcast().subscribe(LiveQuery.sql("select id from pot"), batch -> {});

        site.execute(ddl, "insert into plant values (2, 20, 200)");

        eventually(() -> assertThat(String.valueOf(pots.failure())).containsIgnoringCase("pot"));
        eventually(() -> assertThat(total.texts()).containsExactly("300"));
    }

    private void redefineView() {
        Mirror<Row> picked = site.follow("select id from picked");
        site.sync();

        site.execute("drop view picked", "create view picked as select id from plant where width = 200");
        site.sync();

        assertThat(picked.texts()).containsExactly("2");
    }

    private void addColumn() {
        site.start("rowcast.source.tables=plant");
        events = new Mirror<>();
        site.rowcast().subscribe(LiveQuery.sql("select id, width from plant"), events);
        total = site.follow("select sum(width) from plant");

        site.execute(
                "insert into plant values (2, 20, 200)",
                "alter table plant add column zone integer default 4",
                "insert into plant values (3, 30, 300, 5)");
        Mirror<Row> zoned = site.follow("select id from plant where zone = 4");
        site.write("update plant set zone = 9 - zone where id > 1");

        assertThat(zoned.texts()).containsExactlyInAnyOrder("1", "3");
        assertThat(events.history()).containsExactly("INSERTED 2 200", "INSERTED 3 300");
        assertThat(total.history()).containsOnlyOnce("RESET").endsWith("UPDATED 600");
        assertThat(site.failures()).isEmpty();
    }
}

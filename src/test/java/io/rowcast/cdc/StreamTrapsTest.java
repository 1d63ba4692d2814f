package io.rowcast.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Outcome;
import io.rowcast.engine.Query;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.internal.position.Positions;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** What is easy to get wrong about PostgreSQL's streams, on the real ones. */
class StreamTrapsTest {

    private static final ParserSettings DEFAULTS = ParserSettings.defaults();

    @Test
    void oldRowsTellNullFromMissing() throws SQLException {
        try (LoggedDatabase database = new LoggedDatabase("""
                create table keyed (id int primary key, note text);
                create table whole (id int primary key, note text, big text);
                alter table whole replica identity full, alter big set storage external;
                create table indexed (id int primary key, code int not null unique);
                alter table indexed replica identity using index indexed_code_key;
                insert into keyed values (1, 'a'); insert into whole values (1, null, repeat('x', 2100));
                insert into indexed values (1, 5)""")) {
            database.execute("delete from keyed; update whole set note = 'b'; update indexed set id = 2");
            String big = "x".repeat(2100);
            List<String> expected = List.of(
                    "keyed [1, ?] -> null",
                    "whole [1, null, " + big + "] -> [1, b, " + big + "]",
                    "indexed [?, 5] -> [2, 5]");

            assertThat(pgoutput(database).changes()).isEqualTo(expected);
            assertThat(wal2json(database, 1).changes()).isEqualTo(expected);
            assertThat(wal2json(database, 2).changes()).isEqualTo(expected);
        }
    }

    @Test
    void noChangeIsLostToItsPosition() throws SQLException, IOException {
        try (LoggedDatabase database = new LoggedDatabase("create table t (id int primary key)");
                Connection older = database.connect();
                Statement statement = older.createStatement()) {
            older.setAutoCommit(false);
            statement.execute("insert into t values (1)");
            database.connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy t from stdin", new StringReader("2\n3\n4\n"));
            older.commit();

            List<Long> rows = database.ofMessages('I', "lsn").stream()
                    .map(row -> Positions.parse(row.get(0)))
                    .toList();
            assertThat(rows.subList(0, 3))
                    .as("the copied rows share a position")
                    .containsOnly(rows.get(0));
            assertThat(rows.get(3))
                    .as("the older transaction's row is before them")
                    .isLessThan(rows.get(0));
            for (Parsed parsed : List.of(pgoutput(database), wal2json(database, 1), wal2json(database, 2))) {
                assertThat(parsed.changes())
                        .containsExactly("t null -> [2]", "t null -> [3]", "t null -> [4]", "t null -> [1]");
            }
        }
    }

    @Test
    void columnsAreFoundByNameWhenTheTableIsAltered() throws SQLException {
        try (LoggedDatabase database = new LoggedDatabase("create table t (id int primary key, a text, b text)")) {
            database.execute("insert into t values (1, 'a', 'b'); alter table t drop a, add extra int, add a text;"
                    + " insert into t values (2, 'b', 0, 'a')");

            assertThat(pgoutput(database).changes()).containsExactly("t null -> [1, a, b]", "t null -> [2, a, b]");
        }
    }

    @Test
    void valueThatIsNotKnownIsNotTakenToBeUnchanged() throws SQLException {
        try (LoggedDatabase database = new LoggedDatabase(
                "create table t (id int primary key, note text, f float8); alter table t replica identity full;"
                        + " insert into t values (1, 'a', 5)")) {
            database.execute("update t set note = 'b', f = 'NaN'");
            SubscriptionEngine engine = new SubscriptionEngine(database.catalog);
            engine.register("notes", Query.of("select id, note from t"));
            engine.register("small", Query.of("select id from t where f < 9"));
            List<Outcome> outcomes = new ArrayList<>();
            ChangeParser parser = ChangeParser.wal2json(database.catalog, DEFAULTS);
            ChangeSink sink = ChangeSink.collecting(transaction -> outcomes.add(engine.dispatch(transaction)));

            database.wal2json(2, "").forEach(message -> parser.parse(ByteBuffer.wrap(message), sink));

            Outcome outcome = outcomes.get(outcomes.size() - 1);
            assertThat(outcome.unanswered())
                    .singleElement()
                    .matches(cell -> cell.column().equals("f"));
            assertThat(outcome.batches())
                    .flatMap(batch -> batch.changes())
                    .map(Change::kind)
                    .containsExactly(Change.Kind.UPDATED);
        }
    }

    @Test
    void partitionsReachEveryLevelAndOneAloneCannotBeTruncated() throws SQLException {
        try (LoggedDatabase database = new LoggedDatabase("""
                create table top (id int) partition by range (id);
                create table middle partition of top for values from (0) to (10) partition by range (id);
                create table low partition of middle for values from (0) to (5);
                create table high partition of top for values from (10) to (20)""")) {
            Catalog catalog = database.catalog;
            database.execute("insert into top values (1); truncate middle");
            ParserSettings middle = DEFAULTS.withTables(List.of(catalog.table("middle")));

            assertThat(new Parsed(catalog)
                            .read(ChangeParser.pgoutput(catalog, middle), database.pgoutput(""))
                            .changes())
                    .containsExactly("middle null -> [1]", "middle null -> null");
            assertThatThrownBy(() -> pgoutput(database)).hasMessageContainingAll("GAP", "public.low", "public.top");
        }
    }

    @Test
    void updateWithoutAnOldRowIsNotTakenToChangeNothing() throws SQLException {
        try (LoggedDatabase database = new LoggedDatabase("""
                create table top (id int primary key, n int) partition by list (id);
                create table part partition of top default;
                alter table top replica identity full; insert into top values (1, 1)""")) {
            database.execute("alter publication everything set (publish_via_partition_root)");
            database.execute("update top set n = 2");

            assertThat(pgoutput(database).changes()).containsExactly("top [?, ?] -> [1, 2]");
        }
    }

    private static Parsed pgoutput(LoggedDatabase database) throws SQLException {
        return new Parsed(database.catalog)
                .read(ChangeParser.pgoutput(database.catalog, DEFAULTS), database.pgoutput(""));
    }

    private static Parsed wal2json(LoggedDatabase database, int version) throws SQLException {
        return new Parsed(database.catalog)
                .read(
                        ChangeParser.wal2json(database.catalog, DEFAULTS),
                        database.wal2json(version, ", 'include-lsn', '1'"));
    }
}

package io.rowcast.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.internal.position.Positions;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * After each transaction of the workload, the tables built from each format must equal the database's, text for text. Each
 * test lists exactly what its producer loses.
 */
class FormatsAgainstServerTest {

    private static final ParserSettings DEFAULTS = ParserSettings.defaults();
    private static final String IN_FULL = ", 'include-xids', '1', 'include-lsn', '1', 'include-timestamp', '1'";

    /** The rows of each table, after each transaction. */
    private static final List<Map<Table, List<List<@Nullable String>>>> STATES = new ArrayList<>();

    private static LoggedDatabase database;
    private static Catalog catalog;
    private static Instant start;

    @BeforeAll
    static void runWorkload() throws SQLException {
        database = new LoggedDatabase(Workload.SCHEMA);
        catalog = database.catalog;
        start = Instant.now().minusSeconds(1);
        for (String transaction : Workload.TRANSACTIONS) {
            database.execute(transaction);
            Map<Table, List<List<@Nullable String>>> state = new HashMap<>();
            for (Table table : catalog.tables()) {
                state.put(table, database.rows("select * from " + table.sqlName()));
            }
            STATES.add(state);
        }
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    @Test
    void pgoutputLosesNothing() throws SQLException {
        Parsed parsed = new Parsed(catalog).read(ChangeParser.pgoutput(catalog, DEFAULTS), database.pgoutput(""));

        assertLosses(parsed, "", "");
        assertCommitsAreTheServers(parsed);
    }

    @Test
    void binaryPgoutputLosesOnlyTypesThatAreHeldAsText() throws SQLException {
        Parsed parsed = new Parsed(catalog)
                .read(ChangeParser.pgoutput(catalog, DEFAULTS), database.pgoutput(", 'binary', 'true'"));

        assertLosses(parsed, "texts.ip rare.dr rare.vb rare.tv", "");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void wal2jsonLosesNullsAmongNumbersAndInVersionOneTruncations(int version) throws SQLException {
        Parsed parsed =
                new Parsed(catalog).read(ChangeParser.wal2json(catalog, DEFAULTS), database.wal2json(version, IN_FULL));

        assertLosses(
                parsed, "numbers.n numbers.price numbers.f4 numbers.f8", version == 1 ? "bag early events late" : "");
        assertCommitsAreTheServers(parsed);
    }

    @Test
    void wal2jsonReadsTheSameUnderOtherOptions() throws SQLException {
        List<String> expected = wal2json(2, IN_FULL).changes();
        String bare = ", 'include-types', '0', 'include-schemas', '0'";

        assertThat(wal2json(2, bare + ", 'include-pk', '1', 'include-default', '1'")
                        .changes())
                .isEqualTo(expected);
        assertThat(wal2json(2, IN_FULL + ", 'include-transaction', '0'").transactions)
                .isEqualTo(wal2json(2, "").transactions);
        assertThat(wal2json(1, bare + ", 'pretty-print', '1'").changes())
                .isEqualTo(wal2json(1, IN_FULL).changes());
        assertThat(wal2json(1, "").commits).hasSameSizeAs(STATES).noneMatch(Commit::exact);
    }

    @ParameterizedTest
    @ValueSource(strings = {"defaults", "defaults-schema"})
    void debeziumByDefault(String file) {
        Parsed parsed = debezium(file, DEFAULTS);

        // A numeric that is NaN, or large and unchanged, comes as null.
        assertLosses(
                parsed,
                "times.iv rare.iva rare.grid rare.vb large.fa large.ia large.la large.ta large.ua large.jb",
                "numbers.n large.n");
        assertThat(parsed.commits).allMatch(Commit::exact);
    }

    @ParameterizedTest
    @ValueSource(strings = {"strings", "strings-schema"})
    void debeziumWithStrings(String file) {
        Parsed parsed = debezium(file, DEFAULTS.withOption("binary.handling.mode", "hex"));

        // The time 24:00 comes as 00:00.
        assertLosses(
                parsed,
                "rare.iva rare.grid rare.vb large.fa large.ia large.la large.ta large.ua large.jb large.n",
                "times.tm times.tm3");
        assertThat(parsed.commits).noneMatch(Commit::exact);
    }

    @ParameterizedTest
    @ValueSource(strings = {"connect", "connect-schema"})
    void debeziumWithDoublesAndMilliseconds(String file) {
        ParserSettings stated =
                DEFAULTS.withOption("decimal.handling.mode", "double").withOption("time.precision.mode", "connect");

        assertLosses(
                debezium(file, file.endsWith("schema") ? DEFAULTS : stated),
                "numbers.n times.tm times.ts times.iv arrays.tsa rare.tma rare.iva rare.nua rare.grid rare.vb"
                        + " large.fa large.ia large.la large.ta large.ua large.jb",
                "large.n");
    }

    @Test
    void catalogFromDdlGivesTheSameChanges() throws SQLException {
        Catalog written = Catalog.fromDdl(Workload.SCHEMA);

        assertThat(new Parsed(written)
                        .read(ChangeParser.debezium(written, DEFAULTS), Workload.debezium("defaults"))
                        .changes())
                .isEqualTo(debezium("defaults", DEFAULTS).changes());
    }

    @Test
    void onlyTheWantedTablesAreGiven() throws SQLException {
        ChangeParser parser = ChangeParser.pgoutput(catalog, DEFAULTS.withTables(List.of(catalog.table("events"))));

        assertThat(new Parsed(catalog).read(parser, database.pgoutput("")).changes())
                .containsExactly(
                        "events null -> [1, a]",
                        "events null -> [2, b]",
                        "events null -> [11, c]",
                        "events [2, ?] -> null",
                        "events null -> [12, b]",
                        "events null -> null",
                        "events null -> [13, last]");
    }

    private static Parsed wal2json(int version, String options) throws SQLException {
        return new Parsed(catalog).read(ChangeParser.wal2json(catalog, DEFAULTS), database.wal2json(version, options));
    }

    private static Parsed debezium(String file, ParserSettings settings) {
        return new Parsed(catalog).read(ChangeParser.debezium(catalog, settings), Workload.debezium(file));
    }

    private static void assertLosses(Parsed parsed, String missing, String wrong) {
        assertThat(parsed.transactions).hasSameSizeAs(STATES);
        Replica replica = new Replica();
        for (int i = 0; i < STATES.size(); i++) {
            parsed.transactions.get(i).forEach(replica::apply);
            STATES.get(i).forEach(replica::compare);
        }
        assertThat(replica.wrong).as("wrong").containsExactlyInAnyOrder(words(wrong));
        assertThat(replica.missing).as("missing").containsExactlyInAnyOrder(words(missing));
        assertThat(parsed.commits)
                .extracting(commit -> Positions.parse(commit.position()))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    private static void assertCommitsAreTheServers(Parsed parsed) throws SQLException {
        assertThat(parsed.commits)
                .allMatch(commit -> commit.exact()
                        && commit.time().isAfter(start)
                        && commit.time().isBefore(Instant.now()))
                .map(commit -> List.of(commit.position(), String.valueOf(commit.transactionId())))
                .isEqualTo(database.ofMessages('C', "lsn, xid"));
    }

    private static String[] words(String text) {
        return text.isEmpty() ? new String[0] : text.split(" ");
    }
}

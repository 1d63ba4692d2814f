package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Row;
import io.rowcast.RowcastException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The two other files are what sqlite3 3.40 prints for {@code .schema} and {@code .dump} after the definitions. */
class SqliteCatalogTest {

    private static final List<String> TABLES =
            List.of("customers", "orders", "tags", "reversed", "recollated", "renamed");

    @Test
    void liveTablesHaveTheirAffinitiesCollationsAndKeys() throws Exception {
        Catalog catalog = live(resource("definitions"));

        assertThat(TABLES.stream().map(name -> described(catalog.table(name))))
                .containsExactly(
                        "id integer!, full name text!, email text nocase, end numeric, key blob; key [0]",
                        "id integer!, customer_id integer, total numeric, tax real, ratio integer, loose blob; key [0]",
                        "name text!, weight blob; key [0]",
                        "id integer, n integer; key [0]",
                        "name text nocase; key []",
                        "a integer, e integer, d text rtrim!; key []");
        assertThat(catalog.tables())
                .extracting(Table::name)
                .hasSize(TABLES.size() + 3)
                .contains("copied", "large", "search");
        assertThat(catalog.table("main.\"CUSTOMERS\"")).isSameAs(catalog.table("[Customers]"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"definitions", "schema", "dump"})
    void textGivesTheSameTablesAsTheDatabase(String file) throws Exception {
        Catalog live = live(resource("definitions"));
        Catalog read = Catalog.fromDdl("sqlite", "\uFEFF" + resource(file).replace("\n", "\r\n"));

        for (String name : TABLES) {
            assertThat(read.table(name).definition()).isEqualTo(live.table(name).definition());
        }
        assertThat(read.tables()).extracting(Table::name).doesNotContain("sqlite_sequence", "dropped", "old_name");
        assertThatThrownBy(() -> new SubscriptionEngine(read).describe(Query.of("select * from large")))
                .hasMessageContaining("NEEDS_REREAD")
                .hasMessageContaining("large is a view");
    }

    @Test
    void generatedCellsAreComputedAndAffinitiesApplied() throws Exception {
        Catalog catalog = Catalog.fromDdl("sqlite", resource("schema"));
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register(Request.of("a", Query.of("select total, tax, loose from orders"))
                .withId("a"));

        Outcome outcome = engine.dispatch(
                Transaction.of("0/1", catalog.table("orders").insert(1, null, "10.00", RowChange.MISSING, null, "7")));

        Row row = outcome.batches().get(0).changes().get(0).row();
        assertThat(List.of(row.get(0), row.get(1), row.get(2))).containsExactly(10L, 2.0, "7");
    }

    @Test
    void primaryKeyThatHoldsNullIsNone() throws SQLException {
        assertThat(live("create table t (k text primary key); insert into t values (null), (null)")
                        .table("t")
                        .key())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"date_precision=seconds", "date_class=REAL", "date_class=TEXT&date_string_format=dd.MM.yyyy"})
    void unknownWayToStoreTimesIsRefused(String settings, @TempDir Path folder) throws SQLException {
        try (Connection connection =
                DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("db") + "?" + settings)) {
            assertThatThrownBy(() -> Catalog.read(connection))
                    .hasMessageContaining("UNSUPPORTED_DATABASE")
                    .hasMessageContaining("date_class");
        }
    }

    @Test
    void databaseInUtf16IsRefused() {
        assertThatThrownBy(() -> live("pragma encoding = 'UTF-16le'; create table t (a)"))
                .hasMessageContaining("UNSUPPORTED_DATABASE")
                .hasMessageContaining("UTF-16");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            create table t (a int                   | unclosed '(' at line 1, column 16
            create table t (a, A)                   | the column a twice
            create table t (a, primary key (b))     | no column b
            create table t (a,)                     | a name is missing
            create table t (a) create table u (b)   | unexpected 'create'
            create table t (a); create table T (b)  | exists already
            create table t                          | the columns of t are missing
            alter table t add b                     | there is no table t
            create table t (a default 'x)           | unclosed string
            """)
    void malformedDdlNamesItsFault(String ddl, String fault) {
        assertThatThrownBy(() -> Catalog.fromDdl("sqlite", ddl))
                .hasMessageContaining("INVALID_DDL")
                .hasMessageContaining(fault);
    }

    @Test
    void mangledDdlIsReadOrRefused() throws IOException {
        String ddl = resource("definitions");
        Random random = new Random(1);
        Set<String> outcomes = new HashSet<>();
        for (int i = 0; i < 500; i++) {
            int start = random.nextInt(ddl.length());
            int end = i % 2 == 0 ? ddl.length() : Math.min(ddl.length(), start + random.nextInt(20));
            try {
                Catalog.fromDdl("sqlite", ddl.substring(0, start) + ddl.substring(end));
                outcomes.add("read");
            } catch (RowcastException refusal) {
                outcomes.add(refusal.code());
            }
        }
        assertThat(outcomes).containsExactlyInAnyOrder("read", "INVALID_DDL");
    }

    private static String described(Table table) {
        return table.definition().columns().stream()
                        .map(column -> column.name() + " " + column.type()
                                + Optional.ofNullable(column.type().collation())
                                        .filter(collation -> !collation.deterministic())
                                        .map(collation -> " " + collation.name())
                                        .orElse("")
                                + (column.nullable() ? "" : "!"))
                        .collect(Collectors.joining(", "))
                + "; key " + table.definition().key();
    }

    private static Catalog live(String script) throws SQLException {
        try (Connection connection = SqliteOracle.open(List.of(script))) {
            return Catalog.read(connection);
        }
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = SqliteCatalogTest.class.getResourceAsStream("sqlite-" + name + ".sql")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}

package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.syntax.Token;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What SQL from a client may and may not do. */
class ClientSqlTest {

    private static final ThrowawayPostgres POSTGRES = ThrowawayPostgres.shared();
    private static final String WATCHED =
            "customers orders events rank parent guarded split covered checked painted tuned";

    private static Connection connection;
    private static Connection oracle;
    private static Catalog catalog;
    private static JdbcReader reader;
    private static List<Table> readable;

    @BeforeAll
    static void createTables() throws Exception {
        String database = POSTGRES.createDatabase();
        POSTGRES.execute(database, resource("client-schema.sql"));
        connection = POSTGRES.connect(database);
        oracle = POSTGRES.connect(database);
        oracle.setAutoCommit(false);
        catalog = Catalog.read(connection);
        reader = new JdbcReader(catalog, connection, Duration.ofSeconds(60));
        readable = Stream.of(WATCHED.split(" ")).map(catalog::table).toList();
    }

    @AfterAll
    static void disconnect() throws SQLException {
        connection.close();
        oracle.close();
    }

    static Stream<String> allowed() throws IOException {
        return resource("client-allowed.txt").lines();
    }

    static Stream<String> refused() throws IOException {
        return resource("client-refused.txt").lines().map(line -> line.replace("\\n", "\n"));
    }

    @ParameterizedTest
    @MethodSource("allowed")
    void passesAnOrdinaryQuery(String sql) throws SQLException {
        check(sql);

        assertThat(tablesOpenedBy(sql)).isNotEmpty().doesNotContain("secret");
    }

    @ParameterizedTest
    @MethodSource("refused")
    void refusesAndNamesTheOffender(String line) {
        String[] parts = line.split(" \\| ", 2);

        assertThatThrownBy(() -> check(parts[1]))
                .hasMessageStartingWith("NOT_ALLOWED")
                .hasMessageContaining(parts[0]);
    }

    /** A typed bind is sent in a cast. Parentheses around that would make a call of the name before it. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "select pg_sleep ? from orders",
                "select trap :n from orders",
                "select * from orders, pg_catalog.pg_sleep $1",
                "select pg_sleep ?[1] from orders"
            })
    void aBindCannotCompleteACall(String sql) {
        Query query = Query.of(sql, 0);

        assertThatThrownBy(() -> reader.inspect(query)).hasMessageStartingWith("INVALID_SQL");
    }

    @Test
    void doesNotTellWhichOtherTablesExist() {
        for (String sql : List.of("select * from %s", "select null::%s from orders")) {
            assertThat(Stream.of("secret", "leaky", "order_s", "pg_class")
                            .map(name -> catchThrowable(() -> check(sql.formatted(name)))
                                    .getMessage()
                                    .replace(name, ""))
                            .distinct())
                    .hasSize(1);
        }
    }

    @Test
    void leavesOtherFaultsTheirUsualCodes() throws SQLException {
        check("select nothing from orders where id = 'one'");

        assertThatThrownBy(() -> check("select * from orders where id = ?")).hasMessageStartingWith("WRONG_BINDS");
        assertThatThrownBy(() -> check("select * from orders where id = 1)")).hasMessageStartingWith("INVALID_SQL");
        assertThatThrownBy(() -> check(" -- nothing")).hasMessageStartingWith("INVALID_SQL");
        assertThatThrownBy(
                        () -> check("select * from orders where " + "(".repeat(400_000) + "true" + ")".repeat(400_000)))
                .hasMessageStartingWith("LIMIT_EXCEEDED");
    }

    @Test
    void anExtensionsOverloadsDoNotStandInTheWay() throws SQLException {
        String database = POSTGRES.createDatabase();
        POSTGRES.execute(
                database, "create extension citext; create extension pg_trgm; create table t (a int, b citext)");
        try (Connection own = POSTGRES.connect(database)) {
            Catalog tables = Catalog.read(own);
            JdbcReader checker = new JdbcReader(tables, own, Duration.ofSeconds(60));

            checker.checkUntrusted(
                    Query.of("select max(b), min(a % 2) from t where b = 'a'::citext and b like replace(b, 'a', 'b')"),
                    tables.tables());
            assertThatThrownBy(() -> checker.checkUntrusted(Query.of("select set_limit(1) from t"), tables.tables()))
                    .hasMessageContaining("'set_limit'");
        }
    }

    /** Whatever passes, the server either rejects or resolves without opening the table that is not watched. */
    @Test
    void noRearrangementReachesAnotherTable() throws Exception {
        List<String> seeds = Stream.concat(allowed(), refused().filter(line -> line.startsWith("'secret' | ")))
                .map(line -> line.replace("'secret' | ", ""))
                .toList();
        List<Token> spare = catalog.analyzer()
                .tokens("secret secret secret from , ( ) join table select with as on is distinct values only . by");
        Random random = new Random(Integer.getInteger("rowcast.firstSeed", 1));
        int reaching = 0;
        for (int i = 0; i < Integer.getInteger("rowcast.mangled", 3000); i++) {
            List<Token> tokens = new ArrayList<>(catalog.analyzer().tokens(seeds.get(random.nextInt(seeds.size()))));
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int place = random.nextInt(tokens.size());
                if (random.nextBoolean()) {
                    tokens.remove(place);
                }
                tokens.add(place, spare.get(random.nextInt(spare.size())));
            }
            String sql = catalog.dialect().reads().write(tokens);
            if (!sql.contains(";") && tablesOpenedBy(sql, true).contains("secret")) {
                reaching++;
                assertThatThrownBy(() -> check(sql), "%s", sql).hasMessageStartingWith("NOT_ALLOWED");
            }
        }
        assertThat(reaching).isGreaterThan(50);
    }

    /** What the server is sent differs from what was checked in its binds, and must call nothing more for that. */
    @Test
    void noInsertionRunsAnotherFunction() throws Exception {
        List<String> seeds = allowed().toList();
        List<String> pieces =
                List.of("trap ?", "trap(?)", "trap ?[1]", "?.trap", "(?).trap", "public.trap ?", "trap 1");
        Random random = new Random(Integer.getInteger("rowcast.firstSeed", 1));
        int running = 0;
        for (int i = 0; i < Integer.getInteger("rowcast.mangled", 3000); i++) {
            List<Token> tokens = catalog.analyzer().tokens(seeds.get(random.nextInt(seeds.size())));
            int place = random.nextInt(tokens.size() - 1);
            String piece = pieces.get(random.nextInt(pieces.size()));
            ReadRules rules = catalog.dialect().reads();
            String sql = String.join(
                    " ",
                    rules.write(tokens.subList(0, place)),
                    piece,
                    rules.write(tokens.subList(place + 1, tokens.size())));
            Query query = piece.contains("?") ? Query.of(sql, 1) : Query.of(sql);
            if (String.valueOf(catchThrowable(() -> reader.inspect(query))).contains("trap ran")) {
                running++;
                assertThatThrownBy(() -> reader.checkUntrusted(query, readable), "%s", sql)
                        .hasMessageStartingWith("NOT_ALLOWED");
            }
        }
        assertThat(running).isGreaterThan(5);
    }

    /** The server is sent tokens, respelled, so it cannot end a string or a comment elsewhere. They keep their values. */
    @ParameterizedTest
    @MethodSource("awkwardStrings")
    void readsAStringAsTheServerDoes(String literal) throws SQLException {
        List<Token> tokens = catalog.analyzer().tokens(literal);
        try (PreparedStatement statement = oracle.prepareStatement("select value_of(?)")) {
            statement.setString(1, literal);
            ResultSet row = statement.executeQuery();
            row.next();

            assertThat(tokens).extracting(Token::text).containsExactly(row.getString(1), "");
        } finally {
            oracle.rollback();
        }
    }

    static Stream<String> awkwardStrings() {
        return Stream.of(
                "'a\\'",
                "E'a\\\\'",
                "e'\\'''\\''",
                "E'a' -- /* \n '\\n'",
                "'a'\r'--b'",
                "/*/ ' /* */ */ $a$ $b$ $A$ ' $a$",
                "$é$$$$é$",
                "U&'\\0041\\+01F600\\D83D\\DE00\\\\'",
                "u&'!0041!!\\'\n'!0042' /* */ UESCAPE '!'");
    }

    private static void check(String sql) throws SQLException {
        reader.checkUntrusted(Query.of(sql), readable);
    }

    private static List<String> tablesOpenedBy(String sql) throws SQLException {
        return tablesOpenedBy(sql, false);
    }

    /** The server parses the query, and keeps a lock on each table that it names. */
    private static List<String> tablesOpenedBy(String sql, boolean mayBeInvalid) throws SQLException {
        List<String> tables = new ArrayList<>();
        try (PreparedStatement query = oracle.prepareStatement(sql);
                Statement locks = oracle.createStatement()) {
            locks.execute("set transaction read only");
            query.getParameterMetaData();
            ResultSet rows = locks.executeQuery("""
                    select relation::regclass::text from pg_locks where pid = pg_backend_pid() and relation >= 16384""");
            while (rows.next()) {
                tables.add(rows.getString(1));
            }
        } catch (SQLException invalid) {
            if (!mayBeInvalid) {
                throw invalid;
            }
        } finally {
            oracle.rollback();
        }
        return tables;
    }

    static String resource(String name) throws IOException {
        try (InputStream in = ClientSqlTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}

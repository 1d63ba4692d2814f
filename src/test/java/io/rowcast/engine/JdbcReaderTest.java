package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rowcast.RowcastException;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcReaderTest {

    private static final ThrowawayPostgres SERVER = ThrowawayPostgres.shared();
    private static final Duration LONG = Duration.ofMinutes(1);

    private static String database;
    private static Connection writer;
    private static Catalog catalog;

    private Connection connection;
    private JdbcReader reader;

    @BeforeAll
    static void createTables() throws SQLException {
        database = SERVER.createDatabase();
        writer = SERVER.connect(database);
        write("""
                create schema "Shop"; set search_path = "Shop", public;
                create table "Shop".t (id int primary key, s text);
                insert into t values (1, E'secret"\\nsecret'), (2, '987654321987');
                create table parts (id int) partition by list (id);
                create table part partition of parts default;
                create table guarded (id int) partition by list (id);
                create table guarded_part partition of guarded default;
                alter table guarded_part enable row level security;
                create function complain(text) returns int language plpgsql as $$begin raise '%', $1; end$$
                """);
        catalog = Catalog.read(writer);
    }

    @AfterAll
    static void disconnect() throws SQLException {
        writer.close();
    }

    @BeforeEach
    void connect() throws SQLException {
        connection = SERVER.connect(database);
        reader = new JdbcReader(catalog, connection, LONG);
    }

    @AfterEach
    void leavesNoTransactionOpen() throws SQLException {
        String open = ask("select count(*) from pg_stat_activity where datname = current_database()"
                + " and state like 'idle in%'");
        connection.close();
        assertThat(open).isEqualTo("0");
    }

    @Test
    void rowsAreThoseOfTheFence() throws SQLException {
        write("truncate parts");
        long before = Long.parseLong(ask("insert into parts values (1) returning txid_current()"));
        RecordedRead read = new RecordedRead("select id from parts");
        List<Fence> fences = new ArrayList<>();

        boolean complete = reader.run(read, fence -> {
            write("insert into parts values (2)");
            return fences.add(fence);
        });

        long after = Long.parseLong(ask("select xmin from parts where id = 2"));
        assertThat(complete).isTrue();
        assertThat(read.rows).containsExactly(List.of("1"));
        assertThat(fences.get(0).sees(before)).isTrue();
        assertThat(fences.get(0).sees(after)).isFalse();
        assertThat(reader.fence().sees(after)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"truncate parts", "alter table parts add column r float8 default random()"})
    void readIsGivenUpIfItsTableGetsANewFileAfterTheFence(String statement) throws SQLException {
        write("insert into parts values (1)");
        RecordedRead read = new RecordedRead("select id from parts");

        boolean complete = reader.run(read, fence -> {
            write(statement);
            return true;
        });

        assertThat(read.rows).as("what the database shows the old snapshot").isEmpty();
        assertThat(complete).isFalse();
        assertThat(reader.run(read, fence -> true)).isTrue();
    }

    @Test
    void readIsGivenUpWhileItsTableIsLocked() throws SQLException {
        RecordedRead read = new RecordedRead("select id from t");
        write("begin; lock table t");
        try {
            assertThat(reader.run(read, fence -> true)).isFalse();
        } finally {
            write("rollback");
        }
        assertThat(reader.run(read, fence -> true)).isTrue();
    }

    @Test
    void truncatingAnotherTableSpoilsNothing() throws SQLException {
        assertThat(reader.run(new RecordedRead("select id from t"), fence -> {
                    write("truncate parts");
                    return true;
                }))
                .isTrue();
    }

    @Test
    void stopsWhenRefusedOrUnwanted() throws SQLException {
        RecordedRead read = new RecordedRead("select generate_series(1, 2000000000)") {
            @Override
            public boolean isWanted() {
                return rows.size() < 3000;
            }
        };

        assertThat(reader.run(read, fence -> false)).isFalse();
        assertThat(read.rows).isEmpty();
        assertThat(reader.run(read, fence -> true)).isFalse();
        assertThat(read.rows).hasSize(3000);
    }

    @ParameterizedTest
    @CsvSource({"+05:30, 05:30:00+05:30", "UTC-03:00, 21:00:00-03", "Asia/Tokyo, 09:00:00+09", "Z, 00:00:00+00"})
    void cellsStayTheServersTextUnderTheCatalogsSettings(String zone, String time) throws SQLException {
        connection.setAutoCommit(true);
        try (Statement statement = connection.createStatement()) {
            statement.execute("set intervalstyle = iso_8601; set bytea_output = escape; set extra_float_digits = -3");
        }
        reader = new JdbcReader(catalog.withTimeZone(ZoneId.of(zone)), connection, LONG);
        ReadStatement statement = new ReadStatement(
                "select timestamptz '2024-01-02 00:00Z', interval '1 day', 'a'::bytea, 1e20::float8 / 3, array[1]",
                List.of());

        for (int i = 0; i < 8; i++) {
            List<@Nullable String> row = RecordedRead.rows(reader, statement).get(0);
            assertThat(row.get(0)).endsWith(time);
            assertThat(row.subList(1, 5)).containsExactly("1 day", "\\x61", "3.333333333333333e+19", "{1}");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select s::int from t where id = 1                | EVALUATION_FAILED | invalid input syntax for type integer
            select s::int from t where id = 2                | EVALUATION_FAILED | is out of range for type integer
            select chr(left(s, 9)::int) from t where id = 2  | EVALUATION_FAILED | character too large
            select s::jsonb from t                           | EVALUATION_FAILED | invalid input syntax for type json
            select concat('portal ', s)::json from t         | EVALUATION_FAILED | invalid input syntax for type json
            select 1 / (id - 1) from t                       | EVALUATION_FAILED | division by zero
            select (select id from t)                        | EVALUATION_FAILED | more than one row
            select complain(s) from t                        | EVALUATION_FAILED | P0001
            select * from gone                               | UNKNOWN_TABLE     | gone
            select lost from t                               | UNKNOWN_COLUMN    | lost
            select s + 1 from t                              | TYPE_MISMATCH     | text + integer
            select * from t where id = 'x'                   | INVALID_VALUE     | "x"
            delete from t returning id                       | INVALID_SQL       | only reads
            """)
    void errorsHaveACodeAndNoRowValue(String sql, String code, String message) {
        RowcastException refusal = refusal(new RecordedRead(sql));

        assertThat(refusal.code()).isEqualTo(code);
        assertThat(refusal).hasMessageContaining(message).hasNoCause();
        assertThat(refusal.getMessage()).doesNotContain("secret", "987");
    }

    @Test
    void badBindIsNotARowsFault() {
        RecordedRead read = new RecordedRead(new ReadStatement("select * from t where id = ?", List.of("x")));

        assertThat(refusal(read).code()).isEqualTo("INVALID_VALUE");
    }

    @Test
    void timeoutBoundsAStatementAndAWholeReread() throws SQLException {
        reader = new JdbcReader(catalog, connection, Duration.ofMillis(300));
        RecordedRead endless = new RecordedRead("select generate_series(1, 2000000000)") {
            @Override
            public boolean isReread() {
                return true;
            }

            @Override
            public void add(@Nullable String[] row) {}
        };

        assertThat(refusal(new RecordedRead("select pg_sleep(60)")).code()).isEqualTo("READ_TIMEOUT");
        assertThat(refusal(endless).code()).isEqualTo("READ_TIMEOUT");
    }

    @Test
    void policyIsAnErrorAndNeverAShortAnswer() throws SQLException {
        String role = database + "_reader";
        write("create role " + role + "; grant usage on schema \"Shop\" to " + role
                + "; grant select on guarded_part to " + role);
        connection.setAutoCommit(true);
        try (Statement statement = connection.createStatement()) {
            statement.execute("set role " + role);
        }

        assertThat(refusal(new RecordedRead("select * from guarded_part"))).hasMessageContaining("BYPASSRLS");
        assertThat(reader.role()).isEqualTo(role);
    }

    @Test
    void lostConnectionStaysAnSqlException() {
        RecordedRead read = new RecordedRead("select pg_terminate_backend(pg_backend_pid()), pg_sleep(10)");

        assertThatThrownBy(() -> reader.run(read, fence -> true)).isInstanceOf(SQLException.class);
    }

    private RowcastException refusal(Read read) {
        return catchThrowableOfType(RowcastException.class, () -> reader.run(read, fence -> true));
    }

    private static void write(String sql) {
        try (Statement statement = writer.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private static String ask(String sql) throws SQLException {
        try (Statement statement = writer.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getString(1);
        }
    }
}

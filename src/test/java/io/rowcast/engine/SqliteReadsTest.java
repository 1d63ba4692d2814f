package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.internal.read.RereadPlan;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteReadsTest {

    private static final String SHOP = """
            create table orders (id integer primary key, status text, total numeric);
            create table rowcast_own (a);
            create view large as select id, total from orders where total > 10;
            create virtual table search using fts5(body);
            create temp table scratch (a);
            insert into orders values (1, 'it''s, (a)', 12.5), (2, '7', 7), (3, null, 20);
            """;

    private Connection connection;
    private Catalog catalog;
    private JdbcReader reader;

    @BeforeEach
    void open() throws SQLException {
        connection = SqliteOracle.open(List.of(SHOP));
        catalog = Catalog.read(connection);
        reader = new JdbcReader(catalog, connection, Duration.ofMinutes(1));
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @Test
    void boundListActsAsIn() throws SQLException {
        JdbcDifferential run = new JdbcDifferential(connection, connection, new JdbcDifferential.Oracle() {
            @Override
            public @Nullable Object cell(ResultSet row, int column) throws SQLException {
                return new SqliteOracle().cell(row, column);
            }

            @Override
            public PreparedStatement prepare(Connection on, Query query) throws SQLException {
                return on.prepareStatement(query.sql()
                        .replace("= any(?)", "in ('it''s, (a)', 7, null)")
                        .replace("<> all(?)", "not in ()"));
            }
        });

        assertThat(run.follow(Query.of(
                        "select id from orders where status = any(?) and total <> all(?)",
                        Arrays.asList("it's, (a)", 7, null),
                        new int[0])))
                .isEqualTo(Tier.MATCH);

        run.commit(List.of(Query.of("insert into orders values (4, 7, null), (5, 8, 1)")));
        assertThat(run.compared()).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            date()                  | true
            date('NOW')             | true
            strftime('%s')          | true
            current_timestamp       | true
            random()                | true
            strftime('%j', total)   | false
            reverse(status)         | false
            """)
    void clockIsNoticed(String value, boolean timed) throws SQLException {
        RereadPlan plan = reader.inspect(Query.of("select " + value + " from large join orders using (id, total)"))
                .plan();

        assertThat(plan.timed()).isEqualTo(timed);
        assertThat(plan.triggers())
                .isNotEmpty()
                .allMatch(trigger -> trigger.table().name().name().equals("orders"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            select * from search                       | UNSUPPORTED_TABLE
            select * from search('a')                  | UNSUPPORTED_TABLE
            select * from pragma_table_info('orders')  | UNSUPPORTED_TABLE
            select * from 'orders'                     | UNSUPPORTED_TABLE
            select * from scratch                      | UNKNOWN_TABLE
            select * from sqlite_schema                | UNKNOWN_TABLE
            select id from orders where id in rowcast_own | UNKNOWN_TABLE
            select "nothing" from orders               | UNKNOWN_COLUMN
            select nonesuch(id) from orders            | INVALID_SQL
            select load_extension('x') from orders     | INVALID_SQL
            """)
    void whatCannotBeFollowedIsRefused(String sql, String code) {
        assertThatThrownBy(() -> reader.inspect(Query.of(sql)))
                .isInstanceOfSatisfying(
                        RowcastException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    @Test
    void callersWithARoleAndClientSqlAreRefused() throws SQLException {
        Query query = Query.of("select id from orders");
        Request request = Request.of("ann", query).as(Caller.of("app_user"), AccessRules.read(catalog, connection));

        assertThatThrownBy(() -> new SubscriptionEngine(catalog).register(request))
                .hasMessageContaining("ACCESS_DENIED")
                .hasMessageContaining("no roles or row security on SQLite");
        assertThatThrownBy(() -> reader.inspect(query, Caller.of("app_user"))).hasMessageContaining("ACCESS_DENIED");
        assertThatThrownBy(() -> reader.checkUntrusted(query, catalog.tables())).hasMessageContaining("NOT_ALLOWED");
    }

    @Test
    void likeIsLeftToADatabaseThatRedefinesIt() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("pragma case_sensitive_like = on");
        }
        SubscriptionEngine engine = new SubscriptionEngine(Catalog.read(connection));

        assertThatThrownBy(() -> engine.describe(Query.of("select id from orders where status like 'a'")))
                .hasMessageContaining("NEEDS_REREAD")
                .hasMessageContaining("pragma");
    }

    @Test
    void endlessQueryIsInterruptedAndTheConnectionGoesOn() throws SQLException {
        String endless = "with recursive n(i) as (select 1 union all select i from n) select count(*) from n";

        assertThatThrownBy(() -> read(endless, Duration.ofMillis(50))).hasMessageContaining("READ_TIMEOUT");
        assertThat(read("select total from orders", Duration.ofMinutes(1))).containsExactly("12.5", "7", "20");
    }

    @Test
    void errorForARowHoldsNoValue() {
        assertThatThrownBy(() -> read("select json_extract('{}', status) from orders", Duration.ofMinutes(1)))
                .hasMessageContaining("EVALUATION_FAILED")
                .hasMessageNotContaining("(a)");
    }

    private List<String> read(String sql, Duration timeout) throws SQLException {
        List<String> cells = new ArrayList<>();
        catalog.dialect()
                .reads()
                .open(catalog.schema(), connection, timeout)
                .read(sql, List.of(), true, view -> true, row -> cells.add(row[0]));
        return cells;
    }
}

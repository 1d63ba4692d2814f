package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows and virtual tables in queries that the database answers, or that a client sends. */
class WindowRereadTest {

    private static InspectedShop shop;

    @BeforeAll
    static void start() throws SQLException {
        shop = new InspectedShop(
                """
                create table taxi (id int primary key, driver text);
                create table trip (id int primary key, taxi int, at timestamp, km int, paid timestamptz, day date);
                create table secret (at timestamp);
                create view short as select id, at, km from trip where km < 5;
                create function hop(int) returns int volatile language sql as 'select 1';
                insert into taxi values (1, 'Ada'), (2, 'Bo');
                insert into trip select id, id % 2 + 1, at, km, at at time zone 'UTC', at from (
                    select id, date '2023-02-01' + at::time, km from (values
                        (1, '22:00', 4), (2, '22:01', 6), (3, '22:02', 3), (4, '22:03', 7), (5, '22:05', 2),
                        (6, '22:05:30', 8)) v(id, at, km)) v(id, at, km)
                """, Map.of("long", "select id, at, km from trip where km > 5", "hidden", "table secret"));
    }

    @AfterAll
    static void stop() throws SQLException {
        shop.close();
    }

    /** A position past the query's own columns is a hidden one. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select max(km) from tumble(trip, at, '2 minutes') group by window_start order by window_start | [1] | 6 7 8
            select sum(km) from hop('trip', 'at', '1 minute', '2 minutes') group by trip.window_end order by window_end | [1] | 4 10 9 10 7 10 10
            select * from hop(public.trip, at, '5 minutes', '2 minutes') order by km | [0, 6] | 5 1 2 6
            select w.id from hop(trip, at, '1 minute', '2 minutes') as w where km = 8 | [0, 1] | 6 6
            select driver from tumble(trip, day, '1 year') join taxi on taxi.id = taxi where km > 6 order by km | [1, 2] | Ada Ada
            select w.id from taxi left join tumble(trip, at, '1 day') w on w.taxi = taxi.id and km = 4 order by 1 | [1, 0, 2] | 1 null
            select km from tumble((select t.id, at, km from trip t join taxi x on x.id = taxi where driver = 'Bo'), at, '1 hour') w order by 1 | [1, 2] | 2 3 4
            select max(km) from tumble((table trip), at, '1 hour') | [] | 8
            select km from tumble(short, at, '1 month') order by km | [1, 2] | 2 3 4
            select km from tumble('long', at, '1 month') order by km | [1, 2] | 6 7 8
            table long order by id | [0] | 2 4 6
            select id, at into odd from long where km % 2 = 1; select id from tumble(odd, at, '1 day') limit 5 | [0, 1] | 4
            select max(n) from tumble((select window_start s, count(*) n from tumble(trip, at, '1 minute') group by 1), s, '1 hour') group by window_end | [1] | 2
            select (select max(km) from tumble((select * from trip where taxi = taxi.id), at, '1 day')) from taxi order by id | [1] | 8 4
            select extract(epoch from max(window_start))::int from tumble(trip, paid, '1 day', 'Asia/Kolkata') | [] | 1675276200
            select a from tumble(short, at, '1 day') w (a) order by a | null | 1 3 5
            """)
    void findsTheKeyAndReadsTheAnswer(String sql, String key, String firstColumn) throws SQLException {
        shop.reader().checkUntrusted(Query.of(sql), readable());
        RereadPlan plan = shop.inspect(sql);

        assertThat(String.valueOf(plan.key())).isEqualTo(key);
        assertThat(shop.rows(plan.statement()).stream().map(row -> String.valueOf(row.get(0))))
                .containsExactly(firstColumn.split(" ", -1));
        assertThat(plan.timed()).isFalse();
        assertThat(plan.readsUnknownTables()).isFalse();
    }

    @Test
    void triggerHasTheTimeColumnAndTheConditionsOnTheTable() throws SQLException {
        RereadPlan plan = shop.inspect(
                "select max(km) from tumble('trip', 'at', '1 day') where taxi = ? and trip.window_end > ?"
                        + " group by window_start",
                2,
                "2023-01-01");

        assertThat(plan.triggers()).singleElement().satisfies(trigger -> {
            assertThat(trigger.sql())
                    .isEqualTo("select \"taxi\", \"at\", \"km\" from \"public\".\"trip\" as \"trip\" where (taxi = ?)");
            assertThat(trigger.binds()).containsExactly(2);
        });
    }

    @Test
    void bindsOfIntoStatementsKeepTheirPlaces() throws SQLException {
        RereadPlan plan = shop.inspect(
                "select ?::int into unused; select id, km into some_trips from trip where km > ?;"
                        + " select max(km) from some_trips where km < ?",
                0,
                3,
                7);

        assertThat(shop.rows(plan.statement())).containsExactly(List.of("6"));
        assertThat(plan.triggers().get(0).binds()).containsExactly(3);
        assertThat(shop.returned("select to_regclass('some_trips')").get(0)[0]).isNull();
    }

    @Test
    void usersOwnClockStillMakesItTimed() throws SQLException {
        assertThat(shop.inspect("select id from tumble(trip, paid, '1 day') where window_end > now()")
                        .timed())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select 1 from taxi, tumble(trip, km, '1 day')                   | 'km' of a TUMBLE or HOP must be a timestamp
            select at::time t into a from long; select 1 from tumble(a, t, '1 day') | has the type time without time zone
            select 1 from tumble(short, paid, '1 day')                      | short.paid does not exist
            select 1 from taxi, tumble(trip, at, '1 week')                  | unknown unit 'week'
            select sum(km) + true from tumble(trip, at, '1 day') group by km | operator does not exist
            select sum(driver), nothing from taxi                           | function sum(text) does not exist
            select sum(id, id) from taxi                                    | function sum(integer, integer) does not exist
            """)
    void refusalNamesTheCause(String sql, String message) {
        assertThatThrownBy(() -> shop.inspect(sql)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"table hidden", "select * from tumble(hidden, at, '1 day')"})
    void sharedViewGivesAClientNoMoreRights(String sql) {
        assertThatThrownBy(() -> shop.reader().checkUntrusted(Query.of(sql), readable()))
                .hasMessageStartingWith("NOT_ALLOWED");
    }

    /** Whatever passes the check of a damaged query reads no other table, and nothing but a refusal is ever thrown. */
    @Test
    void damagedQueryIsRefusedOrHarmless() throws SQLException {
        String sql = "select id, at into a from long; with b as (table a) select * from hop((select * from"
                + " tumble(b, at, '1 day') x), at, '1 day', '2 days') w, tumble('trip', 'at', '1 month', 'UTC')";
        List<String> pieces = List.of(
                "",
                "(",
                ")",
                "[",
                "]",
                ",",
                ";",
                "case",
                "end",
                "into",
                "as",
                ".",
                "?",
                "secret",
                "'secret'",
                "hidden",
                ", secret",
                "with",
                "tumble",
                "from");
        List<Token> tokens = shop.catalog().analyzer().tokens(sql);
        Random random = new Random(1);
        int passed = 0;
        for (int i = 0; i < 600; i++) {
            List<Token> damaged = new ArrayList<>(tokens);
            int place = random.nextInt(tokens.size());
            damaged.subList(place, place + random.nextInt(2)).clear();
            damaged.add(place, Tokens.verbatim(pieces.get(random.nextInt(pieces.size()))));
            Query query = Query.of(shop.catalog().dialect().reads().write(damaged));
            try {
                shop.reader().checkUntrusted(query, readable());
                assertThat(shop.reader().inspect(query).plan().triggers())
                        .as(query.sql())
                        .allMatch(trigger -> trigger.table().name().name().equals("trip"));
                passed++;
            } catch (RowcastException refusal) {
                assertThat(refusal.detail()).as(query.sql()).isNotBlank();
            }
        }
        assertThat(passed).isGreaterThan(10);
    }

    private static List<Table> readable() {
        return List.of(shop.catalog().table("taxi"), shop.catalog().table("trip"));
    }
}

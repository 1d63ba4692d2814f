package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.MISSING;
import static io.rowcast.engine.EngineFixture.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A generated cell that the source leaves out is computed as the server computes it, or stays missing. */
class GeneratedColumnsTest {

    private static final ThrowawayPostgres POSTGRES = ThrowawayPostgres.shared();

    private static final String DDL = """
            create type mood as enum ('sad', 'glad');
            create domain cents as numeric(8, 2);
            create function twice(int) returns int immutable language sql as 'select $1 * 2';
            create table t (
                id int primary key, price numeric, date timestamp, s varchar(20), doc jsonb, f float8,
                rounded numeric(6, 1) generated always as (price * 1.19) stored,
                whole int generated always as (price/2e0) stored,
                in_domain cents generated always as (price / 3) stored,
                narrow real generated always as (f / 3) stored,
                padded char(12) generated always as (upper(s) || E'\\t''') stored,
                cut varchar(8) generated always as (s || '          ') stored,
                printed text generated always as (id * 2) stored,
                seconds timestamp(0) generated always as (date + interval '1 day 0.6 seconds') stored,
                day date generated always as (date) stored,
                cast_day date generated always as (date::date + 1) stored,
                year int generated always as (extract(year from date)) stored,
                paris timestamptz generated always as (date at time zone 'Europe/Paris') stored,
                tagged boolean generated always as (doc ? 'a' /* ? */ or doc ?| array['b', '?']) stored,
                note text generated always as (coalesce(doc ->> 'a', $$none$$)) stored,
                listed boolean generated always as (s in ('ab', 'x') and s like 'a%' and id>=-1) stored,
                feeling mood generated always as (case when id > 1 then 'glad'::mood else 'sad' end) stored,
                pair numeric(5, 1)[] generated always as (array[price, id]) stored,
                fixed bigint generated always as ('7') stored,
                read_words tsvector generated always as (to_tsvector('english', s)) stored,
                read_own int generated always as (twice(id)) stored,
                read_days interval day generated always as (date - timestamp '2020-01-01') stored,
                read_log float8 generated always as (exp(f)) stored);
            alter table t rename date to "At";
            alter table t rename price to date;
            """;

    private final Table small = Catalog.fromDdl("""
            create table t (id int primary key, a int, b int, q int generated always as (abs(a::numeric) / b) stored)
            """).table("t");

    @Test
    void computesWhatTheServerStores() throws SQLException {
        String database = POSTGRES.createDatabase();
        POSTGRES.execute(database, DDL + """
                insert into t values (1, 12.345, '2024-03-30 02:30:00.2', 'ab', '{"a": 1.50}', 1),
                    (2, -5, '1999-12-31 23:59:59.95', 'é', '{"?": null}', -0.1), (3, null, null, null, null, null)
                """);
        try (Connection connection = POSTGRES.connect(database);
                Statement statement = connection.createStatement()) {
            for (Catalog catalog : List.of(Catalog.read(connection), Catalog.fromDdl(DDL))) {
                int rows = 0;
                for (ResultSet stored = statement.executeQuery("select * from t"); stored.next(); rows++) {
                    assertComputed(catalog.table("t"), stored);
                }
                assertThat(rows).isEqualTo(3);
            }
        }
    }

    private static void assertComputed(Table table, ResultSet stored) throws SQLException {
        Object[] sent = new Object[table.columns().size()];
        Object[] whole = new Object[sent.length];
        for (int i = 0; i < sent.length; i++) {
            whole[i] = stored.getString(i + 1);
            sent[i] = table.columns().get(i).generated() ? MISSING : whole[i];
        }
        Object[] expected = table.insert(whole).delta().added();
        Object[] actual = table.insert(sent).delta().added();
        for (int i = 0; i < sent.length; i++) {
            Column column = table.columns().get(i);
            boolean needsRead = column.name().startsWith("read_");
            assertThat(table.computes(i)).as(column.name()).isEqualTo(column.generated() && !needsRead);
            assertThat(actual[i]).as(column.name()).isEqualTo(needsRead ? MISSING : expected[i]);
        }
    }

    @Test
    void leavesAnOverloadOfABuiltInFunctionToTheServer() throws SQLException {
        String database = POSTGRES.createDatabase();
        POSTGRES.execute(database, """
                create function length(varchar) returns int immutable language sql as 'select 42';
                create table t (s varchar, n int generated always as (length(s)) stored)
                """);
        try (Connection connection = POSTGRES.connect(database)) {
            assertThat(Catalog.read(connection).table("t").computes(1)).isFalse();
        }
    }

    @Test
    void computesBothRowsOfAnUpdateAfterTakingOverUnchangedCells() {
        RowChange update = small.update(row(1, 12, 2, MISSING), row(1, MISSING, 3, MISSING));

        assertThat(update.delta().removed()).containsExactly(1, 12, 2, 6);
        assertThat(update.delta().added()).containsExactly(1, 12, 3, 4);
        assertThat(small.delete(1, 12, 4, MISSING).delta().removed()).containsExactly(1, 12, 4, 3);
    }

    @Test
    void keepsACellThatWasSentAndGuessesNone() {
        assertThat(small.insert(1, 12, 2, 99).delta().added()).endsWith(99);
        assertThat(small.insert(1, MISSING, 2, MISSING).delta().added()).endsWith(MISSING);
        assertThat(small.insert(1, 12, 0, MISSING).delta().added()).endsWith(MISSING);
        assertThat(small.update(null, row(1, 12, 2, MISSING)).delta().removed()).endsWith(MISSING);
    }

    @Test
    void computesOnManyThreadsAtOnce() {
        assertThat(IntStream.range(0, 50_000)
                        .parallel()
                        .filter(n -> !small.insert(1, 3 * n, 3, MISSING)
                                .delta()
                                .added()[3]
                                .equals(n)))
                .isEmpty();
    }
}

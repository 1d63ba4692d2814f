package io.rowcast.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.syntax.Token;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VirtualTablesTest {

    private static final Dialect DIALECT = new PostgresDialect();
    private static final DatabaseSchema SCHEMA = DIALECT.readDdl("create table t (id int, at timestamptz)");
    private static final Analyzer ANALYZER =
            new Analyzer(DIALECT, SCHEMA, Map.of("V", "table t;", "w", "table v", "\"Odd\"", "table elsewhere"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select id into a from t;; table a;                        | with "a" as (select id from t) table a
            select 1 into a; select 2 into b; table b                 | with "b" as (select 2) table b
            select ? into a from v; select ? from t                   | with "v" as (table t), "a" as (select ? from v) select ? from t
            with x as (table t) select * into a from x; table a       | with "a" as (with x as (table t) select * from x) table a
            select 1 into a; with b as (table a) table b              | with "a" as (select 1), b as (table a) table b
            with recursive r as (table v) table r                     | with recursive "v" as (table t), r as (table v) table r
            with recursive as (table v) table recursive               | with "v" as (table t), recursive as (table v) table recursive
            (with b as (table v) table b) limit 1                     | (with "v" as (table t), b as (table v) table b) limit 1
            (with b as (table t) table b) union table v               | with "v" as (table t) (with b as (table t) table b) union table v
            table W                                                   | with "v" as (table t), "w" as (table v) table w
            select 1 from t join t u on true, (t x cross join v)      | with "v" as (table t) select 1 from t join t u on true, (t x cross join v)
            select 1 from hop('v', at, '1 day', '2 days')             | with "v" as (table t) select 1 from hop('v', at, '1 day', '2 days')
            select (select 1 from only v), (with w as (table t) table w) | with "v" as (table t) select (select 1 from only v), (with w as (table t) table w)
            select (with v as (table v) table v)                      | with "v" as (table t) select (with v as (table v) table v)
            """)
    void declaresWhatTheQueryUses(String sql, String expected) {
        List<Token> statement = ANALYZER.statement(sql);

        assertThat(written(statement)).isEqualTo(written(ANALYZER.tokens(expected)));
        assertThat(statement).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select v, t.into, 1 as into, extract(day from v), id is distinct from v from t as v order by id, v
            select * from public.v, v(1), v.t, odd, (values (1), (v)) x
            with v as (table t), x as (table v) table v
            """)
    void leavesOtherUsesOfANameAlone(String sql) {
        assertThat(ANALYZER.statement(sql)).isEqualTo(ANALYZER.tokens(sql));
    }

    @Test
    void placeholdersKeepTheirNumbers() {
        assertThat(ANALYZER.scan("select :a into unused; select :b into used; select :c, :a from used")
                        .bindNames())
                .containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select 1 into t; table t                                   | 't' has the same name as a table
            select 1 into v; table t                                   | same name as a shared view
            select 1 into a; select 2 into A; table a                  | same name as an earlier INTO
            select 1 into a; with a as (table t) table a               | same name as a WITH query
            with v as (table t) table w                                | same name as a WITH query
            with recursive t as (select 1) table v                     | hide the one that 'v' reads
            select 1 into elsewhere; with recursive r as (table elsewhere) table "Odd" | hide the one that 'Odd' reads
            select * into a from a; table a                            | cycle
            select * into a from b; select * into b from a; table b    | cycle
            select * into a from t                                     | its last statement has INTO
            select 1 into a; select * into b from a;                   | its last statement has INTO
            select 1 into a; table a; table a                          | only SELECT ... INTO name may come before
            select * into public.a from t; table a                     | INTO takes one name
            select * into temp a from t; table a                       | INTO takes one name
            select * into; table t                                     | INTO takes one name
            select * from (select * into a from t) x; table a          | outermost SELECT
            select 1 into a into b; table a                            | the query writes
            insert into a select 1; table a                            | starts with 'insert'
            insert into t values (1)                                   | starts with 'insert'
            select 1 into a; delete from t                             | starts with 'delete'
            with d as (delete from t returning *) select * into a from d; table t | the query writes
            with d as (table t) insert into a from d; table t          | the query writes
            drop table v                                               | starts with 'drop'
            """)
    void refuses(String sql, String message) {
        assertThatThrownBy(() -> ANALYZER.scan(sql))
                .hasMessageStartingWith("INVALID_SQL")
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            t   | select 1                            | view 't': a table has that name
            A   | select 1                            | view 'A': another view has that name
            b-c | select 1                            | not one SQL name
            s.b | select 1                            | not one SQL name
            b   | table a                             | a reads b reads a
            c   | table c                             | c reads c
            b   | select ?                            | view 'b': a view takes no binds
            b   | select 1; select 2                  | a second follows
            b   | select 1 into c                     | the query writes
            b   | delete from t                       | starts with 'delete'
            b   | select * from tumble(t, at, '1 eon')| view 'b': TUMBLE has the unknown unit
            """)
    void refusesAView(String name, String sql, String message) {
        Map<String, String> views = new LinkedHashMap<>(Map.of("a", "table b"));
        views.put(name, sql);

        assertThatThrownBy(() -> new Analyzer(DIALECT, SCHEMA, views)).hasMessageContaining(message);
    }

    @Test
    void syntaxErrorInAViewHasNoPlaceInTheQuery() {
        Analyzer analyzer = new Analyzer(DIALECT, SCHEMA, Map.of("v", "select id from t where id = 1 2"));

        assertThatThrownBy(() -> analyzer.analyze(analyzer.scan("select * from v"), List.of()))
                .hasMessageContaining("in a shared view");
    }

    @Test
    void sizeIsBounded() {
        Map<String, String> chain = new LinkedHashMap<>();
        for (int i = 0; i < 998; i++) {
            chain.put("v" + i, "select 1 from v" + (i + 1) + " a, v" + (i + 1) + " b");
        }
        chain.put("large", "select '" + "x".repeat(600_000) + "'");
        chain.put("larger", "select '" + "x".repeat(600_000) + "' from large");
        Analyzer analyzer = new Analyzer(DIALECT, SCHEMA, chain);

        assertThat(analyzer.scan("table v870").bindCount()).isZero();
        assertThatThrownBy(() -> analyzer.scan("table v869")).hasMessageContaining("more than 128");
        assertThatThrownBy(() -> analyzer.scan("table larger")).hasMessageContaining("longer than 1 MiB");
        assertThatThrownBy(() -> analyzer.scan("select 1 into a;".repeat(200))).hasMessageContaining("more than 128");
        assertThatThrownBy(() -> analyzer.scan("select 1 from t" + ", tumble(t, at, '1 day')".repeat(65)))
                .hasMessageContaining("more than 64 calls");
    }

    private static String written(List<Token> tokens) {
        return DIALECT.reads().write(tokens);
    }
}

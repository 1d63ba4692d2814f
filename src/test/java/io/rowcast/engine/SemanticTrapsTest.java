package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Conditions that are easy to get wrong. Each has its expected truth, from both the engine and the database. */
class SemanticTrapsTest {

    private static SampleDatabase database;

    @BeforeAll
    static void connect() throws SQLException {
        database = new SampleDatabase("UTC");
    }

    @AfterAll
    static void disconnect() throws SQLException {
        database.close();
    }

    @ParameterizedTest(name = "{2} is {3} for {0} = {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            i4 | null                   | not (i4 > 5)                          | null
            i4 | 0                      | i4 not between 1 and null             | true
            i4 | 1                      | i4 not in (2, null)                   | null
            f8 | 0.5                    | f8 > 0                                | true
            i4 | 3                      | i4 / 2 = 1                            | true
            i4 | 3                      | i4 / 2.0 = 1                          | false
            i4 | 2147483647             | (i4 + 1) + (-1) > 0                   | error
            i4 | 0                      | (2147483647 + 1) + (-1) > i4          | error
            i8 | '-9223372036854775808' | i8 / -1 > 0                           | error
            i4 | null                   | i4 / 0 = 1                            | null
            i4 | 0                      | null::int / 0 = i4                    | null
            i4 | 0                      | i4 <> 0 and 1 / i4 > 0                | false
            i4 | 0                      | i4 = 0 or 1 / i4 > 0                  | true
            i4 | 0                      | i4 = 0 and 1 / i4 > 0                 | error
            f8 | '-0'                   | f8 = 0.0                              | true
            f8 | 0                      | f8 in ('-0', 7)                       | true
            n  | 1.0                    | n = 1.00                              | true
            n  | 1.00                   | n in (1, 7)                           | true
            f8 | 'NaN'                  | f8 > 5                                | true
            n  | 'NaN'                  | n > 5                                 | true
            f4 | 0.1                    | f4 = 0.1                              | false
            f4 | 0.1                    | f4 = '0.1'                            | true
            f4 | 0.1                    | f4 in (0.1)                           | false
            f4 | 0.1                    | f4 in (0.1, 0.2)                      | true
            f8 | 9007199254740992       | 9007199254740993 = f8                 | true
            i8 | 9007199254740993       | i8 = 9007199254740992::float8         | true
            t  | '\uFFFD'               | t collate "C" < '😀'                  | true
            u  | '80000000000000000000000000000000' | u > '70000000000000000000000000000000' | true
            t  | '😀'                   | t like '_'                            | true
            t  | chr(10)                | t like '_'                            | true
            ch | 'a'                    | ch = 'a '                             | true
            ch | 'a'                    | ch like 'a'                           | false
            t  | 'ab'                   | t like 'a\\'                          | error
            t  | 'a'                    | t like 'a\\'                          | false
            m  | 'sad'                  | m < 'happy'                           | true
            ts | '2023-01-01 12:00'     | ts = '2023-01-01 12:00+02'::timestamp | true
            iv | '1 mon'                | iv = '30 days'                        | true
            jb | '{"a":1.0,"b":2}'      | jb = '{"b":2,"a":1}'                  | true
            ia | '{{1,2},{3,4}}'        | 4 = any(ia)                           | true
            ia | '{{1,null},{3,4}}'     | 5 = any(ia)                           | null
            ia | '{null,1}'             | 1 = any(ia)                           | true
            ia | '{}'                   | i4 <> all(ia)                         | true
            ia | '{1}'                  | i4 <> all(ia)                         | null
            d  | '5874897-12-31'        | d < timestamp 'infinity'              | true
            """)
    void hasItsTruth(String column, String value, String condition, String truth) throws SQLException {
        database.execute("delete from sample");
        List<@Nullable String> row = database.rows(
                        "insert into sample (id, " + column + ") values (1, " + value + ") returning *")
                .get(1);
        SampleQuery projection = SampleQuery.selecting("(" + condition + ")::text");
        SampleDatabase.Answer answer = database.answer(projection, Set.of(1));

        Outcome projected = dispatch(projection.query(), row);
        Outcome filtered = dispatch(Query.of("select id from sample where " + condition), row);

        assertThat(
                        answer.raising().isEmpty()
                                ? String.valueOf(answer.rows().get(1).get(1))
                                : "error")
                .isEqualTo(truth);
        assertThat(
                        projected.failures().isEmpty()
                                ? String.valueOf(projected
                                        .batches()
                                        .get(0)
                                        .changes()
                                        .get(0)
                                        .row()
                                        .get(1))
                                : "error")
                .isEqualTo(truth);
        assertThat(filtered.matched()).isEqualTo(truth.equals("true"));
        assertThat(filtered.failures()).hasSize(truth.equals("error") ? 1 : 0);
    }

    private static Outcome dispatch(Query query, List<@Nullable String> row) {
        SubscriptionEngine engine = new SubscriptionEngine(database.catalog());
        engine.register("trap", query);
        return engine.dispatch(
                Transaction.of("0/1", database.catalog().table("sample").insert(row.toArray())));
    }
}

package io.rowcast.spring.oracle;

import static io.rowcast.Tier.FOLD;
import static io.rowcast.Tier.MATCH;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Tier;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Totals that are easy to get wrong, each with its right value written out. */
class AggregateCasesTest {

    private static final TestDatabase DATABASE = new TestDatabase();
    private static final String TABLES = "number, locker, basket";
    private static Rowcast rowcast;

    private final List<Transcript> open = new ArrayList<>();

    @BeforeAll
    static void start() {
        DATABASE.execute("""
                create table number (id serial primary key, whole int, big bigint, loose numeric, wide float8);
                create table locker (id int primary key, free boolean);
                create table basket (id int primary key)""");
        rowcast =
                DATABASE.listen(Object.class, "rowcast.source.tables=" + TABLES).getBean(Rowcast.class);
    }

    @AfterAll
    static void stop() {
        DATABASE.close();
    }

    @AfterEach
    void empty() {
        open.forEach(Transcript::close);
        DATABASE.execute("truncate " + TABLES);
    }

    /** One subscription sees the values arrive. The other starts from a read of them, and must let one go as well. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the last contributor leaves | sum     | whole | 5, null                 | 5        | 5 | null
            a sum passes bigint         | sum     | big   | 9223372036854775807, 1  | 1        | 9223372036854775808 | 9223372036854775807
            an average's scale varies   | avg     | whole | 1, 1, 2                 | 2        | 1.3333333333333333 | 1.00000000000000000000
            an average of one and two   | avg     | whole | 1, 2                    | 2        | 1.5000000000000000 | 1.00000000000000000000
            the widest scale leaves     | sum     | loose | 1.5, 2.250              | 2.250    | 3.750 | 1.5
            a numeric infinity leaves   | sum     | loose | Infinity, 1, 2          | Infinity | Infinity | 3
            a float infinity leaves     | sum     | wide  | Infinity, 1, 2          | Infinity | Infinity | 3.0
            one of two infinities goes  | avg     | wide  | Infinity, -Infinity, 2  | Infinity | NaN | -Infinity
            NaN leaves a variance       | var_pop | wide  | NaN, 1, 3               | NaN      | NaN | 1.0
            a large float leaves        | sum     | wide  | 1e16, 1                 | 1e16     | 1.0E16 | 1.0
            a variance does not cancel  | var_pop | wide  | 1000000001, 1000000002, 1000000003 | 1000000003 | 0.6666666666666666 | 0.25
            a sample of one             | stddev  | wide  | 1, 3, 3                 | 3        | 1.1547005383792515 | null
            """)
    void valuesEnterAndOneLeaves(
            String name, String function, String column, String values, String leaving, String before, String after) {
        String sql = "select %s(%s) from number".formatted(function, column);
        Transcript folded = subscribe(FOLD, sql);
        assertThat(folded.rows()).containsExactly("null");

        DATABASE.execute("insert into number (%s) select unnest(array[(null::number).%1$s] || '{%s}')"
                .formatted(column, values));
        Transcript read = subscribe(FOLD, sql + " where id > 0");
        assertThat(folded.changes()).containsExactly("UPDATED " + before);
        assertThat(read.rows()).containsExactly(before);

        DATABASE.execute("delete from number where %s = '%s'".formatted(column, leaving));
        assertThat(folded.changes()).containsExactly("UPDATED " + after);
        assertThat(read.changes()).containsExactly("UPDATED " + after);
    }

    @Test
    void keyChangeLeavesTheCountUnreported() {
        DATABASE.execute("insert into locker values (5, true)");
        Transcript rows = subscribe(MATCH, "select id from locker where free");
        Transcript count = subscribe(FOLD, "select count(*) from locker where free");

        DATABASE.execute("update locker set id = 6");

        assertThat(rows.changes()).containsExactly("DELETED 5", "INSERTED 6");
        assertThat(count.changes()).isEmpty();
        assertThat(count.rows()).containsExactly("1");
    }

    @Test
    void truncationTakesTheCountToZeroAndTheGroupsAway() {
        DATABASE.execute("insert into basket values (1), (2)");
        Transcript rows = subscribe(MATCH, "select id from basket");
        Transcript count = subscribe(FOLD, "select count(*), sum(id) from basket");
        Transcript groups = subscribe(FOLD, "select id % 2, count(*) from basket group by 1");

        DATABASE.execute("truncate basket");

        assertThat(rows.changes()).containsExactly("RESET by TRUNCATE");
        assertThat(count.changes()).containsExactly("UPDATED 0 null by TRUNCATE");
        assertThat(groups.changes()).containsExactlyInAnyOrder("DELETED 0 1 by TRUNCATE", "DELETED 1 1 by TRUNCATE");
    }

    private Transcript subscribe(Tier tier, String sql) {
        open.add(new Transcript(rowcast, tier, sql));
        return open.get(open.size() - 1);
    }
}

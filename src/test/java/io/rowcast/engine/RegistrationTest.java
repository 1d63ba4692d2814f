package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.ChangeBatch;
import io.rowcast.Tier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistrationTest {

    private final EngineFixture db = new EngineFixture("""
            create table t (id int primary key, a int, b bigint, s text, "S" text);
            create table u (id int primary key, a int)""");
    private final SubscriptionEngine engine = db.engine;
    private final RowChange insert = db.table("t").insert(1, 1, 1, "x", "y");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a > 5                         | ( T.A /* why */ >  5 )
            a > 5                         | 5 < a
            a != 5                        | a <> 5
            a <= 5                        | not (a > 5)
            a = b                         | b = a
            a = 1 and (b = 2 and s = 'x') | (s = 'x' and b = 2) and a = 1
            a = 1 or a = 2 or s = 'Aa' or s = 'BB' | s = 'BB' or a = 2 or s = 'Aa' or a = 1
            (a = 1 and b = 2) or (a = 3 and b = 4) | (b = 4 and a = 3) or (a = 1 and b = 2)
            a in (3, 1, 2)                | a in (1, 2, 3, 3)
            a between 1 and 2             | a <= 2 and a >= 1
            """)
    void equivalentQueriesAreOneSubscription(String first, String second) {
        assertThat(register("c", second)).isSameAs(register("c", first));
        assertThat(engine.size()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a = 2             | a = 3
            a = 2             | a = 2.0
            a = 2             | a = '2'
            s = 'Aa'          | s = 'BB'
            s = 'x'           | s = 'X'
            s = 'x'           | "S" = 'x'
            (a + b) + 1 > 0   | a + (b + 1) > 0
            a = a             | true
            a = 1 and b = 2   | a = 2 and b = 1
            (a = 1 and b = 2) or (a = 3 and b = 4) | (a = 1 and b = 4) or (a = 3 and b = 2)
            """)
    void differentQueriesStayApart(String first, String second) {
        assertThat(register("c", second)).isNotSameAs(register("c", first));
    }

    @Test
    void literalsAndEveryStyleOfBindAreEquivalent() {
        Registration literal = register("c", "b > 100 and s = 'x'");

        assertThat(List.of(
                        Query.of("select * from t where b > ? and s = ?", 100, "x"),
                        Query.of("select * from t where b > $2 and s = $1", "x", 100L),
                        Query.named(
                                "select * from t where s = :text and b > :least", Map.of("least", 100, "text", "x"))))
                .allSatisfy(query -> assertThat(engine.register("c", query)).isSameAs(literal));
    }

    @Test
    void tableSelectListAndItsBindsArePartOfAQuery() {
        List<Query> queries = List.of(
                Query.of("select id from t where a = 1"),
                Query.of("select id from u where a = 1"),
                Query.of("select id as other from t where a = 1"),
                Query.of("select a + ? from t where a = 1", 1),
                Query.of("select a + ? from t where a = 1", 2));
        queries.forEach(query -> engine.register("c", query));

        assertThat(db.commit(insert))
                .containsExactlyInAnyOrder(
                        "s1 INSERTED {id=1}",
                        "s3 INSERTED {other=1}",
                        "s4 INSERTED {?column?=2}",
                        "s5 INSERTED {?column?=3}");
    }

    @Test
    void sharedResultOutlivesOneOfItsConsumers() {
        Registration first = register("first", "a = 1");
        Registration second = register("second", "a = 1");
        assertThat(receivers()).containsExactlyInAnyOrder(first.id(), second.id());

        assertThat(engine.unregister(first.id())).isTrue();

        assertThat(engine.unregister(first.id())).isFalse();
        assertThat(receivers()).containsExactly(second.id());
    }

    @Test
    void unregistersByConsumerAndByQuery() {
        register("ann", "a = 1");
        register("ann", "b = 1");
        register("bob", "a = 1");
        register("bob", "b = 1");
        register("eve", "b = 1");
        Registration kept = register("eve", "a = 1");

        assertThat(engine.unregisterConsumer("ann")).isEqualTo(2);
        assertThat(engine.unregisterQuery("bob", Query.of("SELECT * FROM t WHERE ? = a", 1)))
                .isOne();
        assertThat(engine.unregisterQuery(Query.of("select * from t where b = 1")))
                .isEqualTo(2);

        assertThat(engine.unregisterConsumer("nobody")).isZero();
        assertThat(engine.unregisterQuery(Query.of("select * from t where b = 7")))
                .isZero();
        assertThat(receivers()).containsExactly(kept.id());
    }

    @Test
    void sessionEndsItsOwnSubscriptionsOnly() {
        Query query = Query.of("select * from t");
        Registration unscoped = engine.register("c", query);
        Session session = engine.openSession();
        Registration scoped = session.register("c", query);
        assertThat(session.register("c", query)).isSameAs(scoped).isNotSameAs(unscoped);
        engine.unregister(session.register("c", Query.of("select a from t")).id());

        session.close();

        assertThat(receivers()).containsExactly(unscoped.id());
        assertThatThrownBy(() -> session.register("c", query)).hasMessageContaining("closed");
    }

    /** Searching the consumer's or the result's subscribers for each would take minutes. */
    @Test
    void oneConsumerMayHaveTheSameQueryInManySessions() {
        Query query = Query.of("select * from t");
        List<Session> sessions =
                Stream.generate(engine::openSession).limit(100_000).toList();
        List<Registration> first =
                sessions.stream().map(session -> session.register("web", query)).toList();

        assertThat(sessions.stream()
                        .map(session -> session.register("web", query))
                        .toList())
                .isEqualTo(first);
        assertThat(engine.size()).isEqualTo(sessions.size());
        sessions.forEach(Session::close);
        assertThat(receivers()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a > power(10, -1)                          | cannot hold exactly
            a > power(10, 23)                          | cannot hold exactly
            a > power(2, 0.5)                          | whole number
            power(a::numeric, 1.5) > 1                 | whole number
            power(a, 2) > 1                            | argument 1 is a constant
            2.0 ^ a > 1                                | argument 2 is a constant
            a > extract(day from 'today'::text::date)  | this form of date
            ln(a) > 1                                  | does not reproduce
            a > extract(day from timestamp 'infinity' - timestamp '2024-01-01') | infinite timestamp
            """)
    void whatOnlyTheDatabaseCanComputeIsRefusedBeforeAnyRow(String filter, String reason) {
        assertThatThrownBy(() -> register("c", filter))
                .hasMessageStartingWith("NEEDS_REREAD")
                .hasMessageContaining(reason);
        assertThat(engine.size()).isZero();
    }

    @Test
    void loneNullIsOneBind() {
        engine.register("c", Query.of("select * from t where ?::int is null", (Object[]) null));

        assertThat(receivers()).hasSize(1);
    }

    @Test
    void manyAreRegisteredAllOrNone() {
        Registration earlier = register("c", "a = 1");

        assertThatThrownBy(() -> engine.register(Stream.of("a = 1", "b = 1", "nope = 1")
                        .map(filter -> Request.of("c", Query.of("select * from t where " + filter)))
                        .toList()))
                .hasMessageStartingWith("UNKNOWN_COLUMN: request 3:");

        assertThat(receivers()).containsExactly(earlier.id());
    }

    @Test
    void chosenIdsNeverCollide() {
        Registration chosen = db.subscribe("s1", "select * from t");
        Registration generated = register("c", "a = 1");

        assertThat(generated.id()).isNotEqualTo(chosen.id());
        assertThat(db.subscribe("s1", "SELECT * FROM t")).isSameAs(chosen);
        assertThatThrownBy(() -> db.subscribe("s1", "select a from t")).hasMessageStartingWith("DUPLICATE_ID");
        assertThatThrownBy(() -> db.subscribe(generated.id(), "select a from t"))
                .hasMessageStartingWith("DUPLICATE_ID");
        assertThat(engine.size()).isEqualTo(2);
    }

    @Test
    void idOfAnEndedSubscriptionIsNeverGivenAgain() {
        String ended = register("c", "a = 1").id();
        engine.unregister(ended);

        Registration next = register("c", "a = 1");

        assertThat(next.id()).isNotEqualTo(ended);
        assertThat(engine.unregister(ended)).isFalse();
        assertThat(engine.unregister(next.id())).isTrue();
    }

    @Test
    void idsStayUniqueAndShortUnderTurnover() {
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            ids.add(register("c" + i, "a = 1").id());
            assertThat(i < 100 || engine.unregister(ids.get(i - 100))).isTrue();
        }

        assertThat(ids).doesNotHaveDuplicates().allMatch(id -> id.length() <= 11);
    }

    @Test
    void sequenceGoesOnWhileOthersJoinAndLeave() {
        db.subscribe("first", "select * from t");
        db.outcome(insert);
        db.subscribe("second", "select * from t");
        assertThat(db.outcome(insert).batches())
                .extracting(ChangeBatch::sequence)
                .containsExactly(1L, 2L);
        engine.unregister("second");

        assertThat(db.outcome(insert).batches())
                .extracting(ChangeBatch::sequence)
                .containsExactly(3L);
    }

    @ParameterizedTest
    @ValueSource(longs = {Integer.MAX_VALUE - 2L, Integer.MAX_VALUE, 1L << 40})
    void sequenceGoesOnPastTheLargestInt(long last) {
        Subscriber first = (Subscriber) db.subscribe("first", "select * from t");
        db.subscribe("second", "select * from t");
        first.sequence = last;
        engine.unregister("second");

        for (int i = 1; i <= 4; i++) {
            assertThat(db.outcome(insert).batches())
                    .extracting(ChangeBatch::sequence)
                    .containsExactly(last + i);
        }
    }

    @Test
    void wrongBindsAreNamed() {
        assertThatThrownBy(() -> db.subscribe("a", "select * from t where a = ? and b = ?", 1))
                .hasMessage("WRONG_BINDS: the query takes 2 binds, but was given 1");
        assertThatThrownBy(() -> engine.register("c", Query.named("select * from t where a = :a", Map.of("b", 1))))
                .hasMessageContainingAll("WRONG_BINDS", "[a]", "[b]");
        assertThatThrownBy(() -> db.subscribe("a", "select * from t where s = ? and a = ?", "x", "hunter2"))
                .hasMessageStartingWith("INVALID_VALUE: bind 2 is not a value of type integer")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> db.subscribe("a", "select * from t where a = ?", new Object()))
                .hasMessageStartingWith("INVALID_VALUE: bind 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a = 1 and b between 1 and 9 and s <> 'x' | equality on a, range on b
            a in (1, 2) and s is null                | equality on a, IS NULL on s
            (a = 1 or b = 2) and (s = 'x' or id > 3) | equality on a; or equality on b
            s like 'ab%'                             | range on s
            s like 'https://example.test/%'          | prefix of s, range on s
            lower(s) = 'x'                           | equality on an expression of s
            a <> 1                                   | fallback
            a = b                                    | fallback
            a = null                                 | none: the filter is never true
            """)
    void describesHowTheIndexFindsAQuery(String filter, String access) {
        assertThat(engine.describe(Query.of("select id from t where " + filter)).access())
                .isEqualTo(access);
        assertThat(engine.size()).isZero();
    }

    @Test
    void describesColumns() {
        QueryDescription description = engine.describe(Query.of("select a + b as total from t where s = 'x'"));

        assertThat(description.tier()).isEqualTo(Tier.MATCH);
        assertThat(description.tables()).containsExactly(db.table("t"));
        assertThat(description.columns()).hasToString("[total bigint]");
        assertThat(description.columnsRead()).extracting(Column::name).containsExactly("a", "b", "s");
    }

    private Registration register(String consumer, String filter) {
        return engine.register(consumer, Query.of("select * from t where " + filter));
    }

    private List<String> receivers() {
        return db.outcome(insert).batches().stream()
                .map(ChangeBatch::subscription)
                .toList();
    }
}

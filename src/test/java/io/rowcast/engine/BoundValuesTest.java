package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Tier;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** How Java values fill placeholders. */
class BoundValuesTest {

    private enum Status {
        NEW,
        PAID
    }

    private final Catalog catalog = Catalog.fromDdl("""
            create type status as enum ('NEW', 'PAID');
            create table orders (id bigint primary key, status status, code char(3), placed timestamptz, tags text[]);
            """);

    static Stream<Arguments> conditionsTrueOnlyForTheFirstRow() {
        return Stream.of(
                Arguments.of("id = any(?)", List.of(1, 3)),
                Arguments.of("id = any(?)", new long[] {1}),
                Arguments.of("id = any(?)", List.of("1")),
                Arguments.of("id = any(?)", List.of(new BigDecimal("1.0"), new BigDecimal("2.5"))),
                Arguments.of("id = any(?)", "{1}"),
                Arguments.of("id <> all(?) and id < 2", List.of()),
                Arguments.of("id < ?", 1.5),
                Arguments.of("id = $1 or code = $1", "1"),
                Arguments.of("status = ?", Status.PAID),
                Arguments.of("status = any(?)", Set.of(Status.PAID)),
                Arguments.of("code = any(?)", List.of("a ")),
                Arguments.of("code like any(?)", List.of("a%")),
                Arguments.of("tags @> ?", List.of("x")),
                Arguments.of("tags = ?", new String[] {"x", "y"}),
                Arguments.of("cardinality(tags || ?) = 3", List.of("z")),
                Arguments.of("placed < ?", LocalDate.of(2024, 6, 1)),
                Arguments.of("placed + ? < '2024-06-01'", Duration.ofDays(2)),
                Arguments.of("extract(day from placed at time zone ?) = 2", "Asia/Tokyo"),
                Arguments.of("(:id is null or id = :id) and id < 2", null));
    }

    @ParameterizedTest
    @MethodSource("conditionsTrueOnlyForTheFirstRow")
    void takesTheBind(String condition, @Nullable Object bind) {
        SubscriptionEngine engine = engineFor(condition, bind);
        Table orders = catalog.table("orders");

        Outcome outcome = engine.dispatch(Transaction.of(
                "0/1",
                orders.insert(1, "PAID", "a", "2024-01-01 20:00+00", "{x,y}"),
                orders.insert(2, "NEW", "b", "2025-01-01 00:00+00", "{y}")));

        assertThat(outcome.failures()).isEmpty();
        assertThat(outcome.batches().get(0).changes())
                .extracting(change -> change.key().get(0))
                .containsExactly(1L);
    }

    @ParameterizedTest
    @CsvSource({
        "id = ?, one, INVALID_VALUE",
        "status = ?, LOST, INVALID_VALUE",
        "placed > ?, now, NEEDS_REREAD",
        "placed at time zone ? is null, EST5EDT7, NEEDS_REREAD"
    })
    void refusesTheBindAtRegistration(String condition, String bind, String code) {
        assertThatThrownBy(() -> engineFor(condition, bind)).hasMessageStartingWith(code);
    }

    @Test
    void textThatIsNotReproducedIsTracedToItsBindOrColumn() {
        assertThatThrownBy(() -> engineFor("placed > ?", "now")).hasMessageStartingWith("NEEDS_REREAD: bind 1: ");
        assertThatThrownBy(() -> catalog.table("orders").insert(1, null, null, "now", null))
                .hasMessageStartingWith("NEEDS_REREAD: column placed of public.orders: ");
    }

    private SubscriptionEngine engineFor(String condition, @Nullable Object bind) {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("binds", Query.of("select id from orders where " + condition, new Object[] {bind}));
        return engine;
    }

    @Test
    void textThatTheDatabaseCannotHoldIsRefused() {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        for (String text : List.of("a\0", "\ud800", "\udc00b")) {
            assertThatThrownBy(() -> engine.describe(Query.of("select id from orders where code = ?", text)))
                    .hasMessageStartingWith("INVALID_VALUE: bind 1: text cannot hold");
            assertThatThrownBy(() -> engine.describe(Query.of("select id from orders where tags = ?", List.of(text))))
                    .hasMessageStartingWith("INVALID_VALUE: bind 1: text cannot hold");
        }
        assertThat(engine.describe(Query.of("select id from orders where code = ?", "😀"))
                        .tier())
                .isEqualTo(Tier.MATCH);
    }

    @Test
    void questionMarkThatMayBeAnOperatorGetsAHint() {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);

        assertThatThrownBy(() -> engine.describe(Query.of("select id from orders where to_jsonb(tags) ? 'a'")))
                .hasMessageEndingWith("takes 1 bind, but was given 0. Write ?? for an operator's question mark");
    }
}

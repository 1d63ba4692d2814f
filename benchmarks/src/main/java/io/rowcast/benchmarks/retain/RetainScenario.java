package io.rowcast.benchmarks.retain;

import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What is subscribed to, and how the tables change under it. */
enum RetainScenario {
    TOP,
    QUEUE,
    JOIN,
    NARROW,
    LEADERBOARD,
    OVERLAPPING,
    TENANTS;

    private static final String LARGEST =
            "select id, customer_id, amount from orders%s order by amount desc, id limit 10";
    private static final String JOINED = " from orders o join customers c on c.id = o.customer_id";
    private static final String PAIRS = "select o.id, o.amount, c.name" + JOINED;

    List<String> queries() {
        return switch (this) {
            case TOP -> List.of(LARGEST.formatted(""));
            case QUEUE -> List.of("select id, customer_id, due from orders order by due, id limit 10");
            case JOIN -> List.of(PAIRS);
            case NARROW -> List.of(PAIRS + " where c.town = 0");
            case LEADERBOARD ->
                List.of("select c.id, c.name, count(*), sum(o.amount) as revenue" + JOINED
                        + " group by c.id, c.name order by revenue desc, c.id limit 10");
            // Each takes a half to all of the table, and they come in no order of width.
            case OVERLAPPING -> lists(" where amount < %d", list -> 50_000 + (list * 617 + 300) % 1000 * 50);
            case TENANTS -> lists(" where tenant_id = %d", list -> list);
        };
    }

    /** The index from which PostgreSQL can read the answer in order, if there is one. */
    @Nullable
    String sortIndex() {
        return switch (this) {
            case TOP -> "orders (amount desc, id)";
            case QUEUE -> "orders (due, id)";
            case JOIN, NARROW, LEADERBOARD, OVERLAPPING, TENANTS -> null;
        };
    }

    boolean joins() {
        return this == JOIN || this == NARROW || this == LEADERBOARD;
    }

    boolean hasManyLists() {
        return this == OVERLAPPING || this == TENANTS;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static List<String> lists(String filter, IntUnaryOperator constant) {
        return IntStream.range(0, Shop.TENANTS)
                .mapToObj(list -> LARGEST.formatted(String.format(Locale.ROOT, filter, constant.applyAsInt(list))))
                .toList();
    }
}

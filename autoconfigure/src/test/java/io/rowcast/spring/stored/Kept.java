package io.rowcast.spring.stored;

import static io.rowcast.Tier.FOLD;
import static io.rowcast.Tier.MATCH;
import static io.rowcast.Tier.REREAD;
import static io.rowcast.Tier.RETAIN;

import io.rowcast.Caller;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The subscriptions that go on from the store as if nothing had happened: one for each kind of state. */
enum Kept {
    FILTER(
            MATCH,
            LiveQuery.sql(
                    "select id, total from orders where status = ? and total > ? and customer = any (?) and placed > ?",
                    "PAID",
                    new BigDecimal("1.50"),
                    List.of(1, 2),
                    Instant.EPOCH)),
    HIDDEN_KEY(MATCH, "select status, items from orders"),
    FAILING_ROW(MATCH, "select id, 100 / items as share from orders"),
    EDITED(MATCH, "select id, name from customer"),
    ALL_CELLS(MATCH, "select * from cells"),

    TOTALS(FOLD, """
            select count(*), count(total), sum(items), sum(id), sum(total), avg(total), var_samp(total), sum(weight),
                   stddev_pop(weight), sum(score), sum(total) filter (where status = 'PAID') from orders"""),
    GROUPS(FOLD, "select customer, status, count(*), avg(items) from orders group by 1, 2 having count(*) > 0"),
    SHARING_GROUPS(FOLD, GROUPS.query),
    KEYS_THAT_PRINT_APART(FOLD, "select total, count(*) from orders group by total"),
    EXPIRING(
            FOLD,
            LiveQuery.sql("select window_start, count(*) from hop(orders, placed, '1 MINUTE', '2 MINUTES') group by 1")
                    .retention(Duration.ofMinutes(1))),
    CLOSING(
            FOLD,
            LiveQuery.sql("select window_end, sum(total) from tumble(orders, placed, '1 MINUTE') group by 1")
                    .closeAfter(Duration.ofSeconds(5))),
    WINDOWED_EXTREMES(
            FOLD,
            LiveQuery.sql("select window_start, min(items), max(score), count(distinct status)"
                            + " from tumble(orders, placed, '1 MINUTE') group by 1")
                    .retention(Duration.ofHours(1))),
    WINDOWED_ROWS(
            RETAIN,
            LiveQuery.sql("select id, window_start from tumble(orders, placed, '1 MINUTE')")
                    .retention(Duration.ofMinutes(1))),

    JOIN(RETAIN, "select o.id, c.name, o.total from orders o left join customer c on c.id = o.customer"),
    TOP(RETAIN, "select id, items from orders order by items desc, id limit 3"),
    EXTREMES(RETAIN, "select customer, min(items), max(placed), count(distinct status) from orders group by 1"),
    RETAINED_CELLS(RETAIN, "select * from cells order by id limit 5"),
    WITHOUT_KEY(RETAIN, "select * from tag"),
    MANY_ROWS(RETAIN, "select id, body from bulk where id <= 100 order by id desc limit 1"),

    PAST_ITS_QUOTA(REREAD, "select id, length(body) from bulk order by body desc, id limit 2"),
    ANSWER(REREAD, "select customer, string_agg(id::text, ',' order by id) from orders group by 1"),

    OWNER(MATCH, ticketsAs("by_owner")),
    MEMBER(RETAIN, ticketsAs("by_team")),
    UNFOLDED(REREAD, ticketsAs("by_function")),
    APPLICATION(MATCH, LiveQuery.sql("select * from ticket").asApplication());

    final Tier tier;

    final LiveQuery<Row> query;

    Kept(Tier tier, String sql) {
        this(tier, LiveQuery.sql(sql));
    }

    Kept(Tier tier, LiveQuery<Row> query) {
        this.tier = tier;
        this.query = query.withSnapshot();
    }

    private static LiveQuery<Row> ticketsAs(String role) {
        return LiveQuery.sql("select id, title from ticket").as(Caller.of(role).with("app.person", "ann"));
    }
}

package io.rowcast.spring.crash;

import io.rowcast.Row;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;

/** The queries that the victim follows, and the database's own answers to them. */
final class Results {

    static final String ROWS = "select id, region, status, total from orders where status <> 'DONE'";
    static final String TOTALS = "select region, status, count(*), sum(total) from orders group by region, status";
    static final String WINDOWS =
            "select window_start, page, count(*) from tumble(visit, seen, '1 second') group by window_start, page";
    static final String BEST = "select id, total, rank() over (order by total desc, id) from orders"
            + " where status = 'NEW' order by 3 limit 5";

    static final String LEADERS = "select o.id, r.manager, o.total from orders o join region r on r.name = o.region"
            + " where o.status <> 'DONE' order by o.total desc, o.id limit 8";
    static final String EXTREMES =
            "select region, min(total), max(total), count(distinct status) from orders where status <> 'DONE' group by region";
    static final String STOCK = "select id, amount, length(leaflet) from stock where amount > 3";
    static final String STOCK_TOTALS = "select amount % 3, count(*), sum(amount) from stock group by 1";
    static final String TOPIC = "orders";

    /** Plain SQL, by subscription. A visit that came after its window had closed is not in the result. */
    static final Map<String, String> FOLDED = Map.of(
            "rows",
            ROWS,
            "totals",
            TOTALS,
            "windows",
            "select extract(epoch from date_trunc('second', seen))::bigint, page, count(*) from visit"
                    + " where not late group by 1, 2",
            "best",
            BEST,
            "leaders",
            LEADERS,
            "extremes",
            EXTREMES,
            "stock",
            STOCK,
            "stock-totals",
            STOCK_TOTALS);

    private Results() {}

    static void createTables(TestDatabase database) throws IOException {
        database.execute(new ClassPathResource("schema.sql", Results.class).getContentAsString(StandardCharsets.UTF_8));
        FOLDED.keySet().forEach(id -> database.execute("insert into progress values ('" + id + "', 0, null, true)"));
    }

    /** Each row as PostgreSQL prints a record. */
    static List<String> answer(TestDatabase database, String sql) {
        return database.query("select answer::text from (" + sql + ") answer");
    }

    static String record(Stream<?> cells) {
        return cells.map(cell -> cell instanceof BigDecimal number ? number.toPlainString() : String.valueOf(cell))
                .collect(Collectors.joining(",", "(", ")"));
    }

    static String record(@Nullable Row row) {
        if (row == null) {
            return "none";
        }
        return record(IntStream.range(0, row.columns().size())
                .mapToObj(row::get)
                .map(cell -> cell instanceof TemporalAccessor time
                        ? Instant.from(time).getEpochSecond()
                        : cell));
    }
}

package io.rowcast.engine;

import io.rowcast.engine.RetainQuery.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Composes queries that tier RETAIN must serve, from joins, subqueries, groups and orders at any depth. */
final class RetainGenerator {
    /** A number in braces is a bind for the engine, and a literal for the database. */
    private static final Pattern BIND = Pattern.compile("\\{(\\d+)}");

    /** Equal values of these kinds print alike. */
    private enum Kind {
        WHOLE,
        WORD,
        LEVEL,
        PRICE,
        TIME
    }

    private record Value(String sql, Kind kind) {}

    /**
     * What stands in FROM.
     *
     * @param links whole numbers that another table's are likely to equal
     * @param loose columns whose equal values may print differently
     */
    private record Source(String sql, List<Value> values, List<String> links, List<String> loose) {
        Source and(String joined, Source other) {
            return new Source(joined, both(values, other.values), both(links, other.links), both(loose, other.loose));
        }
    }

    /** @param sorts what it can be ordered by, apart from its outputs */
    private record Select(boolean distinct, List<Value> outputs, String rest, List<String> sorts) {
        String sql() {
            return IntStream.range(0, outputs.size())
                    .mapToObj(i -> outputs.get(i).sql() + " as c" + i)
                    .collect(Collectors.joining(", ", distinct ? "select distinct " : "select ", rest));
        }
    }

    private final Random random;
    private final Set<RetainTable> partial;
    private final boolean fragile;
    private final Set<Shape> shapes = EnumSet.noneOf(Shape.class);
    private final List<RetainTable> tables = new ArrayList<>();
    private final Map<String, String> windows = new HashMap<>();
    private int aliases;

    /** @param fragile whether an expression may divide by zero */
    RetainGenerator(Random random, Set<RetainTable> partial, boolean fragile) {
        this.random = random;
        this.partial = partial;
        this.fragile = fragile;
    }

    RetainQuery next() {
        while (true) {
            shapes.clear();
            tables.clear();
            windows.clear();
            aliases = 0;
            RetainQuery query = oneIn(8) ? spellings() : outermost();
            if (tables.size() <= 5 && needsRetainedRows(query)) {
                return query;
            }
        }
    }

    private boolean needsRetainedRows(RetainQuery query) {
        return tables.size() > 1
                || partial.contains(tables.get(0))
                || (query.has(Shape.ROWWISE) && query.has(Shape.KEYLESS))
                || query.has(Shape.TOP)
                || query.has(Shape.DISTINCT)
                // An aggregate of a subquery may go unused.
                || (aliases == 1 && (query.has(Shape.MIN_MAX) || query.has(Shape.DISTINCT_AGGREGATE)));
    }

    private RetainQuery outermost() {
        Select select = select(2);
        if (oneIn(2)) {
            return query(select.sql(), UnaryOperator.identity(), null);
        }
        shapes.add(Shape.ORDERED);
        if (oneIn(3)) {
            shapes.add(Shape.TIES);
            int sorted = Math.min(select.outputs().size(), 1 + random.nextInt(2));
            return query(
                    select.sql() + " order by " + ordinals(sorted, true) + limit(select),
                    row -> row.subList(0, sorted),
                    select.sql());
        }
        return query(
                select.sql() + totalOrder(select) + (oneIn(8) ? "" : limit(select)), UnaryOperator.identity(), null);
    }

    private RetainQuery spellings() {
        Source source = source(0);
        String from = " from " + source.sql() + where(source, 0);
        String loose = pick(source.loose());
        String other = pick(source.links());
        shapes.addAll(List.of(Shape.SPELLINGS, Shape.GROUPS));
        String all = "select " + other + ", " + loose + from;
        return switch (random.nextInt(3)) {
            case 0 ->
                query(
                        with(Shape.DISTINCT, "select distinct " + other + ", " + loose + from),
                        RetainQuery::respelled,
                        all);
            case 1 ->
                query(
                        "select %s, %s(%s)%s group by 1"
                                .formatted(other, with(Shape.MIN_MAX, pick("min", "max")), loose, from),
                        RetainQuery::respelled,
                        all);
            default ->
                query(
                        "select %s, max(%s)%s group by 1".formatted(loose, with(Shape.MIN_MAX, other), from),
                        RetainQuery::respelled,
                        "select %1$s, max(%2$s) over (partition by %1$s)%3$s".formatted(loose, other, from));
        };
    }

    private RetainQuery query(String sql, UnaryOperator<List<@Nullable String>> decided, @Nullable String witness) {
        mark(
                Shape.ROWWISE,
                tables.size() == 1 && Collections.disjoint(shapes, Set.of(Shape.TOP, Shape.GROUPS, Shape.DISTINCT)));
        mark(Shape.THREE_TABLES, tables.size() >= 3);
        mark(Shape.SELF_JOIN, Set.copyOf(tables).size() < tables.size());
        mark(Shape.WINDOW_UNDER_JOIN, tables.size() > 1 && !windows.isEmpty());
        mark(Shape.KEYLESS, tables.contains(RetainTable.TAG));
        mark(Shape.DEFERRED_KEY, tables.contains(RetainTable.SEAT));
        mark(Shape.FRAGILE, sql.contains("divisor"));
        Object[] binds = BIND.matcher(sql)
                .results()
                .map(bind -> Integer.valueOf(bind.group(1)))
                .toArray();
        return new RetainQuery(
                Query.of(BIND.matcher(sql).replaceAll("?"), binds),
                plain(sql),
                decided,
                witness == null ? null : plain(witness),
                EnumSet.copyOf(shapes),
                EnumSet.copyOf(tables));
    }

    private String plain(String sql) {
        String plain = BIND.matcher(sql).replaceAll("$1");
        for (Map.Entry<String, String> window : windows.entrySet()) {
            plain = plain.replace(window.getKey(), window.getValue());
        }
        return plain;
    }

    private Select select(int depth) {
        int before = tables.size();
        Source source = source(depth);
        String from = " from " + source.sql() + where(source, depth);
        List<Value> outputs = expressions(source, 1 + random.nextInt(3));
        if (oneIn(2)) {
            outputs.add(new Value(pick(source.links()), Kind.WHOLE));
            return new Select(
                    false,
                    outputs,
                    from,
                    both(
                            source.loose(),
                            expressions(source, 8).stream().map(Value::sql).toList()));
        }
        if (oneIn(4)) {
            return with(Shape.DISTINCT, new Select(true, outputs, from, List.of()));
        }
        shapes.add(Shape.GROUPS);
        mark(Shape.GROUPS_OF_JOIN, tables.size() > before + 1);
        outputs.remove(0);
        List<String> keys = new ArrayList<>(outputs.isEmpty() ? List.of() : List.of(ordinals(outputs.size(), false)));
        if (oneIn(4)) {
            keys.add(pick(both(source.links(), source.loose())));
        }
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            outputs.add(aggregate(source));
        }
        String having = oneIn(4) ? " having " + comparison(aggregate(source)) : "";
        return new Select(
                false,
                outputs,
                from + (keys.isEmpty() ? "" : " group by " + String.join(", ", keys)) + having,
                List.of("count(*)", "max(" + pick(source.links()) + ")"));
    }

    private Value aggregate(Source source) {
        Value value = expression(source);
        String filter = oneIn(5) ? " filter (where " + condition(source) + ")" : "";
        String link = pick(source.links());
        return switch (random.nextInt(9)) {
            case 0, 1, 2, 3 ->
                with(Shape.MIN_MAX, new Value(pick("min(", "max(") + value.sql() + ")" + filter, value.kind()));
            case 4 ->
                with(
                        Shape.DISTINCT_AGGREGATE,
                        new Value(
                                "count(distinct " + (oneIn(2) ? pick(both(source.loose(), List.of(link))) : value.sql())
                                        + ")" + filter,
                                Kind.WHOLE));
            case 5 -> with(Shape.DISTINCT_AGGREGATE, new Value("sum(distinct " + link + ")" + filter, Kind.WHOLE));
            case 6 -> new Value("count(" + pick("*", value.sql()) + ")" + filter, Kind.WHOLE);
            case 7 -> new Value("round(" + pick("avg(", "var_pop(") + link + ")" + filter + ", 2)", Kind.PRICE);
            default ->
                value.kind() == Kind.PRICE
                        ? new Value("sum(" + value.sql() + ")" + filter, Kind.PRICE)
                        : new Value("sum(" + link + ")" + filter, Kind.WHOLE);
        };
    }

    /** Rows that still tie print alike. */
    private String totalOrder(Select select) {
        String first = select.sorts().isEmpty() || oneIn(3) ? "" : pick(select.sorts()) + direction() + ", ";
        return " order by " + first + ordinals(select.outputs().size(), true);
    }

    private String ordinals(int count, boolean directed) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> i + (directed ? direction() : ""))
                .collect(Collectors.joining(", "));
    }

    private String direction() {
        return pick("", " asc", " desc", " desc") + pick("", "", " nulls first", " nulls last");
    }

    private String limit(Select select) {
        shapes.add(Shape.TOP);
        mark(Shape.TOP_OF_GROUPS, select.rest().contains(" group by "));
        mark(Shape.TOP_OF_JOIN, select.rest().contains(" join "));
        String rows = number(pick(List.of(1, 1, 2, 3, 3, 5, 5, 10, 10, 30, 100, 0)));
        String skipped = number(pick(List.of(1, 1, 2, 4, 70)));
        return switch (random.nextInt(10)) {
            case 0, 1 -> with(Shape.OFFSET, " limit " + rows + " offset " + skipped);
            case 2 -> with(Shape.OFFSET, " offset " + skipped + " rows fetch next " + rows + " rows only");
            case 3 -> with(Shape.OFFSET, " offset " + skipped);
            case 4 -> " fetch first " + rows + " rows only";
            default -> " limit " + rows;
        };
    }

    private Source source(int depth) {
        Source source = input(depth);
        for (int joins = pick(depth == 2 ? List.of(0, 0, 0, 1, 1, 2, 3) : List.of(0, 0, 0, 1)); joins > 0; joins--) {
            source = join(source, depth);
        }
        return source;
    }

    private Source join(Source left, int depth) {
        boolean outer = oneIn(2);
        boolean byKey = oneIn(3);
        Source right =
                byKey ? table(pick(List.of(RetainTable.ITEM, RetainTable.OWNER, RetainTable.SEAT))) : input(depth);
        shapes.add(outer ? Shape.LEFT_JOIN : Shape.INNER_JOIN);
        mark(Shape.COMPUTED_NULLABLE_SIDE, outer && right.sql().contains("coalesce"));
        String on = byKey ? right.links().get(0) + " = " + pick(left.links()) : equality(left, right);
        return left.and(
                left.sql() + (outer ? " left join " : " join ") + right.sql() + " on " + on + residual(left, right),
                right);
    }

    private String equality(Source left, Source right) {
        Value value = expression(right);
        List<Value> alike = left.values().stream()
                .filter(other -> other.kind() == value.kind())
                .toList();
        if (oneIn(3) && !alike.isEmpty()) {
            return pick(alike).sql() + " = " + value.sql() + (oneIn(2) ? " and " + equality(left, right) : "");
        }
        if (oneIn(6) && !left.loose().isEmpty() && !right.loose().isEmpty()) {
            int column = random.nextInt(3);
            return left.loose().get(column) + " = " + right.loose().get(column);
        }
        return pick(left.links()) + pick("", "", "", " + 1") + " = " + pick(right.links());
    }

    private String residual(Source left, Source right) {
        return switch (random.nextInt(8)) {
            case 0 ->
                with(Shape.RESIDUAL, " and " + pick(left.links()) + pick(" < ", " >= ", " <> ") + pick(right.links()));
            case 1 -> with(Shape.RESIDUAL, " and (" + condition(left) + " or " + condition(right) + ")");
            case 2 -> " and " + condition(left);
            case 3 -> " and " + condition(right);
            default -> "";
        };
    }

    private String where(Source source, int depth) {
        List<String> conditions = new ArrayList<>();
        // Only a row that comes into a filter can lack a cell.
        if (oneIn(2) || (!partial.isEmpty() && !oneIn(4))) {
            conditions.add(condition(source));
        }
        while (depth > 0 && oneIn(5)) {
            Source inner = source(depth - 1);
            String filter = oneIn(2) ? "" : " where " + condition(inner);
            String exists = "exists (select 1 from " + inner.sql() + " where ";
            conditions.add(
                    switch (random.nextInt(3)) {
                        case 0 ->
                            with(
                                    Shape.IN,
                                    pick(source.links()) + " in (select " + pick(inner.links()) + " from " + inner.sql()
                                            + filter + ")");
                        case 1 -> with(Shape.EXISTS, exists + equality(source, inner) + residual(source, inner) + ")");
                        default ->
                            with(
                                    Shape.NOT_EXISTS,
                                    "not " + exists + equality(source, inner) + residual(source, inner) + ")");
                    });
        }
        return conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions);
    }

    /** The large table comes once, unless it is joined by its key, so that results stay small. */
    private Source input(int depth) {
        if (depth > 0 && oneIn(4)) {
            return subquery(depth - 1);
        }
        boolean large = !tables.contains(RetainTable.ITEM) && oneIn(2);
        RetainTable table = large ? RetainTable.ITEM : RetainTable.values()[1 + random.nextInt(4)];
        return oneIn(10) ? window(table) : table(table);
    }

    private Source subquery(int depth) {
        Select select = select(depth);
        String alias = "s" + aliases++;
        List<Value> values = IntStream.range(0, select.outputs().size())
                .mapToObj(
                        i -> new Value(alias + ".c" + i, select.outputs().get(i).kind()))
                .toList();
        List<String> links = values.stream()
                .filter(value -> value.kind() == Kind.WHOLE)
                .map(Value::sql)
                .toList();
        return new Source(
                "(" + select.sql() + (oneIn(4) ? totalOrder(select) + limit(select) : "") + ") " + alias,
                values,
                links.isEmpty() ? List.of("length(" + alias + ".c0::text)") : links,
                List.of());
    }

    private Source table(RetainTable table) {
        tables.add(table);
        String alias = "t" + aliases++;
        UnaryOperator<String> own = column -> alias + "." + column;
        List<Value> values = new ArrayList<>();
        Stream.of("id", "ref", "n").forEach(column -> values.add(new Value(own.apply(column), Kind.WHOLE)));
        values.add(new Value(own.apply("word"), Kind.WORD));
        values.add(new Value(own.apply("level"), Kind.LEVEL));
        values.add(new Value(own.apply("price"), Kind.PRICE));
        values.add(new Value(own.apply("at"), Kind.TIME));
        values.addAll(Collections.nCopies(
                partial.contains(table) ? 5 : random.nextInt(2), new Value(own.apply("body"), Kind.WORD)));
        if (fragile && oneIn(2)) {
            values.addAll(Collections.nCopies(3, new Value("12 / " + own.apply("divisor"), Kind.WHOLE)));
        }
        return new Source(
                table + " " + alias,
                values,
                Stream.of("id", "ref", "ref", "n").map(own).toList(),
                Stream.of("loose", "ratio", "span").map(own).toList());
    }

    private Source window(RetainTable table) {
        Source rows = table(table);
        String alias = rows.sql().split(" ")[1];
        int hours = 1 + random.nextInt(2);
        String call = (hours == 1 ? "tumble(%s, at, '1 hour')" : "hop(%s, at, '1 hour', '2 hours')").formatted(table);
        windows.put(
                call,
                ("(select *, date_trunc('hour', at, 'UTC') - back * interval '1 hour' as window_start"
                                + " from %s, generate_series(0, %d) back where at is not null)")
                        .formatted(table, hours - 1));
        return new Source(
                call + " " + alias,
                both(rows.values(), Collections.nCopies(4, new Value(alias + ".window_start", Kind.TIME))),
                rows.links(),
                rows.loose());
    }

    private List<Value> expressions(Source source, int count) {
        return Stream.generate(() -> expression(source)).limit(count).collect(Collectors.toList());
    }

    private Value expression(Source source) {
        Value value = pick(source.values());
        String form = !oneIn(4)
                ? "%s"
                : switch (value.kind()) {
                    case WHOLE ->
                        pick(
                                "coalesce(%s, 3)",
                                "(%s) %% 3",
                                "-(%s)",
                                "coalesce(%s, 0) + " + pick(source.links()).replace("%", "%%"));
                    case WORD -> pick("coalesce(%s, 'a')", "left(%s, 1)", "(%s || 'b')");
                    case LEVEL -> "coalesce(%s, 'mid')";
                    case PRICE -> pick("coalesce(%s, 0.00)", "%s * 2");
                    case TIME -> "date_trunc('hour', %s)";
                };
        return new Value(form.formatted(value.sql()), value.kind());
    }

    private String condition(Source source) {
        String first = comparison(pick(source.values()));
        return oneIn(3) ? "(" + first + pick(" or ", " or ", " and ") + condition(source) + ")" : first;
    }

    private String comparison(Value value) {
        if (oneIn(7)) {
            return value.sql() + pick(" is null", " is not null");
        }
        return value.sql()
                + pick(" < ", " >= ", " > ", " <> ", " = ", " is distinct from ")
                + switch (value.kind()) {
                    case WHOLE -> number(1 + random.nextInt(6));
                    case WORD -> pick("'a'", "'b'", "'x'");
                    case LEVEL -> "'mid'";
                    case PRICE -> pick("25", "60.5");
                    case TIME -> pick("'2025-03-30 01:00Z'", "'2025-03-30 02:00Z'");
                };
    }

    private String number(int number) {
        return oneIn(2) ? "{" + number + "}" : "" + number;
    }

    private <T> T with(Shape shape, T part) {
        shapes.add(shape);
        return part;
    }

    private void mark(Shape shape, boolean applies) {
        if (applies) {
            shapes.add(shape);
        }
    }

    private boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}

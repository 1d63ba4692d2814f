package io.rowcast.spring.internal.jpa;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.definition.WindowMarker;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Turns each {@link WindowMarker} in Hibernate's SQL into {@code alias.window_start} or {@code alias.window_end}, and the
 * table of that alias into a TUMBLE or HOP. Placeholders keep their order.
 */
final class WindowedSql {

    private static final Set<String> BEFORE_TABLE = Set.of("from", "join", ",", "(");

    private final QueryText text;

    private WindowedSql(String sql) {
        this.text = QueryText.sql(sql);
    }

    static String of(String sql) {
        return sql.contains(WindowMarker.PREFIX) ? new WindowedSql(sql).rewritten() : sql;
    }

    static RowcastException invalid(String detail) {
        return new RowcastException("INVALID_QUERY", detail, null);
    }

    private String rewritten() {
        Set<Call> calls = new LinkedHashSet<>();
        for (int i = 0; i < text.size(); i++) {
            Optional<WindowMarker> marker = WindowMarker.ofSqlName(text.token(i));
            if (marker.isPresent() && text.is(i + 1, "(")) {
                calls.add(replaceBound(i, marker.get()));
            }
        }
        if (calls.size() > 1) {
            List<String> found = calls.stream().map(Call::described).toList();
            throw invalid("a query can have one window, but this one has " + String.join(" and ", found)
                    + ". Subscribe to each in a query of its own");
        }
        calls.forEach(this::replaceTable);
        return text.replaced();
    }

    /** Expects {@code nullif ( alias . column , marker ( arguments ) )}. */
    private Call replaceBound(int name, WindowMarker marker) {
        int open = text.opening(name);
        int close = text.closing(name + 2);
        if (open != name - 5 || !text.is(open - 1, "nullif") || !text.is(open + 2, ".") || !text.is(close + 1, ")")) {
            throw invalid("a window needs an attribute that is mapped to one column, and not an expression, a formula"
                    + " or a transformed column");
        }
        String alias = text.token(open + 1);
        text.replace(open - 1, close + 1, alias + "." + marker.column());
        return new Call(
                marker.hops() ? "HOP" : "TUMBLE", alias, text.token(open + 3), text.between(name + 2, close - 1));
    }

    /** Hibernate gives each table of a statement an alias of its own, but may write a subquery more than once. */
    private void replaceTable(Call call) {
        boolean found = false;
        for (int i = 1; i < text.size(); i++) {
            int first = text.is(i, call.alias()) && !text.is(i + 1, ".") ? tableBefore(i) : -1;
            if (first < 0) {
                continue;
            }
            found = true;
            // A derived table's columns are named after its alias, where the window could not see them.
            boolean renames = text.is(i + 1, "(");
            int last = renames ? text.closing(i + 2) : i;
            String input = renames ? "(select * from " + text.between(first, last) + ")" : text.between(first, i - 1);
            text.replace(first, last, call.over(input) + " " + call.alias());
        }
        if (!found) {
            throw invalid("a window needs the rows of a table or a subquery, and not of a lateral join or a function: "
                    + call.described());
        }
    }

    /** Where the name or the subquery starts that an alias follows; -1 if it follows something else. */
    private int tableBefore(int alias) {
        int first = text.is(alias - 1, ")") ? text.opening(alias - 2) : alias - 1;
        while (text.is(first - 1, ".")) {
            first -= 2;
        }
        return BEFORE_TABLE.contains(text.token(first - 1).toLowerCase(Locale.ROOT)) ? first : -1;
    }

    private record Call(String function, String alias, String column, String arguments) {

        String over(String input) {
            return function + "(" + input + "," + column + "," + arguments + ")";
        }

        String described() {
            return over(alias);
        }
    }
}

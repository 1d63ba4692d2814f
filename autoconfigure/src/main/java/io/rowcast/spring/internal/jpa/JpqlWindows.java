package io.rowcast.spring.internal.jpa;

import io.rowcast.spring.internal.definition.WindowMarker;
import java.util.Optional;

/** Turns JPQL's {@code tumble_start(o.placedAt, '1 HOUR')} and its like into a {@link WindowMarker}. */
final class JpqlWindows {

    private JpqlWindows() {}

    static String mark(String jpql) {
        QueryText text = QueryText.jpql(jpql);
        for (int i = 0; i < text.size(); i++) {
            Optional<WindowMarker> marker = WindowMarker.ofJpqlName(text.token(i));
            if (marker.isPresent() && text.is(i + 1, "(") && !text.is(i - 1, ".")) {
                mark(text, i, marker.get());
            }
        }
        return text.replaced();
    }

    private static void mark(QueryText text, int name, WindowMarker marker) {
        int close = text.closing(name + 2);
        int comma = close;
        while (text.isString(comma - 1) && text.is(comma - 2, ",")) {
            comma -= 2;
        }
        int strings = (close - comma) / 2;
        if (strings < marker.lengths() || strings > marker.lengths() + 1 || !isOneArgument(text, name + 2, comma)) {
            throw WindowedSql.invalid(marker.jpqlName() + " takes an attribute, "
                    + (marker.hops() ? "a hop, a size" : "a size")
                    + " and optionally a zone, all but the first as text in single quotes: " + marker.jpqlName()
                    + "(o.placedAt, " + (marker.hops() ? "'1 MINUTE', " : "") + "'5 MINUTES', 'Europe/Oslo')");
        }
        text.replace(name, name, "nullif");
        text.replace(comma, comma, ", function('" + marker.sqlName() + "',");
        text.replace(close, close, "))");
    }

    private static boolean isOneArgument(QueryText text, int first, int end) {
        for (int i = first; i < end; i = (text.is(i, "(") ? text.closing(i + 1) : i) + 1) {
            if (text.is(i, ",")) {
                return false;
            }
        }
        return first < end;
    }
}

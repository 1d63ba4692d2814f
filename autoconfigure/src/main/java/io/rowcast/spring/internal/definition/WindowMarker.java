package io.rowcast.spring.internal.definition;

import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.Expression;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Carries a window's bound through Hibernate, as {@code nullif(time, rowcast_tumble_start('1 HOUR'))}. Hibernate passes
 * on a function that it does not know, and gives a NULLIF the mapping of its first argument, so the bound is read and
 * compared as the attribute is, with nothing registered in the application's persistence unit.
 */
public enum WindowMarker {
    TUMBLE_START,
    TUMBLE_END,
    HOP_START,
    HOP_END;

    public static final String PREFIX = "rowcast_";

    public static Optional<WindowMarker> ofJpqlName(String name) {
        return Arrays.stream(values())
                .filter(marker -> marker.jpqlName().equalsIgnoreCase(name))
                .findFirst();
    }

    public static Optional<WindowMarker> ofSqlName(String name) {
        return name.startsWith(PREFIX) ? ofJpqlName(name.substring(PREFIX.length())) : Optional.empty();
    }

    public String jpqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String sqlName() {
        return PREFIX + jpqlName();
    }

    public boolean hops() {
        return this == HOP_START || this == HOP_END;
    }

    /** How many lengths it takes. A zone may follow them. */
    public int lengths() {
        return hops() ? 2 : 1;
    }

    public String column() {
        return this == TUMBLE_START || this == HOP_START ? "window_start" : "window_end";
    }

    public <T> Expression<T> call(CriteriaBuilder builder, Expression<T> time, List<String> arguments) {
        Expression<?>[] literals = arguments.stream().map(builder::literal).toArray(Expression<?>[]::new);
        return builder.nullif(time, builder.function(sqlName(), Object.class, literals));
    }
}

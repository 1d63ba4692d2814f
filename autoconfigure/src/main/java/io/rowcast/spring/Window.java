package io.rowcast.spring;

import io.rowcast.spring.internal.definition.WindowMarker;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.Expression;
import jakarta.persistence.criteria.Path;
import jakarta.persistence.metamodel.SingularAttribute;
import jakarta.persistence.metamodel.Type;
import java.time.Duration;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * SQL's TUMBLE and HOP for a Criteria query. Immutable.
 *
 * <pre>{@code
 * Window.Bounds<Instant> hour = Window.tumble(Duration.ofHours(1)).over(cb, order.get(Order_.placedAt));
 * query.select(cb.construct(Revenue.class, hour.start(), cb.sum(order.get(Order_.total))))
 *         .groupBy(hour.start());
 * }</pre>
 *
 * A query that uses a window can be subscribed to, but an {@code EntityManager} cannot run it.
 */
public final class Window {

    private static final long MINUTE = 60;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;

    private final WindowMarker start;
    private final WindowMarker end;
    private final List<String> lengths;
    private final @Nullable ZoneId zone;

    private Window(WindowMarker start, WindowMarker end, List<String> lengths, @Nullable ZoneId zone) {
        this.start = start;
        this.end = end;
        this.lengths = lengths;
        this.zone = zone;
    }

    /**
     * Windows that follow one another, counted from 1970-01-01 00:00.
     *
     * @throws IllegalArgumentException unless the size is a positive number of whole seconds
     */
    public static Window tumble(Duration size) {
        return tumble(text("size", size));
    }

    /**
     * Windows of calendar months, or of days.
     *
     * @throws IllegalArgumentException unless the size is positive, and has either days or months and years
     */
    public static Window tumble(Period size) {
        return tumble(text("size", size));
    }

    /**
     * A window of the given size starts at every multiple of the hop. A row counts once in each that holds it.
     *
     * @throws IllegalArgumentException unless both are a positive number of whole seconds
     */
    public static Window hop(Duration hop, Duration size) {
        return hop(text("hop", hop), text("size", size));
    }

    /**
     * As {@link #hop(Duration, Duration)}, in calendar months or in days.
     *
     * @throws IllegalArgumentException unless both are positive, and both have either days or months and years
     */
    public static Window hop(Period hop, Period size) {
        Window window = hop(text("hop", hop), text("size", size));
        if ((hop.toTotalMonths() == 0) != (size.toTotalMonths() == 0)) {
            throw new IllegalArgumentException("A window's hop and size must both be in days, or both in months and"
                    + " years, but are " + hop + " and " + size);
        }
        return window;
    }

    /**
     * Aligns the windows of instants on this zone's clock instead of UTC. For a local date or time, it says when a
     * window ends, which {@code retention} and {@code closeAfter} need to know.
     *
     * @param zone UTC or a region, such as {@code Europe/Oslo}. A query with another offset is refused
     */
    public Window inZone(ZoneId zone) {
        return new Window(start, end, lengths, Objects.requireNonNull(zone, "zone"));
    }

    /**
     * The bounds of the windows that hold an attribute's value. A query can have one window, over one attribute.
     *
     * @param time an attribute that is mapped to a timestamp or date column
     * @throws IllegalArgumentException if it is an association, or is embedded in several columns
     */
    public <T> Bounds<T> over(CriteriaBuilder builder, Path<T> time) {
        if (time.getModel() instanceof SingularAttribute<?, ?> attribute
                && attribute.getType().getPersistenceType() != Type.PersistenceType.BASIC) {
            throw new IllegalArgumentException(
                    "A window needs an attribute that is mapped to one column, unlike '" + attribute.getName() + "'");
        }
        List<String> arguments = new ArrayList<>(lengths);
        if (zone != null) {
            arguments.add(zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId());
        }
        return new Bounds<>(start.call(builder, time, arguments), end.call(builder, time, arguments));
    }

    private static Window tumble(String size) {
        return new Window(WindowMarker.TUMBLE_START, WindowMarker.TUMBLE_END, List.of(size), null);
    }

    private static Window hop(String hop, String size) {
        return new Window(WindowMarker.HOP_START, WindowMarker.HOP_END, List.of(hop, size), null);
    }

    private static String text(String role, Duration length) {
        long seconds = Objects.requireNonNull(length, role).toSeconds();
        if (seconds <= 0 || length.toNanosPart() != 0) {
            throw new IllegalArgumentException(
                    "A window's " + role + " must be a positive number of whole seconds, but is " + length);
        }
        if (seconds % DAY == 0) {
            return text(seconds / DAY, "DAY");
        }
        if (seconds % HOUR == 0) {
            return text(seconds / HOUR, "HOUR");
        }
        return seconds % MINUTE == 0 ? text(seconds / MINUTE, "MINUTE") : text(seconds, "SECOND");
    }

    private static String text(String role, Period length) {
        if (Objects.requireNonNull(length, role).isZero() || length.isNegative()) {
            throw new IllegalArgumentException("A window's " + role + " must be positive, but is " + length);
        }
        long months = length.toTotalMonths();
        long days = length.get(ChronoUnit.DAYS);
        if (months != 0 && days != 0) {
            throw new IllegalArgumentException(
                    "A window's " + role + " must have either days or months and years, but is " + length);
        }
        return months == 0 ? text(days, "DAY") : text(months, "MONTH");
    }

    private static String text(long count, String unit) {
        return count + " " + unit + (count == 1 ? "" : "S");
    }

    /**
     * A window's bounds, for a query's select list, filter, grouping and order.
     *
     * @param <T> the type of the attribute that the window is over
     */
    public static final class Bounds<T> {

        private final Expression<T> start;
        private final Expression<T> end;

        private Bounds(Expression<T> start, Expression<T> end) {
            this.start = start;
            this.end = end;
        }

        /** The first moment in the window: SQL's {@code window_start}. */
        public Expression<T> start() {
            return start;
        }

        /** The first moment after the window: SQL's {@code window_end}. */
        public Expression<T> end() {
            return end;
        }
    }
}

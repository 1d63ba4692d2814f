package io.rowcast.internal.dialect.h2.read;

import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The windows of {@link Windows#holding} in H2's SQL. All is worked out in whole seconds from 1970, and a bound is the time
 * moved by a number of those, so that it has the time's type whatever that is.
 */
final class H2Windows {

    private static final long DAY = 86_400;

    /** More seconds than any time lies before 1970. With them added, a division rounds down. */
    private static final long BEFORE_ALL = 1L << 56;

    private static final String EPOCH = "timestamp '1970-01-01 00:00:00'";
    private static final String UTC_EPOCH = "timestamp with time zone '1970-01-01 00:00:00+00'";
    private static final String STEP = "rowcast_steps.n";

    private final String time;
    private final @Nullable SqlType type;
    private final Windows windows;
    private final String second;

    /** @param type null if only the database knows it */
    H2Windows(String time, @Nullable SqlType type, Windows windows) {
        this.time = time;
        this.type = type;
        this.windows = windows;
        this.second = seconds(time);
    }

    ReadRules.InlineWindows inline() {
        Windows.Alignment alignment = windows.alignment(type == null || type.kind() == TypeKind.TIMESTAMPTZ);
        boolean onClock = alignment == Windows.Alignment.WALL_CLOCK;
        String now = alignment == Windows.Alignment.PLAIN ? second : clock(second);
        // For a day after the clock was changed, the row may be in a window that only the former offset would suggest.
        String latest = onClock ? "greatest(%s, %s + %d)".formatted(now, clock(second + " - " + DAY), DAY) : now;
        long hop = windows.hop();
        long steps = windows.overlap() + (onClock ? (windows.inMonths() ? 1 : DAY / hop + 1) : 0);
        long hops = BEFORE_ALL / hop + 1;
        String first =
                "(((%s + %d) / %d - %d - %s) * %d)".formatted(position(latest), hops * hop, hop, hops, STEP, hop);
        String offset = alignment == Windows.Alignment.OWN_OFFSET ? " - (" + now + " - " + second + ")" : "";
        UnaryOperator<String> bound =
                position -> onClock ? firstReading(reading(position)) : reading(position) + offset;
        String start = bound.apply(first);
        String end = bound.apply(first + " + " + windows.size());
        String holds = start + " <= " + second + " and " + second + " < " + end;
        if (onClock && !windows.inMonths()) {
            // A skipped start can move onto another. The later window has all the rows of both.
            holds += " and coalesce(mod(nullif(%s - %s, 0), %d), 1) <> 0".formatted(clock(start), first, hop);
        }
        return new ReadRules.InlineWindows(
                "cross join system_range(0, " + (steps - 1) + ") as rowcast_steps(n)", at(start), at(end), holds);
    }

    private String at(String bound) {
        return "dateadd('second', " + bound + " - " + second + ", date_trunc('second', dateadd('second', 0, " + time
                + ")))";
    }

    /** The hop's units from 1970 to a clock reading. */
    private String position(String reading) {
        return windows.inMonths()
                ? "datediff('month', %1$s, dateadd('second', %2$s, %1$s))".formatted(EPOCH, reading)
                : "(" + reading + ")";
    }

    private String reading(String position) {
        return windows.inMonths()
                ? "datediff('second', %1$s, dateadd('month', %2$s, %1$s))".formatted(EPOCH, position)
                : "(" + position + ")";
    }

    /**
     * When the clock first reads this. One that it skips must move forward by the gap, and H2 moves it back. So the clock's
     * distance from the reading is added, which is none for any other.
     */
    private String firstReading(String reading) {
        String text =
                "cast(dateadd('second', %s, %s) as character varying) || ' ' || %s".formatted(reading, EPOCH, zone());
        String instant = seconds("cast(" + text + " as timestamp with time zone)");
        return "(" + instant + " + " + reading + " - " + clock(instant) + ")";
    }

    /** What the zone's clock reads at an instant. DATEDIFF ignores the offset of a value beside a zoneless one. */
    private String clock(String instant) {
        return "datediff('second', %s, dateadd('second', %s, %s) at time zone (%s))"
                .formatted(EPOCH, instant, UTC_EPOCH, zone());
    }

    /** A zoneless time is counted as it is written. */
    private String zone() {
        String name = "'" + Objects.requireNonNull(windows.zone()).getId() + "'";
        return type != null
                ? name
                : "case when " + time + " is of (timestamp with time zone) then " + name + " else 'UTC' end";
    }

    private static String seconds(String moment) {
        return "cast(floor(extract(epoch from " + moment + ")) as bigint)";
    }
}

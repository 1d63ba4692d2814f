package io.rowcast.internal.dialect.h2;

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
    private static final String EPOCH = "timestamp '1970-01-01 00:00:00'";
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
        this.second = "cast(floor(extract(epoch from " + time + ")) as bigint)";
    }

    ReadRules.InlineWindows inline() {
        Windows.Alignment alignment = windows.alignment(type == null || type.kind() == TypeKind.TIMESTAMPTZ);
        boolean onClock = alignment == Windows.Alignment.WALL_CLOCK;
        String own = alignment == Windows.Alignment.PLAIN ? "0" : offset(second);
        // For a day after the clock was changed, the row may be in a window that only the former offset would suggest.
        String latest = position(
                second + " + " + (onClock ? "greatest(" + own + ", " + offset(second + " - " + DAY) + ")" : own));
        long hop = windows.hop();
        long steps = windows.overlap() + (onClock ? (windows.inMonths() ? 1 : DAY / hop + 1) : 0);
        String first = "(%1$s - mod(mod(%1$s, %2$d) + %2$d, %2$d) - %3$s * %2$d)".formatted(latest, hop, STEP);
        UnaryOperator<String> bound =
                position -> onClock ? firstReading(reading(position)) : reading(position) + " - " + own;
        String start = bound.apply(first);
        String end = bound.apply(first + " + " + windows.size());
        String holds = start + " <= " + second + " and " + second + " < " + end;
        if (onClock && !windows.inMonths()) {
            // A skipped start can move onto another. The later window has all the rows of both.
            String moved = "(" + start + " + " + offset(start) + " - " + first + ")";
            holds += " and (" + moved + " = 0 or mod(" + moved + ", " + hop + ") <> 0)";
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

    /** When the clock first reads this. A reading that it skips is moved forward by the gap. */
    private String firstReading(String reading) {
        String before = offset(reading + " - " + DAY);
        String after = offset(reading + " + " + DAY);
        return "(%1$s - case when %4$s <> %2$s and %5$s = %3$s then %3$s else %2$s end)"
                .formatted(reading, before, after, offset(reading + " - " + before), offset(reading + " - " + after));
    }

    /** The zone's offset at an instant; none for a zoneless time. */
    private String offset(String instant) {
        String zoned = "(dateadd('second', %s, timestamp with time zone '1970-01-01 00:00:00+00') at time zone '%s')"
                .formatted(instant, Objects.requireNonNull(windows.zone()).getId());
        // DATEDIFF ignores the offset of a value that it compares with a zoneless one.
        String offset = "(datediff('second', " + EPOCH + ", " + zoned + ") - (" + instant + "))";
        return type != null
                ? offset
                : "case when " + time + " is of (timestamp with time zone) then " + offset + " else 0 end";
    }
}

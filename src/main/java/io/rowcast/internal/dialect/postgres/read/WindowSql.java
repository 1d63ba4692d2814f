package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Windows in PostgreSQL's SQL, which has neither TUMBLE nor HOP. They are those of {@link Windows#holding}.
 *
 * <p>Nothing depends on the session's zone: only hours and seconds are added to an instant, never days or months. Unless
 * it follows a wall clock, the planner merges a TUMBLE into the scan of its table.
 */
final class WindowSql {

    private static final String TIME = "rowcast_time";
    private static final String DAY = "interval '24 hours'";
    private static final long SECONDS_PER_DAY = 86_400;
    private static final DateTimeFormatter LITERAL =
            DateTimeFormatter.ofPattern("''yyyy-MM-dd HH:mm:ss'+00' G''", Locale.US);

    private final Windows windows;

    private WindowSql(Windows windows) {
        this.windows = windows;
    }

    /** The time is written once, so it may have parameters. */
    static String of(String time, @Nullable SqlType type, Windows windows) {
        WindowSql sql = new WindowSql(windows);
        if (type == null) {
            // The sum makes a timestamp of a date, and leaves the other two as they are.
            return "lateral (" + sql.ofEitherType("(" + time + ") + interval '0 seconds'") + ")";
        }
        String timestamp = type.kind() == TypeKind.DATE ? "cast(" + time + " as timestamp)" : time;
        return "lateral (" + sql.query(timestamp, type.kind() == TypeKind.TIMESTAMPTZ) + ")";
    }

    private String query(String time, boolean instants) {
        String finite = "case when pg_catalog.isfinite(" + TIME + ") then " + TIME + " end";
        return switch (windows.alignment(instants)) {
            case PLAIN ->
                instants && windows.inMonths()
                        ? stepsBack(time, floor(inUtc(TIME)), WindowSql::inUtc)
                        : stepsBack(time, floor(TIME), bound -> bound);
            case OWN_OFFSET -> {
                String reading = inZone(finite);
                yield stepsBack(time, TIME + " - (" + reading + " - " + floor(reading) + ")", bound -> bound);
            }
            case WALL_CLOCK -> onWallClock(time, finite);
        };
    }

    /** The window with the latest start, and those before it that have not ended. */
    private String stepsBack(String time, String latest, UnaryOperator<String> toType) {
        boolean several = windows.overlap() > 1;
        String back = several ? " - rowcast_step * " + length(windows.hop()) : "";
        String end = toType.apply(latest + " + (" + length(windows.size()) + back + ")");
        return "select " + toType.apply(latest + back) + " as window_start, " + end + " as window_end from " + row(time)
                + (several ? ", pg_catalog.generate_series(0, " + (windows.overlap() - 1) + ") as rowcast_step" : "")
                + " where pg_catalog.isfinite(" + TIME + ")"
                + (windows.size() % windows.hop() == 0 ? "" : " and " + TIME + " < " + end);
    }

    /** Tries the windows that the row's offset suggests, and those that the offset of a day earlier does. */
    private String onWallClock(String time, String finite) {
        String hop = length(windows.hop());
        String size = length(windows.size());
        String readings = "select " + TIME + ", " + inZone(finite) + " as rowcast_now, " + inZone(finite + " - " + DAY)
                + " + " + DAY + " as rowcast_former from " + row(time) + " offset 0";
        String first = floor("least(rowcast_now, rowcast_former) - " + length(windows.size() - windows.hop()));
        String starts = "pg_catalog.generate_series(" + first + ", greatest(rowcast_now, rowcast_former), " + hop + ")";
        String local =
                "select " + TIME + ", " + starts + " as rowcast_local from (" + readings + ") as rowcast_readings";
        String tried = "select " + TIME + ", " + firstReading("rowcast_local") + " as rowcast_start, "
                + firstReading("rowcast_local + " + size) + " as rowcast_end from (" + local
                + ") as rowcast_starts offset 0";
        // A skipped start moves by a day at most, and so may fall on another. In a daily TUMBLE its window is empty.
        boolean startsDiffer = windows.inMonths()
                || windows.hop() > SECONDS_PER_DAY
                || (windows.hop() == SECONDS_PER_DAY && windows.size() == SECONDS_PER_DAY);
        return "select " + (startsDiffer ? "" : "distinct on (rowcast_start) ")
                + "rowcast_start as window_start, rowcast_end as window_end from (" + tried
                + ") as rowcast_tried where rowcast_start <= " + TIME + " and " + TIME + " < rowcast_end"
                + (startsDiffer ? "" : " order by rowcast_start, rowcast_end desc");
    }

    /** Of a repeated reading the server takes the later instant. The offset of a day earlier gives the other. */
    private String firstReading(String reading) {
        String atFormerOffset = inZone(reading + " - " + DAY) + " + " + DAY;
        return "case when " + inZone(atFormerOffset) + " = " + reading + " then " + atFormerOffset + " else "
                + inZone(reading) + " end";
    }

    /**
     * Works on the time's reading in UTC, and adds each bound to a constant of the time's own type. A literal takes that
     * type, and its offset counts only for an instant, so the planner knows which branch applies and drops the other.
     */
    private String ofEitherType(String time) {
        if (!windows.inMonths() && windows.alignment(true) == Windows.Alignment.PLAIN) {
            return query(time, false);
        }
        String zero = "case when false then rowcast_any else '2000-01-01 00:00+00' end";
        String isZoneless = zero + " = '2000-01-01 00:00+01'";
        String zoneless = query("case when " + isZoneless + " then cast(rowcast_any as timestamp) end", false);
        String instants = query("case when not " + isZoneless + " then cast(rowcast_any as timestamptz) end", true);
        return "select " + added(zero, "rowcast_start") + " as window_start, " + added(zero, "rowcast_end")
                + " as window_end from (select " + time + " as rowcast_any) as rowcast_input, lateral ((" + zoneless
                + ") union all select " + inUtc("window_start") + ", " + inUtc("window_end") + " from (" + instants
                + ") as rowcast_instants) as rowcast_bounds (rowcast_start, rowcast_end)";
    }

    private static String added(String zero, String reading) {
        return zero + " + ((cast(" + reading + " as date) - date '2000-01-01') * " + DAY + " + cast(cast(" + reading
                + " as time) as interval))";
    }

    /** The latest multiple of the hop that is not after a time. With months, that must be zoneless. */
    private String floor(String time) {
        if (!windows.inMonths()) {
            // Before 14.12 and 15.7, date_bin errs below its origin. Far above it, the difference overflows.
            return "case when " + time + " < " + multipleFrom(0) + " then " + bin(time, Words.FIRST_DAY) + " else "
                    + bin(time, 0) + " end";
        }
        String month = "pg_catalog.date_trunc('month', " + time + ")";
        if (windows.hop() == 1) {
            return month;
        }
        // The server has no year 0. Adding a multiple of the hop keeps the remainder positive.
        String year = "pg_catalog.date_part('year', " + time + ")";
        String months = "cast((" + year + " + cast(" + year + " < 0 as integer) - 1970) * 12"
                + " + pg_catalog.date_part('month', " + time + ") - 1 as bigint) + " + windows.hop() * 100_000;
        return "(" + month + " - (" + months + ") % " + windows.hop() + " * interval '1 month')";
    }

    private String bin(String time, long originDay) {
        return "pg_catalog.date_bin(" + length(windows.hop()) + ", " + time + ", " + multipleFrom(originDay) + ")";
    }

    /** The first multiple of the hop from a day on, as a literal for either type. */
    private String multipleFrom(long day) {
        long second = (day + Words.EPOCH_DAY) * SECONDS_PER_DAY;
        return LITERAL.format(
                LocalDateTime.ofEpochSecond(second + Math.floorMod(-second, windows.hop()), 0, ZoneOffset.UTC));
    }

    private String length(long amount) {
        return windows.inMonths()
                ? "interval '" + amount + " months'"
                : "interval '" + amount / 3600 + " hours " + amount % 3600 + " seconds'";
    }

    private static String row(String time) {
        return "(select " + time + " as " + TIME + ") as rowcast_row";
    }

    /** Turns an instant into a clock reading, and a reading into an instant. */
    private String inZone(String time) {
        return "pg_catalog.timezone('" + Objects.requireNonNull(windows.zone()).getId() + "', " + time + ")";
    }

    private static String inUtc(String time) {
        return "pg_catalog.timezone(interval '0 seconds', " + time + ")";
    }
}

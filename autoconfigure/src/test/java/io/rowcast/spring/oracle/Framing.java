package io.rowcast.spring.oracle;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One TUMBLE or HOP over the events or ticks, as a call for Rowcast and as plain SQL that owes nothing to Rowcast. */
record Framing(
        String column, Length hop, Length size, @Nullable String zone) {

    static final String INSTANTS = "happened";

    /** Lord Howe's clocks change by half an hour, Troll's by two and Havana's at midnight. Apia once skipped a day. */
    static final List<String> ZONES = List.of(
            "Europe/Berlin",
            "Europe/Berlin",
            "Australia/Lord_Howe",
            "Antarctica/Troll",
            "America/Havana",
            "Pacific/Apia",
            "Asia/Kathmandu");

    static final List<ChronoUnit> UNITS = List.of(
            ChronoUnit.SECONDS,
            ChronoUnit.MINUTES,
            ChronoUnit.HOURS,
            ChronoUnit.DAYS,
            ChronoUnit.MONTHS,
            ChronoUnit.YEARS);

    /** Of any column and unit. */
    static Framing any(Dice dice) {
        return of(dice, dice.pick(INSTANTS, INSTANTS, "noted", "booked"), dice.pick(UNITS), dice.oneIn(2));
    }

    /** The size is the hop, or shorter, or a multiple of it, or none of these. */
    static Framing of(Dice dice, String column, ChronoUnit unit, boolean zoned) {
        int scale = unit == ChronoUnit.MINUTES ? dice.pick(List.of(1, 15, 30, 45)) : 1;
        Length hop = new Length(scale * dice.pick(List.of(1, 1, 2, 3, 7)), unit);
        Length size = dice.oneIn(2) ? hop : new Length(scale * dice.between(1, 5), unit);
        if (unit == ChronoUnit.DAYS && dice.oneIn(4)) {
            size = new Length(36, ChronoUnit.HOURS);
        } else if (unit == ChronoUnit.YEARS && dice.oneIn(4)) {
            size = new Length(18, ChronoUnit.MONTHS);
        }
        return new Framing(column, hop, size, zoned ? dice.pick(ZONES) : null);
    }

    /** In one of its spellings. The input is a name, or a subquery in parentheses. */
    String call(String input, Dice dice) {
        boolean tumble = hop.equals(size) && !dice.oneIn(5);
        return (tumble ? dice.pick("TUMBLE(", "tumble (") : dice.pick("HOP(", "hop("))
                + (input.startsWith("(") ? input : name(input, dice)) + ", " + name(column, dice)
                + (tumble ? "" : ", " + hop.spelled(dice)) + ", " + size.spelled(dice)
                + (zone == null ? "" : ", '" + zone + "'") + ")";
    }

    /** A subquery with the rows of the call. It tries more windows than can hold a row, and keeps those that do. */
    String plain(String input) {
        String time = "(case when isfinite(i.%1$s) then i.%1$s end)".formatted(column);
        return """
                (select i.*, b.* from %s i, lateral (%s) b (window_start, window_end)
                where window_start <= %s and %3$s < window_end)""".formatted(input, candidates(time), time);
    }

    private String candidates(String time) {
        if (!column.equals(INSTANTS)) {
            return grid(time + "::timestamp", "0");
        }
        String wall = "(%s at time zone '%s')".formatted(time, zone == null ? "UTC" : zone);
        if (zone != null && (hop.inMonths() || hop.count() > 3600)) {
            return "select first_instant(s, '%1$s'), max(first_instant(e, '%1$s')) from (%2$s) g (s, e) group by 1"
                    .formatted(zone, grid(wall, "1 day"));
        }
        String offset = "(%s - (%s at time zone 'UTC'))".formatted(wall, time);
        return "select (s - %1$s) at time zone 'UTC', (e - %1$s) at time zone 'UTC' from (%2$s) g (s, e)"
                .formatted(offset, grid(wall, "0"));
    }

    /** Starts and ends on the wall clock, of the windows that come within a margin of a time on it. */
    private String grid(String wall, String margin) {
        String first = "%s - interval '%s' - %s".formatted(wall, margin, size.interval());
        String last = "%s + interval '%s'".formatted(wall, margin);
        if (hop.inMonths()) {
            return """
                    select s, s + %s from generate_series(date_trunc('month', %s), %s, '1 month') s
                    where ((extract(year from s) - 1970) * 12 + extract(month from s) - 1) %% %d = 0""".formatted(size.interval(), first, last, hop.count());
        }
        return "select s, s + %s from generate_series(date_bin(%s, %s, timestamp 'epoch'), %s, %2$s) s"
                .formatted(size.interval(), hop.interval(), first, last);
    }

    private static String name(String name, Dice dice) {
        return dice.pick(name, name, name.toUpperCase(Locale.ROOT), "'" + name + "'", '"' + name + '"');
    }

    record Length(int amount, ChronoUnit unit) {

        boolean inMonths() {
            return unit == ChronoUnit.MONTHS || unit == ChronoUnit.YEARS;
        }

        /** Of months or seconds. */
        long count() {
            return (long) amount
                    * (inMonths()
                            ? unit == ChronoUnit.YEARS ? 12 : 1
                            : unit.getDuration().toSeconds());
        }

        private String interval() {
            return "interval '" + count() + (inMonths() ? " months'" : " seconds'");
        }

        private String spelled(Dice dice) {
            String plural = dice.pick(unit.name(), unit.toString(), unit.name().toLowerCase(Locale.ROOT));
            return "'" + amount + " " + plural.substring(0, plural.length() - dice.between(0, 1)) + "'";
        }
    }
}

package io.rowcast.internal.dialect.sqlite.function;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.dialect.sqlite.value.Numbers;
import io.rowcast.internal.dialect.sqlite.value.SqliteValues;
import io.rowcast.internal.dialect.sqlite.value.Texts;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.syntax.Token;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The date and time functions, in UTC, with the modifiers and formats that need no calendar arithmetic. */
public final class TimeFunctions {

    public static final Set<String> NAMES = Set.of("date", "time", "datetime", "julianday", "unixepoch", "strftime");

    private static final Set<String> PRESENT = Set.of("now", "subsec", "subsecond");
    private static final Pattern SHIFT = Pattern.compile("([+-]?\\d{1,6}) +(second|minute|hour|day)s?");
    private static final Pattern FORMAT = Pattern.compile("([^%]|%[YmdHMSsw%])*+");
    private static final Pattern FIELD = Pattern.compile("%(.)");
    private static final Map<String, Long> UNITS =
            Map.of("second", 1000L, "minute", 60_000L, "hour", 3_600_000L, "day", Moment.DAY);

    private TimeFunctions() {}

    /** Whether it stands for the present where a time is expected. */
    public static boolean isPresent(String text) {
        return PRESENT.contains(Ascii.lower(text));
    }

    public static RowcastException readsClock(String function) {
        return ErrorCode.NEEDS_REREAD.exception(function + " reads the clock, so the result changes without a write");
    }

    /** The literals are all its arguments but the time. */
    public static Routine routine(String name, List<String> literals) {
        int time = name.equals("strftime") ? 1 : 0;
        if (time == 1 && !FORMAT.matcher(literals.get(0)).matches()) {
            throw notReproduced("the format " + Token.excerpt(literals.get(0)));
        }
        List<String> modifiers = literals.stream().skip(time).map(Ascii::lower).toList();
        boolean fromSeconds = modifiers.indexOf("unixepoch") == 0;
        List<UnaryOperator<Moment>> steps = modifiers.isEmpty()
                ? List.of(Moment::withRealDay)
                : modifiers.stream()
                        .skip(fromSeconds ? 1 : 0)
                        .map(TimeFunctions::step)
                        .toList();
        return Functions.routine(name + " " + modifiers, literals.size() + 1, SqliteValues.ANY, x -> {
            Moment moment = read(name, x[time], fromSeconds);
            for (int i = 0; i < steps.size() && moment != null; i++) {
                moment = steps.get(i).apply(moment);
            }
            return moment == null || !moment.isInRange() ? null : shown(name, time == 1 ? (String) x[0] : "", moment);
        });
    }

    private static @Nullable Moment read(String function, Object value, boolean fromSeconds) {
        Object given = value instanceof byte[] bytes ? new String(bytes, StandardCharsets.ISO_8859_1) : value;
        if (Numbers.ifWellFormed(given) instanceof Number number) {
            return Moment.ofJulianMillis(
                    fromSeconds ? number.doubleValue() * 1000 + Moment.EPOCH : number.doubleValue() * Moment.DAY);
        }
        String text = Texts.beforeNul((String) given);
        if (isPresent(text)) {
            throw readsClock(function);
        }
        return fromSeconds ? null : Moment.parse(text);
    }

    private static UnaryOperator<Moment> step(String modifier) {
        Matcher shift = SHIFT.matcher(modifier);
        if (shift.matches()) {
            long millis = Long.parseLong(shift.group(1)) * Objects.requireNonNull(UNITS.get(shift.group(2)));
            return moment -> Moment.at(moment.millis() + millis);
        }
        UnaryOperator<Moment> start = switch (modifier) {
            case "start of day" -> moment -> Moment.startOf(moment.year(), moment.month(), moment.day());
            case "start of month" -> moment -> Moment.startOf(moment.year(), moment.month(), 1);
            case "start of year" -> moment -> Moment.startOf(moment.year(), 1, 1);
            default -> throw notReproduced("the modifier " + Token.excerpt(modifier));
        };
        // The last day is known even at 24:00, which is out of range.
        return moment -> moment.isInRange() || moment.year() == 9999 ? start.apply(moment) : moment;
    }

    private static Object shown(String function, String format, Moment moment) {
        String year = (moment.year() < 0 ? "-" : "") + padded(Math.abs(moment.year()), 4);
        return switch (function) {
            case "date" -> year + formatted("-%m-%d", moment);
            case "time" -> formatted("%H:%M:%S", moment);
            case "datetime" -> year + formatted("-%m-%d %H:%M:%S", moment);
            case "julianday" -> Double.valueOf((double) (moment.millis() + Moment.EPOCH) / Moment.DAY);
            case "unixepoch" -> Long.valueOf(Math.floorDiv(moment.millis(), 1000));
            default -> formatted(format, moment);
        };
    }

    private static String formatted(String format, Moment moment) {
        long seconds = Math.floorDiv(moment.millis(), 1000);
        return FIELD.matcher(format).replaceAll(field -> switch (field.group(1)) {
            case "Y" -> padded(moment.year(), 4);
            case "m" -> padded(moment.month(), 2);
            case "d" -> padded(moment.day(), 2);
            case "H" -> padded(moment.hour(), 2);
            case "M" -> padded(Math.floorMod(seconds, 3600) / 60, 2);
            case "S" -> padded(Math.floorMod(seconds, 60), 2);
            case "s" -> Long.toString(seconds);
            case "w" -> Integer.toString(Math.floorMod(Math.floorDiv(moment.millis(), Moment.DAY) + 4, 7));
            default -> "%";
        });
    }

    private static String padded(int number, int width) {
        return String.format(Locale.ROOT, "%0" + width + "d", number);
    }

    private static RowcastException notReproduced(String what) {
        return ErrorCode.NEEDS_REREAD.exception("the engine does not reproduce " + what + " of a date function");
    }
}

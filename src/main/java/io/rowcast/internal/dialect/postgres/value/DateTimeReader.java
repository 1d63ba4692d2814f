package io.rowcast.internal.dialect.postgres.value;

import static io.rowcast.internal.type.Words.MICROS_PER_DAY;
import static io.rowcast.internal.type.Words.MICROS_PER_SECOND;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads dates, times and timestamps in the year-first forms, whose meaning does not depend on DateStyle. */
final class DateTimeReader {

    private static final String CLOCK =
            "(?<hour>\\d{1,2}):(?<minute>\\d{1,2})(?::(?<second>\\d{1,2})(?<fraction>\\.\\d{1,30})?)?";
    private static final String OFFSET = "(?<sign>[+-])(?<offset>\\d{4}|\\d{1,2}(?::\\d\\d){0,2})";
    private static final Pattern DATE_TIME = Pattern.compile("(?<year>\\d{4,7})-(?<month>\\d{1,2})-(?<day>\\d{1,2})"
            + "(?:(?:\\s++|t)" + CLOCK + "|(?=\\s|$))(?:\\s++(?<era>bc|ad))?"
            + "(?:\\s*+(?:" + OFFSET + "|(?<zone>[a-z][\\w/+-]*+)))?(?:\\s++(?<lateEra>bc|ad))?");
    private static final Pattern TIME = Pattern.compile(CLOCK + "(?:\\s*+(?:" + OFFSET + "|z|utc|gmt))?");
    private static final Pattern KEYWORD = Pattern.compile("now|today|tomorrow|yesterday|epoch|infinity|allballs");
    private static final int MAX_OFFSET_HOURS = 15;

    private DateTimeReader() {}

    /** Reads a date or either kind of timestamp, as a word. */
    static long read(SqlType type, String text, ZoneId sessionZone) {
        String folded = Input.fold(text);
        return switch (folded) {
            case "infinity" -> Words.INFINITY;
            case "-infinity" -> Words.MINUS_INFINITY;
            case "epoch" -> -Words.EPOCH_DAY * (type.kind() == TypeKind.DATE ? 1 : MICROS_PER_DAY);
            default -> readFields(type, folded, sessionZone);
        };
    }

    static long readTime(String text) {
        String folded = Input.fold(text);
        Matcher fields = TIME.matcher(folded);
        if (!fields.matches()) {
            throw refusal(SqlType.TIME, folded);
        }
        if (fields.group("offset") != null) {
            offset(fields); // A time drops its offset, but a wrong one is still an error.
        }
        return timeOfDay(fields);
    }

    private static long readFields(SqlType type, String text, ZoneId sessionZone) {
        Matcher fields = DATE_TIME.matcher(text);
        if (!fields.matches() || (fields.group("era") != null && fields.group("lateEra") != null)) {
            throw refusal(type, text);
        }
        ZoneId zone = sessionZone;
        if (fields.group("offset") != null) {
            zone = offset(fields);
        } else if (fields.group("zone") != null) {
            zone = ZoneNames.named(fields.group("zone")).orElseThrow(() -> refusal(type, text));
        }
        long day = day(fields);
        long time = timeOfDay(fields);
        return switch (type.kind()) {
            case DATE -> Timestamps.checkedDate(day);
            case TIMESTAMP -> Timestamps.checked(Timestamps.at(day, time));
            default -> Timestamps.toInstant(Timestamps.at(day, time), zone);
        };
    }

    private static long day(Matcher fields) {
        boolean bc = "bc".equals(fields.group("era")) || "bc".equals(fields.group("lateEra"));
        return Timestamps.dayOf(number(fields, "year"), bc, number(fields, "month"), number(fields, "day"));
    }

    private static long timeOfDay(Matcher fields) {
        if (number(fields, "second") > 60) {
            throw Timestamps.fieldOutOfRange();
        }
        long micros = number(fields, "second") * MICROS_PER_SECOND;
        if (fields.group("fraction") != null) {
            micros += (long) Math.rint(Double.parseDouble(fields.group("fraction")) * MICROS_PER_SECOND);
        }
        return Timestamps.timeOf(number(fields, "hour"), number(fields, "minute"), micros);
    }

    private static ZoneOffset offset(Matcher fields) {
        String digits = fields.group("offset");
        String[] parts = digits.length() == 4 && !digits.contains(":")
                ? new String[] {digits.substring(0, 2), digits.substring(2)}
                : digits.split(":", -1);
        int seconds = 0;
        for (int i = 0; i < 3; i++) {
            int part = i < parts.length ? Integer.parseInt(parts[i]) : 0;
            if (part > (i == 0 ? MAX_OFFSET_HOURS : 59)) {
                throw new EvaluationException("time zone displacement out of range");
            }
            seconds = seconds * 60 + part;
        }
        return ZoneOffset.ofTotalSeconds(fields.group("sign").equals("-") ? -seconds : seconds);
    }

    private static int number(Matcher fields, String name) {
        String digits = fields.group(name);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static RuntimeException refusal(SqlType type, String text) {
        return Input.hasDigit(text) || KEYWORD.matcher(text).find()
                ? Input.notReproduced(
                        type, "write a fixed value in ISO 8601, with any zone as an offset or a name like Europe/Paris")
                : Input.invalid(type);
    }
}

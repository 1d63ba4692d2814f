package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.TEXT;
import static io.rowcast.internal.type.SqlType.TIMESTAMP;
import static io.rowcast.internal.type.SqlType.TIMESTAMPTZ;

import io.rowcast.internal.dialect.postgres.value.DateTimePrinter;
import io.rowcast.internal.dialect.postgres.value.Timestamps;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code to_char} for timestamps. An instance prints one timestamp. */
final class TimestampPattern {

    /** Every keyword of the database, longest first, so that one which is not reproduced is never taken for text. */
    private static final String KEYWORDS =
            "A\\.D\\.|A\\.M\\.|B\\.C\\.|P\\.M\\.|AD|AM|BC|PM|CC|DAY|DDD|DD|DY|D|FF[1-6]|FX"
                    + "|HH24|HH12|HH|IDDD|ID|IW|IYYY|IYY|IY|I|J|MI|MM|MONTH|MON|MS|OF|Q|RM|SSSSS|SSSS|SS|TZH|TZM|TZ|US|WW|W"
                    + "|Y,YYY|YYYY|YYY|YY|Y";

    private static final Pattern TOKEN = Pattern.compile(
            "(?<prefix>FM|fm|TM|tm)?+(?:(?<keyword>Day|Dy|Month|Mon|" + KEYWORDS + "|"
                    + KEYWORDS.toLowerCase(Locale.ROOT)
                    + ")(?<suffix>TH|th|SP)?|\"(?<quoted>(?:[^\"\\\\]++|\\\\.?)*+)\"?|(?:\\\\(?=\"))?(?<text>.)|$)",
            Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);
    private static final int NAME_WIDTH = 9;

    private final LocalDateTime local;
    private final int offsetSeconds;
    private boolean filled;

    private TimestampPattern(long word, ZoneId clock) {
        this.local = Words.toTimestamp(Timestamps.toLocal(word, clock));
        this.offsetSeconds = (int) (Timestamps.offset(word, clock) / Words.MICROS_PER_SECOND);
    }

    static void addTo(FunctionTable table, ZoneId sessionZone) {
        for (SqlType type : List.of(TIMESTAMP, TIMESTAMPTZ)) {
            ZoneId clock = TemporalFunctions.clock(type, sessionZone);
            table.values("to_char", List.of(type, TEXT), TEXT, both -> {
                long word = Words.of(type, both[0]);
                String pattern = (String) both[1];
                return Words.isInfinite(word) || pattern.isEmpty()
                        ? null
                        : new TimestampPattern(word, clock).print(pattern);
            });
            table.restrict(
                    "to_char",
                    List.of(type, TEXT),
                    1,
                    pattern -> new TimestampPattern(0, clock).print((String) pattern));
        }
        for (SqlType type : List.of(
                SqlType.INTERVAL, SqlType.INTEGER, SqlType.BIGINT, SqlType.NUMERIC, SqlType.REAL, SqlType.DOUBLE)) {
            table.notReproduced("to_char", List.of(type, TEXT), TEXT);
        }
    }

    private String print(String pattern) {
        StringBuilder out = new StringBuilder();
        Matcher token = TOKEN.matcher(pattern);
        while (token.find()) {
            String prefix = token.group("prefix");
            if (token.group("keyword") != null) {
                if ("TM".equalsIgnoreCase(prefix) || token.group("suffix") != null) {
                    throw FunctionTable.notReproducedFor("the TM, TH and SP modifiers of to_char");
                }
                filled = prefix == null;
                out.append(keyword(token.group("keyword")));
            } else if (token.group("quoted") != null) {
                out.append(ESCAPE.matcher(token.group("quoted")).replaceAll("$1"));
            } else if (token.group("text") != null) {
                out.append(token.group("text"));
            }
        }
        return out.toString();
    }

    private String keyword(String written) {
        String keyword = written.toUpperCase(Locale.ROOT);
        return switch (keyword) {
            case "AD", "BC" -> cased(written, local.getYear() > 0 ? "AD" : "BC");
            case "AM", "PM" -> cased(written, local.getHour() < 12 ? "AM" : "PM");
            case "MONTH" -> name(written, local.getMonth().name());
            case "MON" -> cased(written, local.getMonth().name().substring(0, 3));
            case "DAY" -> name(written, local.getDayOfWeek().name());
            case "DY" -> cased(written, local.getDayOfWeek().name().substring(0, 3));
            case "YYYY", "YYY", "YY", "Y" -> year(local.getYear(), keyword.length());
            case "IYYY", "IYY", "IY", "I" -> year(local.get(IsoFields.WEEK_BASED_YEAR), keyword.length());
            case "Q" -> number(local.get(IsoFields.QUARTER_OF_YEAR), 1);
            case "MM" -> number(local.getMonthValue(), 2);
            case "WW" -> number((local.getDayOfYear() + 6) / 7, 2);
            case "IW" -> number(local.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2);
            case "W" -> number((local.getDayOfMonth() + 6) / 7, 1);
            case "DDD" -> number(local.getDayOfYear(), 3);
            case "DD" -> number(local.getDayOfMonth(), 2);
            case "D" -> number(local.getDayOfWeek().getValue() % 7 + 1, 1);
            case "ID" -> number(local.getDayOfWeek().getValue(), 1);
            case "HH24" -> number(local.getHour(), 2);
            case "HH12", "HH" -> number((local.getHour() + 11) % 12 + 1, 2);
            case "MI" -> number(local.getMinute(), 2);
            case "SS" -> number(local.toLocalTime().getSecond(), 2);
            case "SSSS", "SSSSS" -> number(local.toLocalTime().toSecondOfDay(), 1);
            case "MS" -> fraction(3);
            case "US" -> fraction(6);
            case "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" -> fraction(keyword.charAt(2) - '0');
            default -> offset(written);
        };
    }

    /** Only in upper case: PostgreSQL 14 takes the lower case for other things. */
    private String offset(String written) {
        String sign = offsetSeconds < 0 ? "-" : "+";
        int hours = Math.abs(offsetSeconds) / 3600;
        String minutes = padded(Math.abs(offsetSeconds) / 60 % 60, 2);
        return switch (written) {
            case "TZH" -> sign + padded(hours, 2);
            case "TZM" -> minutes;
            case "OF" -> sign + number(hours, 2) + (offsetSeconds % 3600 == 0 ? "" : ":" + minutes);
            default -> throw FunctionTable.notReproducedFor("the to_char keyword " + written);
        };
    }

    private String year(int isoYear, int digits) {
        int year = Math.abs(TimeExtraction.signedYear(isoYear));
        return number(digits == 4 ? year : year % (int) Math.pow(10, digits), digits);
    }

    private String fraction(int digits) {
        return padded(local.get(ChronoField.NANO_OF_SECOND), 9).substring(0, digits);
    }

    private String number(int value, int width) {
        return padded(value, filled ? width : 1);
    }

    private String name(String written, String name) {
        return cased(written, name) + " ".repeat(filled ? NAME_WIDTH - name.length() : 0);
    }

    /** Gives an upper-case word the case of its keyword. */
    private static String cased(String written, String word) {
        if (Character.isUpperCase(written.charAt(1))) {
            return word;
        }
        int capitals = Character.isUpperCase(written.charAt(0)) ? 1 : 0;
        return word.substring(0, capitals) + word.substring(capitals).toLowerCase(Locale.ROOT);
    }

    private static String padded(int value, int width) {
        return DateTimePrinter.appendPadded(new StringBuilder(), value, width).toString();
    }
}

package io.rowcast.internal.dialect.postgres.value;

import static io.rowcast.internal.type.Words.MICROS_PER_DAY;
import static io.rowcast.internal.type.Words.MICROS_PER_SECOND;

import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual values in just the form in which the server prints them. Every cell of the log and of a read comes this way,
 * and the readers of all that a user may write would take most of a row's time.
 */
final class PrintedValues {

    /** So many digits cannot overflow a long. */
    private static final int MAX_DIGITS = 18;

    private static final int DATE_LENGTH = "2026-01-31".length();
    private static final int TIMESTAMP_LENGTH = "2026-01-31 23:59:59".length();
    private static final int UUID_LENGTH = 36;
    private static final long NONE = -1;

    private PrintedValues() {}

    /** Null for any other text, right or wrong. */
    static @Nullable Object read(SqlType type, String text) {
        return switch (type.kind()) {
            case SMALLINT, INTEGER, BIGINT -> integer(type, text);
            case NUMERIC -> numeric(type, text);
            case BOOLEAN -> text.equals("t") ? Boolean.TRUE : text.equals("f") ? Boolean.FALSE : null;
            case UUID -> uuid(text);
            case DATE -> text.length() == DATE_LENGTH ? date(text) : null;
            case TIMESTAMP, TIMESTAMPTZ -> timestamp(type, text);
            case BYTEA -> bytes(text);
            default -> null;
        };
    }

    private static @Nullable Object integer(SqlType type, String text) {
        boolean negative = text.startsWith("-");
        long value = digits(text, negative ? 1 : 0, text.length());
        return value == NONE ? null : Words.toValue(type, Numerics.checked(type, negative ? -value : value));
    }

    private static @Nullable Object numeric(SqlType type, String text) {
        boolean negative = text.startsWith("-");
        int point = text.indexOf('.');
        long value =
                text.length() > MAX_DIGITS ? NONE : digits(text, negative ? 1 : 0, point < 0 ? text.length() : point);
        long fraction = point < 0 ? 0 : digits(text, point + 1, text.length());
        if (value == NONE || fraction == NONE) {
            return null;
        }
        int scale = point < 0 ? 0 : text.length() - point - 1;
        value = shifted(value, scale) + fraction;
        return JavaNumbers.toNumeric(type, BigDecimal.valueOf(negative ? -value : value, scale));
    }

    private static @Nullable UUID uuid(String text) {
        if (text.length() != UUID_LENGTH) {
            return null;
        }
        long high = 0;
        long low = 0;
        for (int i = 0; i < UUID_LENGTH; i++) {
            char unit = text.charAt(i);
            boolean dash = i == 8 || i == 13 || i == 18 || i == 23;
            if (dash ? unit != '-' : !HexFormat.isHexDigit(unit)) {
                return null;
            }
            if (!dash) {
                high = high << 4 | low >>> 60;
                low = low << 4 | HexFormat.fromHexDigit(unit);
            }
        }
        return new UUID(high, low);
    }

    private static byte @Nullable [] bytes(String text) {
        try {
            return text.startsWith("\\x") ? HexFormat.of().parseHex(text, 2, text.length()) : null;
        } catch (IllegalArgumentException spacedOrWrong) {
            return null;
        }
    }

    private static @Nullable LocalDate date(String text) {
        int year = (int) digits(text, 0, 4);
        int month = field(text, 4, '-', 12);
        int day = field(text, 7, '-', 31);
        return year < 1 || month < 1 || day < 1 || day > Month.of(month).length(Year.isLeap(year))
                ? null
                : LocalDate.of(year, month, day);
    }

    private static @Nullable Object timestamp(SqlType type, String text) {
        LocalDate date = text.length() < TIMESTAMP_LENGTH ? null : date(text);
        int hour = field(text, DATE_LENGTH, ' ', 23);
        int minute = field(text, DATE_LENGTH + 3, ':', 59);
        int second = field(text, DATE_LENGTH + 6, ':', 59);
        if (date == null || (hour | minute | second) < 0) {
            return null;
        }
        long micros = Words.ofDate(date) * MICROS_PER_DAY + ((hour * 60L + minute) * 60 + second) * MICROS_PER_SECOND;
        int end = TIMESTAMP_LENGTH;
        if (text.startsWith(".", end)) {
            do {
                end++;
            } while (digits(text, end, end + 1) != NONE);
            int places = end - TIMESTAMP_LENGTH - 1;
            if (places < 1 || places > 6) {
                return null;
            }
            micros += shifted(digits(text, end - places, end), 6 - places);
        }
        if (type.kind() == TypeKind.TIMESTAMP) {
            return end == text.length() ? Words.toTimestamp(micros) : null;
        }
        boolean west = text.startsWith("-", end);
        int hours = field(text, end, west ? '-' : '+', 15);
        int minutes = text.length() == end + 3 ? 0 : text.length() == end + 6 ? field(text, end + 3, ':', 59) : -1;
        long offset = (hours * 60L + minutes) * Timestamps.MICROS_PER_MINUTE;
        return (hours | minutes) < 0 ? null : Words.toInstant(west ? micros + offset : micros - offset);
    }

    /** The two digits after a mark; negative if the text has anything else there, or they are too high. */
    private static int field(String text, int at, char mark, int highest) {
        long value = digits(text, at + 1, at + 3);
        return value != NONE && value <= highest && text.charAt(at) == mark ? (int) value : -1;
    }

    private static long digits(String text, int from, int to) {
        if (to <= from || to - from > MAX_DIGITS || to > text.length()) {
            return NONE;
        }
        long value = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return NONE;
            }
            value = value * 10 + digit;
        }
        return value;
    }

    private static long shifted(long value, int places) {
        long result = value;
        for (int i = 0; i < places; i++) {
            result *= 10;
        }
        return result;
    }
}

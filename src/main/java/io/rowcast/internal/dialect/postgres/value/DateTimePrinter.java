package io.rowcast.internal.dialect.postgres.value;

import static io.rowcast.internal.type.Words.MICROS_PER_SECOND;

import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.time.LocalDate;
import java.time.ZoneId;

/** Prints dates, times and timestamps as DateStyle ISO does. */
public final class DateTimePrinter {

    private DateTimePrinter() {}

    static String format(TypeKind kind, long word, ZoneId zone) {
        if (Words.isInfinite(word)) {
            return word > 0 ? "infinity" : "-infinity";
        }
        StringBuilder text = new StringBuilder(32);
        if (kind == TypeKind.TIME) {
            return appendClock(text, word).toString();
        }
        long offset = kind == TypeKind.TIMESTAMPTZ ? Timestamps.offset(word, zone) : 0;
        LocalDate date = Words.toDate(kind == TypeKind.DATE ? word : Timestamps.day(word + offset));
        appendPadded(text, date.getYear() > 0 ? date.getYear() : 1 - date.getYear(), 4)
                .append('-');
        appendPadded(text, date.getMonthValue(), 2).append('-');
        appendPadded(text, date.getDayOfMonth(), 2);
        if (kind != TypeKind.DATE) {
            appendClock(text.append(' '), Timestamps.timeOfDay(word + offset));
        }
        if (kind == TypeKind.TIMESTAMPTZ) {
            appendClock(text.append(offset < 0 ? '-' : '+'), offset);
            for (long unit = Timestamps.MICROS_PER_MINUTE;
                    unit <= Timestamps.MICROS_PER_HOUR && offset % unit == 0;
                    unit *= 60) {
                text.setLength(text.length() - ":00".length());
            }
        }
        return text.append(date.getYear() > 0 ? "" : " BC").toString();
    }

    /** Appends hours, minutes, seconds and any fraction, without the sign. */
    static StringBuilder appendClock(StringBuilder text, long micros) {
        long seconds = Math.abs(micros / MICROS_PER_SECOND);
        appendPadded(text, seconds / 3600, 2).append(':');
        appendPadded(text, seconds / 60 % 60, 2).append(':');
        appendPadded(text, seconds % 60, 2);
        if (micros % MICROS_PER_SECOND != 0) {
            appendPadded(text.append('.'), Math.abs(micros % MICROS_PER_SECOND), 6);
            while (text.charAt(text.length() - 1) == '0') {
                text.setLength(text.length() - 1);
            }
        }
        return text;
    }

    /** Appends a number that is not negative, with leading zeros up to the width. */
    public static StringBuilder appendPadded(StringBuilder text, long number, int width) {
        String digits = Long.toString(number);
        return text.append("0".repeat(Math.max(0, width - digits.length()))).append(digits);
    }
}

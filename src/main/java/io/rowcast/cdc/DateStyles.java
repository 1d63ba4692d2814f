package io.rowcast.cdc;

import io.rowcast.internal.error.ErrorCode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts the year first in the dates and timestamps of a session whose {@code DateStyle} is not ISO. */
final class DateStyles {

    static final String OPTION = "DateStyle";

    private static final List<String> MONTHS =
            List.of("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");
    private static final Pattern NUMBERED = Pattern.compile("(\\d\\d)([-/.])(\\d\\d)\\2(\\d{4,7})(.*)");
    private static final Pattern NAMED = Pattern.compile(
            "[A-Z][a-z]{2} (?:([A-Z][a-z]{2}) (\\d\\d)|(\\d\\d) ([A-Z][a-z]{2})) ([\\d:.]++) (\\d{4,7})(.*)");

    /** Null until the option or a timestamp with its month's name has told. */
    private @Nullable Boolean dayFirst;

    DateStyles(ParserSettings settings) {
        String style = settings.option(OPTION);
        if (style != null) {
            String order = style.toUpperCase(Locale.ROOT);
            if (order.contains("DMY") == order.contains("MDY")) {
                throw ErrorCode.INVALID_OPTION.exception(
                        OPTION + " must have either DMY or MDY, but is '" + style + "'");
            }
            dayFirst = order.contains("DMY");
        }
    }

    /** Any text but such a date's is returned as it is. */
    String toIso(Class<?> type, String text) {
        if ((type != LocalDate.class && type != LocalDateTime.class && type != Instant.class)
                || text.length() < 10
                || Character.isDigit(text.charAt(2))) {
            return text;
        }
        Matcher named = NAMED.matcher(text);
        if (named.matches()) {
            boolean first = named.group(3) != null;
            dayFirst = dayFirst == null ? first : dayFirst;
            return named.group(6) + "-" + (MONTHS.indexOf(named.group(first ? 4 : 1)) + 1) + "-"
                    + named.group(first ? 3 : 2) + " " + named.group(5) + named.group(7);
        }
        Matcher numbered = NUMBERED.matcher(text);
        if (!numbered.matches()) {
            return text;
        }
        boolean first = numbered.group(2).equals(".") || isDayFirst();
        return numbered.group(4) + "-" + numbered.group(first ? 3 : 1) + "-" + numbered.group(first ? 1 : 3)
                + numbered.group(5);
    }

    private boolean isDayFirst() {
        if (dayFirst == null) {
            throw ErrorCode.INVALID_VALUE.exception(
                    "a date does not start with its year, so its day and month cannot be"
                            + " told apart. Set the option DateStyle to DMY or MDY, or read the slot with DateStyle ISO");
        }
        return dayFirst;
    }
}

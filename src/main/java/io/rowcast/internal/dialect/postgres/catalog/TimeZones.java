package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.internal.error.ErrorCode;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads PostgreSQL's {@code TimeZone} setting. */
final class TimeZones {

    /** An abbreviation, then hours west of Greenwich: {@code UTC+3} is three hours behind UTC. */
    private static final Pattern POSIX =
            Pattern.compile("(?:<[^>]*>|[A-Za-z]*)([+-]?)(\\d{1,2})(?::(\\d{1,2}))?(?::(\\d{1,2}))?");

    /** Names in the time zone database that Java leaves out. */
    private static final Map<String, String> LEGACY =
            Map.of("EST", "America/Panama", "MST", "America/Phoenix", "HST", "Pacific/Honolulu", "ROC", "Asia/Taipei");

    private TimeZones() {}

    static ZoneId parse(String setting) {
        String region = LEGACY.getOrDefault(setting, setting.replaceFirst("^posix/", ""));
        Matcher posix = POSIX.matcher(setting);
        try {
            if (ZoneId.getAvailableZoneIds().contains(region) || !posix.matches()) {
                return ZoneId.of(region);
            }
            int west = number(posix, 2) * 3600 + number(posix, 3) * 60 + number(posix, 4);
            return ZoneOffset.ofTotalSeconds(posix.group(1).equals("-") ? west : -west);
        } catch (DateTimeException e) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                    "Java has no time zone like the connection's, '" + setting
                            + "'. Set TimeZone to a region such as Europe/Paris, or to a fixed offset",
                    e);
        }
    }

    private static int number(Matcher matcher, int group) {
        String digits = matcher.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}

package io.rowcast.internal.dialect.sqlite.value;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The driver stores a time as milliseconds from 1970, or with {@code date_class=TEXT} as a text. */
@SuppressWarnings("JavaUtilDate") // JDBC's own classes are among those that programs bind.
public final class StoredTimes {

    private static final String FORMAT = "date_string_format";
    private static final List<String> PATTERNS = List.of("yyyy-MM-dd HH:mm:ss.SSS", "yyyy-MM-dd HH:mm:ss");
    private static final LocalDateTime SAMPLE = LocalDateTime.parse("2001-02-03T16:05:06.007");

    private static final Map<Class<?>, Function<ZonedDateTime, Object>> PARTS = Map.of(
            Instant.class, ZonedDateTime::toInstant,
            OffsetDateTime.class, ZonedDateTime::toInstant,
            ZonedDateTime.class, ZonedDateTime::toInstant,
            LocalDateTime.class, ZonedDateTime::toLocalDateTime,
            LocalDate.class, ZonedDateTime::toLocalDate,
            LocalTime.class, ZonedDateTime::toLocalTime);

    private final ZoneId zone;

    /** Null for milliseconds. */
    private final @Nullable DateTimeFormatter format;

    StoredTimes(DatabaseSchema schema) {
        String pattern = schema.settings().get(FORMAT);
        this.zone = schema.timeZone();
        this.format = pattern == null ? null : DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
    }

    /** Asks the driver what it makes of a time, and gives the schema's settings for that. */
    public static Map<String, String> settingsOf(Connection connection) throws SQLException {
        Timestamp sample = Timestamp.valueOf(SAMPLE);
        try (PreparedStatement statement = connection.prepareStatement("select ?")) {
            statement.setTimestamp(1, sample);
            ResultSet row = statement.executeQuery();
            Object stored = row.next() ? row.getObject(1) : null;
            for (String pattern : PATTERNS) {
                if (DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
                        .format(SAMPLE)
                        .equals(stored)) {
                    return Map.of(FORMAT, pattern);
                }
            }
            if (Objects.equals(stored, sample.getTime())) {
                return Map.of();
            }
        }
        throw ErrorCode.UNSUPPORTED_DATABASE.exception("the driver stores times in a way that Rowcast does not know."
                + " Leave out date_precision and date_class, or use date_class=TEXT with one of the formats "
                + PATTERNS);
    }

    Object stored(Object value) {
        try {
            ZonedDateTime time = zoned(value);
            return format == null ? (Object) time.toInstant().toEpochMilli() : format.format(time);
        } catch (ArithmeticException | DateTimeException e) {
            throw new EvaluationException("the time is out of range");
        }
    }

    /**
     * Null unless the class is a time's. A text without an offset is in UTC, as those of SQLite's own functions are.
     *
     * @throws DateTimeException if the text is no time
     */
    @Nullable
    Object read(Object value, Class<?> type) {
        Function<ZonedDateTime, Object> part = PARTS.get(type);
        if (part == null) {
            return null;
        }
        if (!(value instanceof String text)) {
            return value instanceof Long millis
                    ? part.apply(Instant.ofEpochMilli(millis).atZone(zone))
                    : null;
        }
        String iso = text.indexOf(':') == 2
                ? "1970-01-01T" + text
                : text.contains(":") ? text.replace(' ', 'T') : text + "T00:00";
        TemporalAccessor time =
                DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, ZonedDateTime::from, LocalDateTime::from);
        return part.apply(time instanceof LocalDateTime local ? local.atZone(ZoneOffset.UTC) : (ZonedDateTime) time);
    }

    /** Hibernate binds an instant in UTC, and a time without a zone in the JVM's. */
    private ZonedDateTime zoned(Object value) {
        if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return Instant.from((TemporalAccessor) value).atZone(ZoneOffset.UTC);
        }
        if (value instanceof LocalDateTime time) {
            // As Timestamp.valueOf takes a time that the clock shows twice.
            return time.atZone(zone).withLaterOffsetAtOverlap();
        }
        if (value instanceof LocalDate date) {
            return zoned(date.atStartOfDay());
        }
        if (value instanceof LocalTime time) {
            return zoned(time.atDate(LocalDate.EPOCH));
        }
        if (value instanceof Date date) {
            return Instant.ofEpochMilli(date.getTime()).atZone(zone);
        }
        if (value instanceof Calendar calendar) {
            return calendar.toInstant().atZone(calendar.getTimeZone().toZoneId());
        }
        throw new EvaluationException(
                "SQLite has no storage class for a " + value.getClass().getName());
    }
}

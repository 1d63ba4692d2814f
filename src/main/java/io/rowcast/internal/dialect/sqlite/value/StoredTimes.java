package io.rowcast.internal.dialect.sqlite.value;

import io.rowcast.internal.error.EvaluationException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Date;

/** The driver stores a time as milliseconds from 1970, and takes one without a zone to be in the JVM's. */
final class StoredTimes {

    private StoredTimes() {}

    @SuppressWarnings("JavaUtilDate") // JDBC's own classes are among those that programs bind.
    static long millis(Object value, ZoneId zone) {
        try {
            return value instanceof Date date ? date.getTime() : instant(value, zone).toEpochMilli();
        } catch (ArithmeticException | DateTimeException e) {
            throw new EvaluationException("the time is out of range");
        }
    }

    private static Instant instant(Object value, ZoneId zone) {
        if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return Instant.from((java.time.temporal.TemporalAccessor) value);
        }
        if (value instanceof LocalDateTime time) {
            // As Timestamp.valueOf takes a time that the clock shows twice.
            return time.atZone(zone).withLaterOffsetAtOverlap().toInstant();
        }
        if (value instanceof LocalDate date) {
            return instant(date.atStartOfDay(), zone);
        }
        if (value instanceof LocalTime time) {
            return instant(time.atDate(LocalDate.EPOCH), zone);
        }
        throw new EvaluationException("SQLite has no storage class for a " + value.getClass().getName());
    }
}

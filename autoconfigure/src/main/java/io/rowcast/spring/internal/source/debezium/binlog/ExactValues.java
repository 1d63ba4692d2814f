package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.connector.binlog.event.BinlogDateTimeValue;
import io.debezium.connector.binlog.event.BinlogDateValue;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import io.rowcast.engine.RowChange;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Carries dates and times through Debezium as one number, named for its type, and a {@code boolean} as the {@code tinyint} that
 * it is.
 */
public final class ExactValues implements CustomConverter<SchemaBuilder, RelationalColumn> {

    private static final String PREFIX = "rowcast.";
    private static final String DATE = PREFIX + "date";
    private static final String DATETIME = PREFIX + "datetime";
    private static final String TIMESTAMP = PREFIX + "timestamp";
    private static final String TIME = PREFIX + "time";
    private static final Set<String> TEMPORAL = Set.of(DATE, DATETIME, TIMESTAMP, TIME);

    private static final long ZERO_DATE = Long.MIN_VALUE;

    /** Such as 2024-00-10, which the server may hold. */
    private static final long NOT_IN_CALENDAR = Long.MAX_VALUE;

    private static final long MICROS = 1_000_000;

    @Override
    public void configure(Properties properties) {}

    @Override
    public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        String name = PREFIX + column.typeName().toLowerCase(Locale.ROOT);
        if (TEMPORAL.contains(name)) {
            registration.register(SchemaBuilder.int64().name(name).optional(), ExactValues::encode);
        } else if (name.equals(PREFIX + "year")) {
            // The log counts from 1900, which no column holds, and has the year 0 as that.
            registration.register(
                    SchemaBuilder.int32().optional(),
                    value -> value instanceof Year year
                            ? Integer.valueOf(year.getValue() == 1900 ? 0 : year.getValue())
                            : null);
        } else if (name.equals(PREFIX + "boolean") || name.equals(PREFIX + "bool")) {
            registration.register(
                    SchemaBuilder.int32().optional(),
                    value -> value instanceof Number number ? number.intValue() : null);
        }
    }

    static boolean hasEncoded(@Nullable String schemaName) {
        return schemaName != null && schemaName.startsWith(PREFIX);
    }

    /** The value as the engine takes it; missing if the engine has none for it. */
    static Object decode(String schemaName, long number) {
        if (number == NOT_IN_CALENDAR) {
            return RowChange.MISSING;
        }
        if (schemaName.equals(TIME)) {
            return number < 0 || number >= Duration.ofDays(1).toSeconds() * MICROS
                    ? RowChange.MISSING
                    : LocalTime.ofNanoOfDay(number * 1000);
        }
        if (number == ZERO_DATE || (number == 0 && schemaName.equals(TIMESTAMP))) {
            return "0000-00-00";
        }
        Instant instant = Instant.EPOCH.plus(number, ChronoUnit.MICROS);
        return switch (schemaName) {
            case DATE -> LocalDate.ofInstant(instant, ZoneOffset.UTC);
            case DATETIME -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            default -> instant;
        };
    }

    /** It is also given a column's default, in forms of no interest. */
    private static @Nullable Long encode(@Nullable Object value) {
        if (value instanceof LocalDateTime local) {
            return micros(local.toInstant(ZoneOffset.UTC));
        }
        if (value instanceof ZonedDateTime zoned) {
            return micros(zoned.toInstant());
        }
        if (value instanceof LocalDate date) {
            return encode(date.atStartOfDay());
        }
        if (value instanceof Duration time) {
            return time.toNanos() / 1000;
        }
        return value == null ? null : Long.valueOf(isZero(value) ? ZERO_DATE : NOT_IN_CALENDAR);
    }

    private static boolean isZero(Object value) {
        if (value instanceof BinlogDateTimeValue time
                && (time.getHour() | time.getMinute() | time.getSecond() | time.getNanos()) != 0) {
            return false;
        }
        return value instanceof BinlogDateValue date && (date.getYear() | date.getMonth() | date.getDay()) == 0;
    }

    private static long micros(Instant instant) {
        return instant.getEpochSecond() * MICROS + instant.getNano() / 1000;
    }
}

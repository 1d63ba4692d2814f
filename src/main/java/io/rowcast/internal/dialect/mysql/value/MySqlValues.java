package io.rowcast.internal.dialect.mysql.value;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.common.BindTypes;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TextPattern;
import io.rowcast.internal.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.sql.Time;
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
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's text for each type. Bytes are written as {@code 0x01FF} and bits as a number. A {@code timestamp} is in the session's
 * zone, or else in seconds since 1970.
 */
public final class MySqlValues implements ValueRules {

    /** More than the server's longest number has, with the zeros that may fill it. */
    private static final int MAX_NUMBER_LENGTH = 512;

    private static final Pattern SECONDS = Pattern.compile("\\d{1,10}(\\.\\d{1,6})?");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final ZoneId zone;

    public MySqlValues(DatabaseSchema schema) {
        this.zone = schema.timeZone();
    }

    @Override
    public Object parse(SqlType type, String text) {
        return switch (type.kind()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, NUMERIC -> exact(type, decimal(text));
            case REAL, DOUBLE -> floating(type, Doubles.parse(text));
            case DATE -> date(Temporals.dateTime(text));
            case TIME -> Temporals.time(text);
            case TIMESTAMP -> Temporals.dateTime(text);
            case TIMESTAMPTZ -> instant(text);
            case BYTEA -> padded(type, bytes(text));
            case JSON -> JsonText.normalize(text);
            case UUID -> uuid(text);
            default -> text;
        };
    }

    @Override
    public String format(SqlType type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> (Boolean) value ? "1" : "0";
            case NUMERIC -> ((BigDecimal) value).toPlainString();
            case REAL -> Doubles.format(Double.parseDouble(value.toString()));
            case DOUBLE -> Doubles.format((Double) value);
            case DATE -> Temporals.format((LocalDate) value);
            case TIME -> Temporals.format((LocalTime) value, type.precision());
            case TIMESTAMP -> Temporals.format((LocalDateTime) value, type.precision());
            case TIMESTAMPTZ -> Temporals.format(Temporals.local((Instant) value, zone), type.precision());
            case BYTEA -> "0x" + HEX.formatHex((byte[]) value);
            default -> value.toString();
        };
    }

    /** A float is sent as the double that it is. */
    @Override
    public String transmitted(SqlType type, Object value) {
        return value instanceof Float single ? Doubles.format(single) : format(type, value);
    }

    @Override
    public Object convert(SqlType type, Object javaValue) {
        if (javaValue instanceof String text) {
            return parse(type, text);
        }
        Object value = fromObject(type, javaValue);
        if (value != null) {
            return value;
        }
        boolean uuid = javaValue instanceof UUID && type.kind() != TypeKind.BYTEA;
        return parse(type, uuid ? javaValue.toString() : BindTypes.text(javaValue, type));
    }

    /** A decimal has the scale of its value, as a literal does, since the scale of a quotient follows from it. */
    @Override
    public SqlType typeOf(@Nullable Object javaValue) {
        if (javaValue instanceof BigDecimal number) {
            if (number.scale() > MySqlTypes.MAX_SCALE) {
                throw new EvaluationException("a decimal has at most 30 digits after its point");
            }
            return MySqlTypes.decimal(Math.max(0, number.scale()));
        }
        SqlType type = BindTypes.of(javaValue);
        return switch (type.kind()) {
            case BOOLEAN, UNKNOWN, DATE -> type;
            case SMALLINT, INTEGER, BIGINT -> MySqlTypes.BIGINT;
            case NUMERIC -> MySqlTypes.decimal(0);
            case REAL, DOUBLE -> MySqlTypes.DOUBLE;
            case TIME -> MySqlTypes.TIME;
            case TIMESTAMP -> MySqlTypes.DATETIME;
            case TIMESTAMPTZ -> MySqlTypes.TIMESTAMP;
            case BYTEA -> MySqlTypes.VARBINARY;
            case UUID -> SqlType.UUID;
            case ARRAY ->
                throw new EvaluationException("MySQL has no arrays. Write IN with a placeholder for each value");
            default -> throw new EvaluationException("MySQL has no type " + type);
        };
    }

    private @Nullable Object fromObject(SqlType type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT ->
                value.getClass() == type.kind().javaType() ? value : exactOf(type, value);
            case NUMERIC -> exactOf(type, value);
            case REAL, DOUBLE -> value instanceof Number number ? floating(type, written(type, number)) : null;
            case DATE -> {
                Object day = value instanceof Date date ? date.toLocalDate() : value;
                yield day instanceof LocalDate date ? date(Temporals.checked(date.atStartOfDay())) : null;
            }
            case TIME -> {
                Object local = value instanceof Time time ? time.toLocalTime() : value;
                yield local instanceof LocalTime time ? Temporals.checked(time) : null;
            }
            case TIMESTAMP -> {
                Object local = value instanceof Timestamp timestamp ? timestamp.toLocalDateTime() : value;
                yield local instanceof LocalDateTime timestamp ? Temporals.checked(timestamp) : null;
            }
            case TIMESTAMPTZ -> moment(value);
            case BYTEA -> bytesOf(type, value);
            case UUID -> value instanceof UUID ? value : null;
            case PATTERN -> value instanceof TextPattern ? value : null;
            default -> null;
        };
    }

    private static @Nullable Object exactOf(SqlType type, Object value) {
        if (value instanceof Boolean truth) {
            return exact(type, truth ? BigDecimal.ONE : BigDecimal.ZERO);
        }
        if (value instanceof BigDecimal number) {
            return exact(type, number);
        }
        return value instanceof Number ? exact(type, decimal(value.toString())) : null;
    }

    private static BigDecimal decimal(String text) {
        try {
            if (text.length() <= MAX_NUMBER_LENGTH && Doubles.isNumber(text)) {
                return new BigDecimal(text);
            }
        } catch (NumberFormatException exponentTooLarge) {
            throw new EvaluationException("the number is out of range");
        }
        throw new EvaluationException("it is not a number");
    }

    /** Pads to the type's scale, but never rounds to it: a column may have been widened. */
    private static Object exact(SqlType type, BigDecimal number) {
        if (number.scale() > MAX_NUMBER_LENGTH || (long) number.precision() - number.scale() > MySqlTypes.MAX_DIGITS) {
            throw new EvaluationException("the number is out of range for type " + type);
        }
        try {
            return switch (type.kind()) {
                case SMALLINT -> Short.valueOf(number.shortValueExact());
                case INTEGER -> Integer.valueOf(number.intValueExact());
                case BIGINT -> Long.valueOf(number.longValueExact());
                case BOOLEAN -> Boolean.valueOf(number.longValueExact() != 0);
                default ->
                    number.scale() < type.scale() ? number.setScale(type.scale(), RoundingMode.UNNECESSARY) : number;
            };
        } catch (ArithmeticException lossy) {
            throw new EvaluationException("the number does not fit type " + type);
        }
    }

    /** The drivers send a float's digits, which the server reads as a double. */
    private static double written(SqlType type, Number number) {
        return number instanceof Float && type.kind() == TypeKind.DOUBLE
                ? Double.parseDouble(number.toString())
                : number.doubleValue();
    }

    private static Object floating(SqlType type, double value) {
        if (type.kind() == TypeKind.DOUBLE) {
            return Doubles.finite(value);
        }
        return (float) Doubles.finite((float) value);
    }

    private static LocalDate date(LocalDateTime timestamp) {
        if (!timestamp.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new EvaluationException("a date has no time of day");
        }
        return timestamp.toLocalDate();
    }

    private Instant instant(String text) {
        if (!SECONDS.matcher(text).matches()) {
            return Temporals.instant(Temporals.dateTime(text), zone);
        }
        long micros = new BigDecimal(text).movePointRight(6).longValueExact();
        return micros == 0 ? Instant.MIN : Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private static @Nullable Instant moment(Object value) {
        Object moment = value;
        if (value instanceof OffsetDateTime offset) {
            moment = offset.toInstant();
        } else if (value instanceof ZonedDateTime zoned) {
            moment = zoned.toInstant();
        } else if (value instanceof Timestamp || value.getClass() == java.util.Date.class) {
            moment = ((java.util.Date) value).toInstant();
        }
        try {
            return moment instanceof Instant instant
                    ? Temporals.instant(Temporals.checked(Temporals.local(instant, ZoneOffset.UTC)), ZoneOffset.UTC)
                    : null;
        } catch (DateTimeException beyondEveryCalendar) {
            return null;
        }
    }

    public static boolean isUuid(String text) {
        return UUID_TEXT.matcher(text).matches();
    }

    private static UUID uuid(String text) {
        if (!isUuid(text)) {
            throw new EvaluationException("it is not a UUID");
        }
        return UUID.fromString(text);
    }

    private static byte[] bytes(String text) {
        if (!text.startsWith("0x")
                || text.length() % 2 != 0
                || !text.chars().skip(2).allMatch(HexFormat::isHexDigit)) {
            throw new EvaluationException("bytes must be written like 0x01FF");
        }
        return HEX.parseHex(text, 2, text.length());
    }

    private static byte @Nullable [] bytesOf(SqlType type, Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] copy = new byte[buffer.remaining()];
            buffer.duplicate().get(copy);
            return padded(type, copy);
        }
        if (value instanceof UUID id) {
            return ByteBuffer.allocate(16)
                    .putLong(id.getMostSignificantBits())
                    .putLong(id.getLeastSignificantBits())
                    .array();
        }
        return value instanceof byte[] bytes ? padded(type, bytes.clone()) : null;
    }

    /** The log leaves out the zeros that fill a {@code binary}. */
    private static byte[] padded(SqlType type, byte[] bytes) {
        return type.name().equals("binary") && bytes.length < type.precision()
                ? Arrays.copyOf(bytes, type.precision())
                : bytes;
    }
}

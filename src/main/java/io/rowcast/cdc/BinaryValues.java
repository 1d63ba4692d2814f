package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;
import static java.util.Map.entry;

import io.rowcast.Interval;
import io.rowcast.engine.Column;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the binary forms of PostgreSQL's types, which pgoutput sends under its option {@code binary}. */
final class BinaryValues {

    private static final long EPOCH_DAY = 10_957;
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final int MAX_DIMENSIONS = 6;
    private static final int JSONB = 3802;

    /** Lower oids are the same in every database. */
    private static final int FIRST_USERS_OID = 10_000;

    private static final Map<Integer, Class<?>> BUILT_IN = Map.ofEntries(
            entry(16, Boolean.class),
            entry(17, byte[].class),
            entry(20, Long.class),
            entry(21, Short.class),
            entry(23, Integer.class),
            entry(25, String.class),
            entry(114, String.class),
            entry(700, Float.class),
            entry(701, Double.class),
            entry(1042, String.class),
            entry(1043, String.class),
            entry(1082, LocalDate.class),
            entry(1083, LocalTime.class),
            entry(1114, LocalDateTime.class),
            entry(1184, Instant.class),
            entry(1186, Interval.class),
            entry(1700, BigDecimal.class),
            entry(2950, UUID.class),
            entry(JSONB, String.class));

    private static final Set<String> TEXT_TYPES = Set.of("text", "character varying", "character", "json", "jsonb");

    private BinaryValues() {}

    /** @param oid of the type that the stream says the column has */
    static Object read(Column column, int oid, MessageBytes in, int length) {
        int end = in.remaining() - length;
        Object value = column.javaType() == List.class
                ? array(column, in, length)
                : scalar(column, column.javaType(), oid, in, length);
        if (value.equals(StreamTable.UNKNOWN) && in.remaining() > end) {
            in.skip(in.remaining() - end);
        }
        if (in.remaining() != end) {
            throw malformed("its " + length + " bytes are not the binary form of type " + column.type());
        }
        return value;
    }

    /** From microseconds since 2000. */
    static Instant instant(long micros) {
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, 1_000_000) + EPOCH_DAY * 86_400, Math.floorMod(micros, 1_000_000) * 1000L);
    }

    static LocalTime time(long micros) {
        if (micros < 0 || micros > MICROS_PER_DAY) {
            throw malformed("a time is not within a day");
        }
        return micros == MICROS_PER_DAY ? LocalTime.MAX : LocalTime.ofNanoOfDay(micros * 1000);
    }

    private static Object scalar(Column column, Class<?> type, int oid, MessageBytes in, int length) {
        String name = type == String.class ? TypeNames.ofElement(column) : "";
        if (type == String.class
                && !TEXT_TYPES.contains(name)
                && column.labels().isEmpty()) {
            return StreamTable.UNKNOWN;
        }
        if (oid >= 0
                && oid < FIRST_USERS_OID
                && (BUILT_IN.get(oid) != type || (oid == JSONB) != name.equals("jsonb"))) {
            throw malformed("the stream has another type for it than the catalog's " + column.type());
        }
        if (type == String.class) {
            // The text of a jsonb follows a version.
            int version = name.equals("jsonb") ? 1 : 0;
            in.skip(version);
            return in.text(length - version);
        } else if (type == Integer.class) {
            return in.int32();
        } else if (type == Long.class) {
            return in.int64();
        } else if (type == Short.class) {
            return in.int16();
        } else if (type == Boolean.class) {
            return in.int8() != 0;
        } else if (type == BigDecimal.class) {
            return numeric(in);
        } else if (type == Double.class) {
            return Double.longBitsToDouble(in.int64());
        } else if (type == Float.class) {
            return Float.intBitsToFloat(in.int32());
        } else if (type == UUID.class) {
            return new UUID(in.int64(), in.int64());
        }
        return type == byte[].class ? in.bytes(length) : temporal(type, in);
    }

    private static Object temporal(Class<?> type, MessageBytes in) {
        if (type == LocalDate.class) {
            int days = in.int32();
            return switch (days) {
                case Integer.MAX_VALUE -> LocalDate.MAX;
                case Integer.MIN_VALUE -> LocalDate.MIN;
                default -> LocalDate.ofEpochDay(days + EPOCH_DAY);
            };
        }
        long micros = in.int64();
        if (type == LocalTime.class) {
            return time(micros);
        }
        if (type == Interval.class) {
            int days = in.int32();
            return new Interval(in.int32(), days, micros);
        }
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return micros > 0 ? "infinity" : "-infinity";
        }
        return type == Instant.class ? instant(micros) : LocalDateTime.ofInstant(instant(micros), ZoneOffset.UTC);
    }

    /** Its digits are in base 10,000, and the weight is the first one's exponent. */
    private static String numeric(MessageBytes in) {
        int count = Short.toUnsignedInt(in.int16());
        int weight = in.int16();
        int sign = Short.toUnsignedInt(in.int16());
        int scale = in.int16() & 0x3fff;
        StringBuilder text = new StringBuilder(sign == 0x4000 ? "-0" : "0");
        int lowest = -((scale + 3) / 4);
        for (int exponent = Math.max(weight, 0); exponent >= lowest; exponent--) {
            int digit = exponent <= weight && weight - exponent < count ? in.int16() : 0;
            if (digit < 0 || digit > 9999) {
                throw malformed("a numeric has a digit that is none");
            }
            text.append(exponent == -1 ? "." : "").append(Integer.toString(10_000 + digit), 1, 5);
        }
        return switch (sign) {
            case 0, 0x4000 -> text.substring(0, text.length() + 4 * lowest + scale);
            case 0xC000 -> "NaN";
            case 0xD000 -> "Infinity";
            case 0xF000 -> "-Infinity";
            default -> throw malformed("a numeric has a sign that is none");
        };
    }

    private static Object array(Column column, MessageBytes in, int length) {
        int dimensions = in.int32();
        in.int32();
        int oid = in.int32();
        if (dimensions < 0 || dimensions > MAX_DIMENSIONS) {
            throw malformed("an array has " + dimensions + " dimensions");
        }
        int[] sizes = new int[dimensions];
        for (int i = 0; i < dimensions; i++) {
            sizes[i] = in.length();
            if (sizes[i] == 0 || sizes[i] > length) {
                throw malformed("an array's size is not that of its elements");
            }
            if (in.int32() != 1) {
                // Only its text can give the engine another lower bound.
                return StreamTable.UNKNOWN;
            }
        }
        return dimensions == 0 ? List.of() : elements(column, oid, sizes, 0, in);
    }

    private static Object elements(Column column, int oid, int[] sizes, int depth, MessageBytes in) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0; i < sizes[depth]; i++) {
            Object element =
                    depth + 1 < sizes.length ? elements(column, oid, sizes, depth + 1, in) : element(column, oid, in);
            if (StreamTable.UNKNOWN.equals(element)) {
                return StreamTable.UNKNOWN;
            }
            elements.add(element);
        }
        return elements;
    }

    private static @Nullable Object element(Column column, int oid, MessageBytes in) {
        int length = in.int32();
        if (length == -1) {
            return null;
        }
        int end = in.remaining() - length;
        Object value = scalar(column, column.elementJavaType().orElseThrow(), oid, in, length);
        if (!value.equals(StreamTable.UNKNOWN) && in.remaining() != end) {
            throw malformed("an element's " + length + " bytes are not the binary form of its type");
        }
        return value;
    }
}

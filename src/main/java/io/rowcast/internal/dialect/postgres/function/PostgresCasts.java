package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.Words.MICROS_PER_DAY;

import io.rowcast.Interval;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.common.Trimming;
import io.rowcast.internal.dialect.postgres.value.Modifiers;
import io.rowcast.internal.dialect.postgres.value.PostgresValues;
import io.rowcast.internal.dialect.postgres.value.Timestamps;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Sizes;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The casts among the supported types. */
public final class PostgresCasts {

    /** A number converts implicitly to those after it. */
    private static final List<TypeKind> NUMBERS = List.of(
            TypeKind.SMALLINT, TypeKind.INTEGER, TypeKind.BIGINT, TypeKind.NUMERIC, TypeKind.REAL, TypeKind.DOUBLE);

    /** Likewise for these. */
    private static final List<TypeKind> MOMENTS = List.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ);

    private static final int FIRST_VERSION_CASTING_JSON_NULL = 18;
    private static final int FIRST_VERSION_CASTING_BYTES = 18;

    private final ZoneId zone;
    private final int version;
    private final PostgresValues values;

    public PostgresCasts(DatabaseSchema schema, PostgresValues values) {
        this.zone = schema.timeZone();
        this.version = schema.majorVersion();
        this.values = values;
    }

    /**
     * A way from one type to another.
     *
     * @param routine null if the value stays the same and only its type changes
     * @param implicit whether the database applies it unasked
     */
    public record Cast(@Nullable Routine routine, boolean implicit) {}

    /** The cast, which also applies the target's modifiers; empty if there is none or a type is {@code OTHER}. */
    public Optional<Cast> find(SqlType from, SqlType to) {
        if (from.kind() == TypeKind.ARRAY && to.kind() == TypeKind.ARRAY) {
            return find(from.elementType(), to.elementType()).map(element -> eachElement(from, to, element));
        }
        return Optional.ofNullable(betweenKinds(from, to)).map(cast -> withModifiers(from, to, cast));
    }

    private @Nullable Cast betweenKinds(SqlType from, SqlType to) {
        TypeKind source = from.kind();
        TypeKind target = to.kind();
        if (source == target
                && ((source != TypeKind.ENUM && source != TypeKind.OTHER)
                        || from.name().equals(to.name()))) {
            return new Cast(null, true);
        }
        if (isOpaque(from) || isOpaque(to)) {
            return null;
        }
        if (source.isText()) {
            return fromText(from, to);
        }
        if (target.isText()) {
            return boxed(from, to, false, value -> print(from, value));
        }
        if (NUMBERS.contains(source) && NUMBERS.contains(target)) {
            return cast(
                    from, to, NUMBERS.indexOf(source) < NUMBERS.indexOf(target), NumberCasts.body(from, to, values));
        }
        if (MOMENTS.contains(source) && MOMENTS.contains(target)) {
            return cast(from, to, MOMENTS.indexOf(source) < MOMENTS.indexOf(target), moment(source, target));
        }
        if (version >= FIRST_VERSION_CASTING_BYTES && source.isInteger() && target == TypeKind.BYTEA) {
            return boxed(from, to, false, number -> NumberCasts.toBytes(from, (Number) number));
        }
        if (version >= FIRST_VERSION_CASTING_BYTES && source == TypeKind.BYTEA && target.isInteger()) {
            return boxed(from, to, false, bytes -> NumberCasts.fromBytes(to, (byte[]) bytes));
        }
        return oneOff(from, to);
    }

    private @Nullable Cast oneOff(SqlType from, SqlType to) {
        TypeKind target = to.kind();
        return switch (from.kind()) {
            case BOOLEAN -> target == TypeKind.INTEGER ? cast(from, to, false, (Routine.OnWord) word -> word) : null;
            case INTEGER ->
                target == TypeKind.BOOLEAN ? cast(from, to, false, (Routine.OnWord) word -> word == 0 ? 0 : 1) : null;
            case TIME ->
                target == TypeKind.INTERVAL
                        ? boxed(from, to, true, time -> new Interval(0, 0, Words.of(from, time)))
                        : null;
            case INTERVAL, TIMESTAMP, TIMESTAMPTZ ->
                target == TypeKind.TIME ? boxed(from, to, false, value -> timeOfDay(from, value)) : null;
            case JSON -> target == TypeKind.JSONB ? boxed(from, to, false, text -> values.convert(to, text)) : null;
            case JSONB -> fromJsonb(from, to);
            default -> null;
        };
    }

    private static boolean isOpaque(SqlType type) {
        return type.kind() == TypeKind.ARRAY
                ? isOpaque(type.elementType())
                : type.kind() == TypeKind.OTHER || type.kind() == TypeKind.PATTERN;
    }

    private String print(SqlType from, Object value) {
        String text = value instanceof Boolean ? value.toString() : values.format(from, value);
        // Hex and quoting double a text, so nested casts could fill the heap.
        if (!(value instanceof String)) {
            TextFunctions.requireFits(text.length());
        }
        return text;
    }

    private Cast fromText(SqlType from, SqlType to) {
        if (to.kind().isText()) {
            return from.kind() == TypeKind.CHAR
                    ? boxed(from, to, true, text -> Trimming.padding((String) text))
                    : new Cast(null, true);
        }
        return boxed(from, to, false, text -> {
            Object value = values.convert(to, text);
            return value instanceof SqlArray array
                    ? map(array, each -> Modifiers.apply(to.elementType(), each))
                    : value;
        });
    }

    private @Nullable Cast fromJsonb(SqlType from, SqlType to) {
        if (to.kind() == TypeKind.JSON) {
            return new Cast(null, false);
        }
        boolean truth = to.kind() == TypeKind.BOOLEAN;
        if (!truth && !NUMBERS.contains(to.kind())) {
            return null;
        }
        Routine fromNumeric =
                truth ? null : find(SqlType.NUMERIC, to).orElseThrow().routine();
        return boxed(from, to, false, json -> {
            String kind = JsonFunctions.typeOf((String) json);
            if (kind.equals(truth ? "boolean" : "number")) {
                return call(fromNumeric, values.parse(truth ? to : SqlType.NUMERIC, (String) json));
            }
            if (kind.equals("null") && version >= FIRST_VERSION_CASTING_JSON_NULL) {
                return null;
            }
            throw new EvaluationException("cannot cast jsonb " + kind + " to type " + to);
        });
    }

    private Routine.OnWord moment(TypeKind source, TypeKind target) {
        return word -> {
            if (Words.isInfinite(word)) {
                return word;
            }
            long local = switch (source) {
                case DATE -> Timestamps.at(word, 0);
                case TIMESTAMP -> word;
                default -> Timestamps.toLocal(word, zone);
            };
            return switch (target) {
                case DATE -> Timestamps.checkedDate(Timestamps.day(local));
                case TIMESTAMP -> Timestamps.checked(local);
                default -> Timestamps.toInstant(local, zone);
            };
        };
    }

    private @Nullable Object timeOfDay(SqlType from, Object value) {
        long micros = value instanceof Interval ? Intervals.finite(value).microseconds() : Words.of(from, value);
        if (Words.isInfinite(micros)) {
            return null;
        }
        long local = from.kind() == TypeKind.TIMESTAMPTZ ? Timestamps.toLocal(micros, zone) : micros;
        return Words.toValue(SqlType.TIME, Math.floorMod(local, MICROS_PER_DAY));
    }

    private static Cast withModifiers(SqlType from, SqlType to, Cast cast) {
        if (!Modifiers.limit(to)) {
            return cast;
        }
        return boxed(from, to, cast.implicit(), value -> {
            Object converted = call(cast.routine(), value);
            return converted == null ? null : Modifiers.apply(to, converted);
        });
    }

    private static Cast eachElement(SqlType from, SqlType to, Cast element) {
        return element.routine() == null
                ? element
                : boxed(
                        from,
                        to,
                        element.implicit(),
                        array -> map((SqlArray) array, each -> call(element.routine(), each)));
    }

    static SqlArray map(SqlArray array, Conversion conversion) {
        List<@Nullable Object> converted = new ArrayList<>(array.size());
        long growth = 0;
        for (Object element : array) {
            Object result = element instanceof SqlArray inner
                    ? map(inner, conversion)
                    : element == null ? null : conversion.apply(element);
            converted.add(result);
            // Padding can make each element far longer.
            growth += Sizes.of(result) - Sizes.of(element);
            TextFunctions.requireFits(growth);
        }
        return new SqlArray(converted, array.lowerBound());
    }

    static @Nullable Object call(@Nullable Routine cast, Object value) {
        if (cast == null) {
            return value;
        }
        return cast.body() instanceof Routine.OnWord body
                ? Words.toValue(
                        cast.result(), body.apply(Words.of(cast.parameters().get(0), value)))
                : ((Routine.OnValues) cast.body()).apply(new Object[] {value});
    }

    private static Cast boxed(SqlType from, SqlType to, boolean implicit, Conversion conversion) {
        return cast(from, to, implicit, (Routine.OnValues) arguments -> conversion.apply(arguments[0]));
    }

    private static Cast cast(SqlType from, SqlType to, boolean implicit, Routine.Body body) {
        return new Cast(new Routine("cast", List.of(from), to, body), implicit);
    }

    interface Conversion {
        @Nullable
        Object apply(Object value);
    }
}

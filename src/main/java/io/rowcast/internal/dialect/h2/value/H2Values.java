package io.rowcast.internal.dialect.h2.value;

import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.common.BindTypes;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** H2's values. A text that H2 may accept in a form that is not read here gets {@code NEEDS_REREAD}. */
public final class H2Values implements ValueRules {

    /** What a parameter's text starts with if it stands for bytes, or for an array. No bound string has a NUL. */
    public static final String BYTES = "\0\uFFFFb";

    public static final String ARRAY = "\0\uFFFFa";

    private static final Pattern WHOLE = Pattern.compile("[-+]?\\d{1,19}");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,5})?");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern HAS_DIGIT = Pattern.compile("\\d");
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private final ZoneId zone;

    public H2Values(ZoneId zone) {
        this.zone = zone;
    }

    /** A decimal keeps the scale that it is printed with, which for a computed one need not be its type's. */
    @Override
    public Object parse(SqlType type, String text) {
        if (type.kind() == TypeKind.ARRAY) {
            return mapped(ArrayTexts.read(text), element -> parse(type.elementType(), (String) element));
        }
        Object value = read(type, text);
        if (value == null) {
            throw new EvaluationException("invalid text for type " + type);
        }
        return isTemporal(type) ? convert(type, value) : value;
    }

    private @Nullable Object read(SqlType type, String text) {
        return switch (type.kind()) {
            case BOOLEAN ->
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "true", "t", "yes", "y" -> true;
                    case "false", "f", "no", "n" -> false;
                    default -> null;
                };
            case SMALLINT, INTEGER, BIGINT ->
                WHOLE.matcher(text).matches() ? NumberValues.exactly(type, new BigDecimal(text)) : null;
            case REAL, DOUBLE, NUMERIC -> number(type, text);
            case UUID -> UUID_TEXT.matcher(text).matches() ? UUID.fromString(text) : null;
            case ENUM ->
                type.labels().contains(text)
                        ? text
                        : type.labels().stream()
                                .filter(label -> cleaned(label).equals(cleaned(text)))
                                .findFirst()
                                .orElse(null);
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> TimeValues.read(type.kind(), text, zone);
            case BYTEA ->
                text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit)
                        ? HexFormat.of().parseHex(text)
                        : null;
            case ARRAY -> parse(type, text);
            default -> text;
        };
    }

    private static String cleaned(String label) {
        return label.trim().toUpperCase(Locale.ROOT);
    }

    private static @Nullable Object number(SqlType type, String text) {
        boolean finite = !NOT_FINITE.contains(text);
        if (finite ? !DECIMAL.matcher(text).matches() : type.name().equals(SqlType.NUMERIC.name())) {
            return null;
        }
        if (type.kind() == TypeKind.REAL) {
            return Float.parseFloat(text) + 0f;
        }
        if (type.kind() == TypeKind.DOUBLE || !finite) {
            return Double.parseDouble(text) + 0.0;
        }
        return NumberValues.decimal(type, new BigDecimal(text));
    }

    @Override
    public String format(SqlType type, Object value) {
        return print(value);
    }

    /** H2 would read hexadecimal digits as the bytes of their letters, and has no text for an array. */
    @Override
    public String transmitted(SqlType type, Object value) {
        if (value instanceof SqlArray array) {
            return ARRAY + ArrayTexts.print(texts(array, element -> transmitted(type.elementType(), element)));
        }
        return (value instanceof byte[] ? BYTES : "") + print(value);
    }

    public static String print(Object value) {
        if (value instanceof Boolean truth) {
            return truth ? "TRUE" : "FALSE";
        }
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (value instanceof SqlArray array) {
            return ArrayTexts.print(texts(array, H2Values::print));
        }
        if (value instanceof Duration length) {
            return BigDecimal.valueOf(length.getSeconds())
                    .add(BigDecimal.valueOf(length.getNano(), 9))
                    .toPlainString();
        }
        String time = value instanceof String || value instanceof Number ? null : TimeValues.print(value);
        return time == null ? value.toString() : time;
    }

    private static List<@Nullable String> texts(SqlArray array, Function<Object, String> printer) {
        List<@Nullable String> texts = new ArrayList<>();
        array.forEach(element -> texts.add(element == null ? null : printer.apply(element)));
        return texts;
    }

    private static SqlArray mapped(List<? extends @Nullable Object> elements, UnaryOperator<Object> each) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Object element : elements) {
            values.add(element == null ? null : each.apply(element));
        }
        return SqlArray.of(values);
    }

    @Override
    public Object convert(SqlType type, Object given) {
        Object value = given instanceof String text ? ofText(type, text) : ofObject(type, given);
        return value != null ? value : ofText(type, BindTypes.text(given, type));
    }

    private Object ofText(SqlType type, String text) {
        if (type.kind().isText()) {
            return type.kind() == TypeKind.CHAR
                    ? text + " ".repeat(Math.max(0, type.precision() - text.length()))
                    : text;
        }
        Object value = read(type, text);
        if (value == null
                && (type.kind() == TypeKind.ENUM || !HAS_DIGIT.matcher(text).find())) {
            throw new EvaluationException("invalid text for type " + type);
        }
        Object held = value == null ? null : Objects.requireNonNullElse(ofObject(type, value), value);
        if (held == null || (isTemporal(type) && !H2Types.isTooFine(type) && !held.equals(value))) {
            throw ErrorCode.NEEDS_REREAD.exception("the engine cannot read a text in this form as " + type);
        }
        return held;
    }

    private @Nullable Object ofObject(SqlType type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN, UUID, PATTERN -> type.kind().javaType().isInstance(value) ? value : null;
            case SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, NUMERIC ->
                value instanceof Number number ? NumberValues.exactly(type, number) : null;
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> TimeValues.convert(type.kind(), value);
            case BYTEA -> BindTypes.bytes(value);
            case ARRAY ->
                BindTypes.isContainer(value)
                        ? mapped(BindTypes.elements(value, 0), element -> convert(type.elementType(), element))
                        : null;
            case JSON -> value instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : null;
            case OTHER -> print(value);
            default -> null;
        };
    }

    private static boolean isTemporal(SqlType type) {
        return H2Types.isMoment(type) || type.kind() == TypeKind.TIME;
    }

    /** A decimal has the precision and the scale that it would have as a literal. */
    @Override
    public SqlType typeOf(@Nullable Object value) {
        if (value instanceof BigInteger || value instanceof BigDecimal) {
            BigDecimal number = NumberValues.decimal(SqlType.NUMERIC, NumberValues.exact((Number) value));
            return SqlType.NUMERIC.withModifiers(number.precision(), number.scale());
        }
        if (value instanceof Duration || value instanceof OffsetTime) {
            return value instanceof Duration ? H2Types.SECONDS : H2Types.ZONED_TIME;
        }
        SqlType type = BindTypes.of(value);
        return type.kind() == TypeKind.ARRAY ? SqlType.arrayOf(own(type.elementType())) : own(type);
    }

    private static SqlType own(SqlType type) {
        return switch (type.kind()) {
            case NUMERIC -> H2Types.DECFLOAT;
            case TIME -> H2Types.TIME;
            case TIMESTAMP -> H2Types.TIMESTAMP;
            case BYTEA -> H2Types.BINARY;
            case INTERVAL -> throw new EvaluationException("H2 has no type for this interval. Bind a Duration");
            default -> type;
        };
    }
}

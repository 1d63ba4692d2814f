package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.Interval;
import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.common.BindTypes;
import io.rowcast.internal.dialect.common.Trimming;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TextPattern;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's text for each type. A text that the database may accept but whose value is not reproduced here, such as
 * {@code 'today'}, gets a {@link RowcastException} with the code {@code NEEDS_REREAD}.
 */
public final class PostgresValues implements ValueRules {

    private final ZoneId zone;
    private final int version;

    public PostgresValues(DatabaseSchema schema) {
        this.zone = schema.timeZone();
        this.version = schema.majorVersion();
    }

    /** Rounds to the type's modifiers and refuses what exceeds them, as storing the text in a column does. */
    @Override
    public Object parse(SqlType type, String text) {
        if (type.kind() == TypeKind.ARRAY) {
            return ArrayText.parse(type, text, element -> parse(type.elementType(), element));
        }
        Object value = Modifiers.apply(type, read(type, text));
        if (type.kind().isText()
                && ((String) value).length() < Trimming.padding(text).length()) {
            throw new EvaluationException("value too long for type " + type + "(" + type.precision() + ")");
        }
        return value;
    }

    @Override
    public String format(SqlType type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> (Boolean) value ? "t" : "f";
            case REAL -> FloatText.REAL.format((Float) value);
            case DOUBLE -> FloatText.DOUBLE.format((Double) value);
            case NUMERIC -> value instanceof BigDecimal number ? number.toPlainString() : value.toString();
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> DateTimePrinter.format(type.kind(), Words.of(type, value), zone);
            case INTERVAL -> IntervalText.format((Interval) value, version);
            case BYTEA -> "\\x" + HexFormat.of().formatHex((byte[]) value);
            case ARRAY -> ArrayText.format(type, (SqlArray) value, element -> format(type.elementType(), element));
            case SMALLINT,
                    INTEGER,
                    BIGINT,
                    TEXT,
                    VARCHAR,
                    CHAR,
                    UUID,
                    ENUM,
                    JSON,
                    JSONB,
                    OTHER,
                    UNKNOWN,
                    PATTERN,
                    ANY -> value.toString();
        };
    }

    /** Pads to the type's length or scale, but never cuts or rounds to it: a column may have been widened. */
    @Override
    public Object convert(SqlType type, Object javaValue) {
        if (javaValue instanceof String text) {
            return read(type, text);
        }
        Object value;
        try {
            value = fromObject(type, javaValue);
        } catch (ArithmeticException lossy) {
            value = null;
        }
        return value != null ? value : read(type, BindTypes.text(javaValue, type));
    }

    @Override
    public SqlType typeOf(@Nullable Object javaValue) {
        return BindTypes.of(javaValue);
    }

    private Object read(SqlType type, String text) {
        Object usual = PrintedValues.read(type, text);
        return usual != null ? usual : readAny(type, text);
    }

    private Object readAny(SqlType type, String text) {
        return switch (type.kind()) {
            case TEXT, VARCHAR, OTHER, UNKNOWN -> text;
            case CHAR -> Modifiers.pad(text, type.precision());
            case BOOLEAN -> SimpleText.parseBoolean(text);
            case SMALLINT, INTEGER, BIGINT -> NumberText.parseInteger(type, text, version);
            case REAL, DOUBLE -> NumberText.parseFloat(type, text);
            case NUMERIC -> JavaNumbers.toNumeric(type, (Number) NumberText.parseNumeric(text, version));
            case UUID -> SimpleText.parseUuid(text);
            case ENUM -> label(type, text);
            case DATE, TIMESTAMP, TIMESTAMPTZ -> Words.toValue(type, DateTimeReader.read(type, text, zone));
            case TIME -> Words.toValue(type, DateTimeReader.readTime(text));
            case INTERVAL -> IntervalText.parse(text, version);
            case BYTEA -> SimpleText.parseBytes(text);
            case JSON -> {
                JsonScanner.check(text);
                yield text;
            }
            case JSONB -> Jsonb.normalize(text);
            case ARRAY -> ArrayText.parse(type, text, element -> read(type.elementType(), element));
            case PATTERN, ANY -> throw Input.invalid(type);
        };
    }

    private static String label(SqlType type, String text) {
        if (!type.labels().contains(text)) {
            throw new EvaluationException("invalid input value for enum " + type);
        }
        return text;
    }

    private @Nullable Object fromObject(SqlType type, Object value) {
        boolean rightClass = value.getClass() == type.kind().javaType();
        return switch (type.kind()) {
            case BOOLEAN, UUID -> rightClass ? value : null;
            case SMALLINT, INTEGER, BIGINT ->
                rightClass ? value : value instanceof Number number ? JavaNumbers.toInteger(type, number) : null;
            case REAL, DOUBLE ->
                rightClass ? value : value instanceof Number number ? JavaNumbers.toFloat(type, number) : null;
            case NUMERIC -> value instanceof Number number ? JavaNumbers.toNumeric(type, number) : null;
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> JavaTimes.convert(type.kind(), value);
            case BYTEA -> BindTypes.bytes(value);
            case ARRAY -> BindTypes.isContainer(value) ? array(type.elementType(), value, 0) : null;
            case PATTERN -> value instanceof TextPattern ? value : null;
            case ANY -> null;
            case TEXT, VARCHAR, CHAR, ENUM, JSON, JSONB, OTHER, UNKNOWN -> null;
        };
    }

    private SqlArray array(SqlType elementType, Object container, int depth) {
        List<@Nullable Object> elements = BindTypes.elements(container, depth);
        for (int i = 0; i < elements.size(); i++) {
            Object element = elements.get(i);
            if (element != null) {
                boolean nested = BindTypes.isContainer(element);
                elements.set(i, nested ? array(elementType, element, depth + 1) : convert(elementType, element));
            }
        }
        if (!Dimension.isRectangular(elements)) {
            throw new EvaluationException("the inner arrays of an array must have one shape, and not be empty");
        }
        return new SqlArray(elements, container instanceof SqlArray array ? array.lowerBound() : 1);
    }
}

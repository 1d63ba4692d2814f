package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;

import io.rowcast.engine.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a numeric in any of Debezium's modes. */
final class DebeziumDecimals {

    static final String OPTION = "decimal.handling.mode";

    /** A double holds a decimal of this many digits without loss. */
    private static final int DIGITS_OF_DOUBLE = 15;

    /** In Base64, of the longest numeric. */
    private static final int MAX_LENGTH = 82_000;

    private static final int MAX_SCALE = 16_383;
    private static final Pattern WRITTEN_OUT =
            Pattern.compile("-?\\d++(\\.\\d++)?|NAN|NaN|(POSITIVE|NEGATIVE)_INFINITY|-?Infinity");

    private static final Map<String, String> INFINITIES =
            Map.of("POSITIVE_INFINITY", "Infinity", "NEGATIVE_INFINITY", "-Infinity");

    private final boolean doubles;

    /** Whether a string is Base64. Null until the option or a value has told. */
    private @Nullable Boolean encoded;

    DebeziumDecimals(ParserSettings settings) {
        String mode = settings.choice(OPTION, "precise", "string", "double");
        this.doubles = "double".equals(mode);
        this.encoded = mode == null ? null : mode.equals("precise");
    }

    Object read(Column column, Object value, @Nullable JsonObject schema) {
        List<Integer> declared = column.modifiers();
        String type = schema == null ? null : schema.text("type");
        if (value instanceof JsonObject variable) {
            return unscaled(variable.text("value"), whole(variable.get("scale")));
        }
        if (value instanceof JsonNumber number) {
            boolean rounded = type == null ? doubles : type.equals("double");
            if (rounded && (declared.isEmpty() || declared.get(0) > DIGITS_OF_DOUBLE)) {
                return StreamTable.UNKNOWN;
            }
            // Java prints a whole double with a zero after its point.
            return rounded && number.text().endsWith(".0") ? number.text().replace(".0", "") : number.text();
        }
        if (!(value instanceof String text)) {
            throw DebeziumValues.unexpected();
        }
        if (schema != null && "bytes".equals(type)) {
            return unscaled(
                    text, whole(new JsonNumber(schema.object("parameters").text("scale"))));
        }
        if (schema == null && !declared.isEmpty() && isEncoded(text)) {
            return unscaled(text, declared.get(1));
        }
        return INFINITIES.getOrDefault(text, text);
    }

    private boolean isEncoded(String text) {
        if (encoded == null) {
            boolean writtenOut = WRITTEN_OUT.matcher(text).matches();
            if (writtenOut && text.length() % 4 == 0 && text.chars().allMatch(Character::isDigit)) {
                throw malformed(
                        "a numeric could be digits or Base64. Set the option " + OPTION + " to the connector's");
            }
            encoded = !writtenOut;
        }
        return encoded;
    }

    private static long whole(@Nullable Object scale) {
        if (scale instanceof JsonNumber number) {
            return number.whole("a numeric's scale");
        }
        throw DebeziumValues.unexpected();
    }

    private static BigDecimal unscaled(String base64, long scale) {
        if (base64.length() > MAX_LENGTH || scale < -MAX_SCALE || scale > MAX_SCALE) {
            throw malformed("a numeric is out of range");
        }
        try {
            return new BigDecimal(new BigInteger(Base64.getDecoder().decode(base64)), (int) scale);
        } catch (IllegalArgumentException e) {
            throw malformed("a numeric is not in Base64. Set the option " + OPTION + " to the connector's");
        }
    }
}

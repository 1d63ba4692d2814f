package io.rowcast.internal.dialect.sqlite.value;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.error.EvaluationException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Any value as a text. Only reals differ between versions. */
public enum Texts {
    FIFTEEN_DIGITS(15),
    SEVENTEEN_DIGITS(17);

    private static final int FIRST_WITH_SEVENTEEN = 52;
    private static final int DECODED_DIGITS = 18;

    private final int precision;

    Texts(int precision) {
        this.precision = precision;
    }

    /** A schema's major version is the 53 of 3.53. */
    public static Texts in(DatabaseSchema schema) {
        return schema.majorVersion() < FIRST_WITH_SEVENTEEN ? FIFTEEN_DIGITS : SEVENTEEN_DIGITS;
    }

    /** A blob that is not UTF-8 is an {@link EvaluationException}, since no string can hold it. */
    public String of(Object value) {
        if (value instanceof byte[] bytes) {
            try {
                return StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(bytes))
                        .toString();
            } catch (CharacterCodingException e) {
                throw new EvaluationException("a blob is used as a text, but is not UTF-8");
            }
        }
        return value instanceof Double real ? real(real) : value.toString();
    }

    public byte[] bytes(Object value) {
        return value instanceof byte[] bytes ? bytes : of(value).getBytes(StandardCharsets.UTF_8);
    }

    /** What is left of a text for the functions that take it as a C string. */
    public static String beforeNul(String text) {
        int nul = text.indexOf(0);
        return nul < 0 ? text : text.substring(0, nul);
    }

    /** The 18 or 19 digits that SQLite rounds when it prints a positive real. It scales by a power of ten of 64 bits. */
    public static BigDecimal decoded(double real) {
        int binaryExponent = Math.getExponent(real * (real < 1 ? 0x1p64 : 1)) - (real < 1 ? Long.SIZE : 0);
        int power = DECODED_DIGITS - 1 - (int) Math.floor(binaryExponent * Math.log10(2));
        BigInteger tens = BigInteger.TEN.pow(Math.abs(power));
        int shift = power >= 0 ? Long.SIZE - tens.bitLength() : Long.SIZE - 1 + tens.bitLength();
        BigInteger factor = power >= 0
                ? tens.shiftLeft(shift)
                : BigInteger.ONE.shiftLeft(shift).divide(tens);
        BigInteger mantissa = BigInteger.valueOf((long) Math.scalb(real, 52 - binaryExponent));
        BigInteger halves = mantissa.multiply(factor).shiftLeft(binaryExponent - 52 - shift + 1);
        return new BigDecimal(halves.add(BigInteger.ONE).shiftRight(1), power);
    }

    private String real(double real) {
        if (real == 0 || Double.isInfinite(real)) {
            return real == 0 ? "0.0" : real > 0 ? "Inf" : "-Inf";
        }
        BigDecimal rounded = rounded(Math.abs(real)).stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        boolean plain = exponent >= -4 && exponent < precision;
        String digits = (plain ? rounded : rounded.scaleByPowerOfTen(-exponent)).toPlainString();
        return (real < 0 ? "-" : "")
                + digits
                + (digits.contains(".") ? "" : ".0")
                + (plain ? "" : String.format(Locale.ROOT, "e%+03d", exponent));
    }

    /** With 17 digits, a run of nines or zeros near the end is left out if the real is read back the same. */
    private BigDecimal rounded(double real) {
        BigDecimal all = decoded(real);
        String digits = all.unscaledValue().toString();
        boolean nines = digits.startsWith("99", 14);
        if (this == SEVENTEEN_DIGITS && (nines || digits.startsWith("000", 13) || all.scale() <= 0)) {
            BigDecimal shorter =
                    all.round(nines ? new MathContext(14, RoundingMode.UP) : new MathContext(13, RoundingMode.DOWN));
            if (Double.parseDouble(shorter.toString()) == real) {
                int kept = shorter.stripTrailingZeros().precision();
                return nines ? shorter : all.round(new MathContext(kept + 1, RoundingMode.HALF_UP));
            }
        }
        return all.round(new MathContext(precision, RoundingMode.HALF_UP));
    }
}

package io.rowcast.internal.dialect.postgres.function;

import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.common.TextSearch;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

/** The functions on {@code bytea}, and digests. */
public final class ByteFunctions {

    private static final SqlType BYTEA = SqlType.BYTEA;
    private static final SqlType INTEGER = SqlType.INTEGER;
    private static final HexFormat HEX = HexFormat.of();

    private ByteFunctions() {}

    public static void addTo(FunctionTable table, ValueRules values) {
        unary(table, "length", INTEGER, bytes -> bytes.length);
        unary(table, "octet_length", INTEGER, bytes -> bytes.length);
        unary(table, "bit_length", INTEGER, bytes -> bytes.length * Byte.SIZE);
        unary(table, "md5", SqlType.TEXT, ByteFunctions::md5);
        table.values(
                "md5",
                List.of(SqlType.TEXT),
                SqlType.TEXT,
                args -> md5(((String) args[0]).getBytes(StandardCharsets.UTF_8)));
        for (int bits : new int[] {224, 256, 384, 512}) {
            unary(table, "sha" + bits, BYTEA, bytes -> digest("SHA-" + bits, bytes));
        }
        table.values("||", List.of(BYTEA, BYTEA), BYTEA, args -> concat((byte[]) args[0], (byte[]) args[1]));
        for (String name : List.of("substring", "substr")) {
            table.values(
                    name,
                    List.of(BYTEA, INTEGER),
                    BYTEA,
                    args -> slice((byte[]) args[0], (Integer) args[1], Long.MAX_VALUE));
            table.values(
                    name,
                    List.of(BYTEA, INTEGER, INTEGER),
                    BYTEA,
                    args -> slice((byte[]) args[0], (Integer) args[1], TextFunctions.end((Integer) args[1], (Integer)
                            args[2])));
        }
        table.values(
                "position",
                List.of(BYTEA, BYTEA),
                INTEGER,
                args -> new TextSearch(asText(args[1])).indexIn(asText(args[0]), 0) + 1);
        table.values("get_byte", List.of(BYTEA, INTEGER), INTEGER, args -> get((byte[]) args[0], (Integer) args[1]));
        // The format is always 'hex': the analyzer refuses any other.
        table.values("encode", List.of(BYTEA, SqlType.TEXT), SqlType.TEXT, args -> encode((byte[]) args[0]));
        table.values(
                "decode", List.of(SqlType.TEXT, SqlType.TEXT), BYTEA, args -> values.parse(BYTEA, "\\x" + args[0]));
        for (String name : List.of("btrim", "ltrim", "rtrim")) {
            table.notReproduced(name, List.of(BYTEA, BYTEA), BYTEA);
        }
        table.notReproduced("overlay", List.of(BYTEA, BYTEA, INTEGER), BYTEA);
        table.notReproduced("overlay", List.of(BYTEA, BYTEA, INTEGER, INTEGER), BYTEA);
    }

    private static void unary(FunctionTable table, String name, SqlType result, Function<byte[], Object> body) {
        table.values(name, List.of(BYTEA), result, args -> body.apply((byte[]) args[0]));
    }

    private static String encode(byte[] bytes) {
        TextFunctions.requireFits(2L * bytes.length);
        return HEX.formatHex(bytes);
    }

    private static String md5(byte[] bytes) {
        return HEX.formatHex(digest("MD5", bytes));
    }

    private static byte[] digest(String algorithm, byte[] bytes) {
        try {
            return MessageDigest.getInstance(algorithm).digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new EvaluationException("this Java runtime has no " + algorithm);
        }
    }

    private static byte[] concat(byte[] left, byte[] right) {
        TextFunctions.requireFits((long) left.length + right.length);
        return ByteBuffer.allocate(left.length + right.length)
                .put(left)
                .put(right)
                .array();
    }

    private static byte[] slice(byte[] bytes, int start, long end) {
        int first = Math.max(1, start);
        long after = Math.min(bytes.length + 1L, end);
        return first >= after ? new byte[0] : Arrays.copyOfRange(bytes, first - 1, (int) after - 1);
    }

    private static int get(byte[] bytes, int index) {
        if (index < 0 || index >= bytes.length) {
            throw new EvaluationException("the index of get_byte is out of range");
        }
        return Byte.toUnsignedInt(bytes[index]);
    }

    /** One character for each byte. */
    private static String asText(Object bytes) {
        return new String((byte[]) bytes, StandardCharsets.ISO_8859_1);
    }
}

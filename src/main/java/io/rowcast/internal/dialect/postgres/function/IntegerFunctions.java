package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.type.SqlType.BIGINT;
import static io.rowcast.internal.type.SqlType.INTEGER;
import static io.rowcast.internal.type.SqlType.SMALLINT;

import io.rowcast.internal.dialect.postgres.value.Numerics;
import io.rowcast.internal.type.SqlType;
import java.util.List;

/** Integer arithmetic, which raises when a result exceeds the wider of its operands' types. */
final class IntegerFunctions {

    private static final List<SqlType> WIDTHS = List.of(SMALLINT, INTEGER, BIGINT);

    private IntegerFunctions() {}

    static void addTo(FunctionTable table) {
        for (SqlType left : WIDTHS) {
            for (SqlType right : WIDTHS) {
                SqlType wider = WIDTHS.indexOf(left) > WIDTHS.indexOf(right) ? left : right;
                table.words("+", left, right, wider, (a, b) -> add(wider, a, b));
                table.words("-", left, right, wider, (a, b) -> subtract(wider, a, b));
                table.words("*", left, right, wider, (a, b) -> multiply(wider, a, b));
                table.words("/", left, right, wider, (a, b) -> b == -1 ? subtract(wider, 0, a) : a / divisor(b));
            }
            addForOneWidth(table, left);
        }
        table.words("<<", SMALLINT, INTEGER, SMALLINT, (a, b) -> (short) ((int) a << (int) b));
        table.words("<<", INTEGER, INTEGER, INTEGER, (a, b) -> Integer.valueOf((int) a << (int) b));
        table.words("<<", BIGINT, INTEGER, BIGINT, (a, b) -> a << b);
    }

    private static void addForOneWidth(FunctionTable table, SqlType type) {
        table.word("+", type, type, a -> a);
        table.word("-", type, type, a -> subtract(type, 0, a));
        table.word("~", type, type, a -> ~a);
        table.word("abs", type, type, a -> a < 0 ? subtract(type, 0, a) : a);
        table.words("%", type, type, type, (a, b) -> a % divisor(b));
        table.words("&", type, type, type, (a, b) -> a & b);
        table.words("|", type, type, type, (a, b) -> a | b);
        table.words("#", type, type, type, (a, b) -> a ^ b);
        int countMask = type.equals(BIGINT) ? Long.SIZE - 1 : Integer.SIZE - 1;
        table.words(">>", type, INTEGER, type, (a, b) -> a >> (b & countMask));
        table.words("mod", type, type, type, (a, b) -> a % divisor(b));
    }

    static long add(SqlType type, long a, long b) {
        long sum = a + b;
        return checked(type, sum, ((a ^ sum) & (b ^ sum)) < 0);
    }

    static long subtract(SqlType type, long a, long b) {
        long difference = a - b;
        return checked(type, difference, ((a ^ b) & (a ^ difference)) < 0);
    }

    static long multiply(SqlType type, long a, long b) {
        long product = a * b;
        return checked(type, product, Math.multiplyHigh(a, b) != product >> 63);
    }

    private static long checked(SqlType type, long result, boolean wrapped) {
        if (wrapped) {
            throw Numerics.outOfRange(type);
        }
        return Numerics.checked(type, result);
    }

    private static long divisor(long value) {
        if (value == 0) {
            throw NumberFunctions.divisionByZero();
        }
        return value;
    }
}

package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.common.ValueOrdering;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.dialect.mysql.value.MySqlValues;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.WordOrdering;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Types comparisons and IN. A column stays bare where its ordering allows, so that the index can use it. */
final class Comparisons {

    /** From here on, a double is not every integer. */
    private static final double EXACT_DOUBLES = 0x1p53;

    private static final BigDecimal FIRST_LONG_YEAR = BigDecimal.valueOf(100);

    /** Both sides in the one type in which they compare. */
    private record Pair(Operand left, Operand right, Ordering ordering) {

        Pair swapped() {
            return new Pair(right, left, ordering);
        }
    }

    /** What the constants of an IN list that can be looked up together have in common. */
    private record Lookup(Expr value, Ordering ordering, SqlType element) {}

    private final Collations collations;
    private final Times times;
    private final boolean mariaDb;

    Comparisons(Collations collations, Times times, Server server) {
        this.collations = collations;
        this.times = times;
        this.mariaDb = server.mariaDb();
    }

    /** With a literal NULL, the operator is not {@code <=>}. */
    Expr compare(ComparisonOperator operator, Operand left, Operand right) {
        if (Conversions.isNull(left) || Conversions.isNull(right)) {
            return new Expr.Constant(null, SqlType.BOOLEAN, false);
        }
        boolean equality = operator == ComparisonOperator.EQUAL
                || operator == ComparisonOperator.NOT_EQUAL
                || operator == ComparisonOperator.NOT_DISTINCT;
        if (!equality && (left.kind() == TypeKind.UUID || right.kind() == TypeKind.UUID)) {
            throw Conversions.refusal("orders values of type uuid");
        }
        Pair pair = pair(left, right);
        return new Expr.Comparison(operator, pair.left().expr(), pair.right().expr(), pair.ordering());
    }

    /** BETWEEN is compared one bound at a time, but the server picks one type for all three values. */
    void checkBetween(List<Operand> three) {
        if (three.stream().anyMatch(Conversions::isNumber)
                && three.stream()
                                .filter(value -> Conversions.isText(value) && !Conversions.isNull(value))
                                .count()
                        > 1
                && !Conversions.isNumber(three.get(0))) {
            throw Conversions.refusal("compares text with both text and a number in one BETWEEN");
        }
        requireNoQuotient(three);
    }

    List<Expr> in(Operand value, List<Operand> list) {
        requireNoQuotient(List.of(value));
        requireNoQuotient(list);
        requireOneSignedness(value, list);
        Operand sought = Conversions.isText(value) ? value.collatedLike(list) : value;
        List<Expr> conditions = new ArrayList<>();
        Map<Lookup, List<Operand>> constants = new LinkedHashMap<>();
        for (Operand item : list) {
            if (item.variable() || list.size() == 1 || Conversions.isNull(item) || Conversions.isNull(sought)) {
                conditions.add(compare(ComparisonOperator.EQUAL, sought, item));
            } else {
                Pair pair = pair(sought, item);
                Operand element = pair.right().kind().isInteger() ? Conversions.toBigint(pair.right()) : pair.right();
                SqlType type = SqlType.of(element.kind(), element.type().name());
                constants
                        .computeIfAbsent(
                                new Lookup(pair.left().expr(), pair.ordering(), type), first -> new ArrayList<>())
                        .add(element);
            }
        }
        constants.forEach((lookup, elements) -> {
            Routine.NullAware array = values -> new SqlArray(Arrays.asList(values.clone()), 1);
            Expr all = Conversions.call("list", SqlType.arrayOf(lookup.element()), array, elements)
                    .expr();
            conditions.add(new Expr.Membership(lookup.value(), all, lookup.ordering()));
        });
        return conditions;
    }

    /** How values of one type compare. An enum's do so as text. */
    Ordering ordering(Operand value) {
        return switch (value.kind()) {
            case TEXT, VARCHAR, UNKNOWN -> collations.rules(List.of(value)).ordering();
            case NUMERIC -> ValueOrdering.NUMERIC;
            case BYTEA -> ValueOrdering.BYTEA;
            case UUID -> ValueOrdering.UUID;
            case JSON, OTHER -> throw Conversions.refusal("compares values of type " + value.type());
            default -> new WordOrdering(SqlType.of(value.kind(), value.type().name()));
        };
    }

    /** Unless the list is of constant integers, the server may take -1 for the greatest unsigned one. */
    private static void requireOneSignedness(Operand value, List<Operand> list) {
        List<Operand> whole = Stream.concat(Stream.of(value), list.stream())
                .filter(Conversions::isWhole)
                .toList();
        boolean large = whole.stream().anyMatch(operand -> operand.kind() == TypeKind.NUMERIC);
        boolean negative = whole.stream()
                .anyMatch(operand -> operand.expr() instanceof Expr.Constant literal
                        ? literal.value() instanceof Number number && number.doubleValue() < 0
                        : operand.kind().isInteger() && !MySqlTypes.isUnsigned(operand.type()));
        if (large
                && negative
                && list.size() > 1
                && list.stream().anyMatch(item -> item.variable() || !Conversions.isWhole(item))) {
            throw Conversions.refusal(
                    "mixes signed and unsigned integers in an IN list that is not all constant integers");
        }
    }

    private void requireNoQuotient(List<Operand> operands) {
        if (mariaDb && operands.stream().anyMatch(operand -> Decimals.isQuotient(operand.type()))) {
            throw Conversions.refusal(
                    "has a quotient in IN or BETWEEN, which MariaDB compares unlike one before = or <");
        }
    }

    private Pair pair(Operand left, Operand right) {
        Conversions.requireModelled(left);
        Conversions.requireModelled(right);
        if (Times.hasDate(left) || Times.hasDate(right)) {
            return right.kind() == TypeKind.TIMESTAMPTZ && right.variable()
                    ? dates(right, left).swapped()
                    : dates(left, right);
        }
        if (left.kind() == TypeKind.TIME || right.kind() == TypeKind.TIME) {
            return both(times.toTime(left), times.toTime(right));
        }
        if (Conversions.isNumber(left) || Conversions.isNumber(right)) {
            return numbers(checked(left, right), checked(right, left));
        }
        if (isUuidColumn(left) || isUuidColumn(right)) {
            return both(toUuid(left), toUuid(right));
        }
        if (left.kind() == TypeKind.BYTEA || right.kind() == TypeKind.BYTEA) {
            return both(Conversions.toBytes(left), Conversions.toBytes(right));
        }
        Operand one = Conversions.toText(left);
        Operand other = Conversions.toText(right);
        return new Pair(one, other, collations.rules(List.of(one, other)).ordering());
    }

    private Pair dates(Operand left, Operand right) {
        if (left.kind() == TypeKind.TIMESTAMPTZ && left.variable()) {
            if (!right.variable()) {
                return both(left, times.toInstant(right));
            }
            times.requireOneOrder(left);
            if (right.kind() == TypeKind.TIMESTAMPTZ) {
                return both(left, right);
            }
        }
        return Times.isOnlyDate(left) && Times.isOnlyDate(right)
                ? both(times.toDate(left), times.toDate(right))
                : both(times.toDateTime(left), times.toDateTime(right));
    }

    private Pair numbers(Operand left, Operand right) {
        if (Conversions.fitsWord(left) && Conversions.fitsWord(right)) {
            return both(
                    left.kind().isInteger() ? left : Conversions.toBigint(left),
                    right.kind().isInteger() ? right : Conversions.toBigint(right));
        }
        if (Conversions.isExact(left) && Conversions.isExact(right)) {
            return both(compared(left), compared(right));
        }
        return both(
                left.kind().isFloat() ? left : Conversions.toDouble(left),
                right.kind().isFloat() ? right : Conversions.toDouble(right));
    }

    private Operand compared(Operand exact) {
        if (Decimals.wasQuotient(exact.expr()) && !(exact.expr().children().get(0) instanceof Expr.ColumnRef)) {
            throw Conversions.refusal("has a quotient after CASE");
        }
        Operand decimal = Conversions.toDecimal(exact);
        return mariaDb ? Decimals.shown(decimal) : decimal;
    }

    /** The server gives a constant the type of the column that it meets, where it can. Those for which that matters are refused. */
    private static Operand checked(Operand side, Operand other) {
        boolean year = other.type().name().equals("year");
        if ((year
                        && (side.variable()
                                ? !side.type().equals(other.type())
                                : side.kind().isFloat()))
                || (MySqlTypes.isBits(other.type()) && !Conversions.isWhole(side))) {
            throw Conversions.refusal("compares type " + other.type() + " with " + side.type());
        }
        if (side.variable() || !Conversions.isExact(other)) {
            return side;
        }
        if (side.kind().isFloat()) {
            return Conversions.map("small", MySqlTypes.DOUBLE, Conversions.toDouble(side), value -> {
                if (Math.abs((Double) value) >= EXACT_DOUBLES) {
                    throw Conversions.refusal("compares an exact number with a double of more than 15 digits");
                }
                return value;
            });
        }
        Operand number = Conversions.isText(side) ? Conversions.textToDecimal(side) : side;
        if (!year || !Conversions.isExact(number)) {
            return number;
        }
        return Conversions.map("year", MySqlTypes.decimal(0), Conversions.toDecimal(number), value -> {
            if (((BigDecimal) value).compareTo(FIRST_LONG_YEAR) < 0 || ((BigDecimal) value).scale() > 0) {
                throw Conversions.refusal("compares a year with a fraction, or a number of fewer than three digits");
            }
            return value;
        });
    }

    private static boolean isUuidColumn(Operand operand) {
        return operand.kind() == TypeKind.UUID && operand.variable();
    }

    private static Operand toUuid(Operand operand) {
        if (operand.kind() == TypeKind.UUID) {
            return operand;
        }
        if (operand.variable() || !Conversions.isText(operand)) {
            throw Conversions.refusal("compares a uuid with a value of type " + operand.type());
        }
        return Conversions.map("uuid", SqlType.UUID, Conversions.toText(operand), text -> {
            if (!MySqlValues.isUuid((String) text)) {
                throw Conversions.refusal("compares a uuid with a string that is not one in the usual form");
            }
            return UUID.fromString((String) text);
        });
    }

    private Pair both(Operand left, Operand right) {
        return new Pair(left, right, ordering(left));
    }
}

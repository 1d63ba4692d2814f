package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;

/** Finds the one type of the results of a CASE, a COALESCE and the like. */
final class Alternatives {

    private Alternatives() {}

    /** Values of different families would become text, each in a form of its own, so they are refused. */
    static List<Operand> unify(List<Operand> all, String construct) {
        List<Operand> values =
                all.stream().filter(operand -> !Conversions.isNull(operand)).toList();
        values.forEach(Arithmetic::requireComputable);
        SqlType type = common(values)
                .orElseThrow(() -> Conversions.refusal("mixes the types "
                        + values.stream()
                                .map(value -> Conversions.isText(value)
                                        ? "text"
                                        : value.type().name())
                                .distinct()
                                .toList()
                        + " in " + construct));
        return all.stream().map(operand -> convert(operand, type)).toList();
    }

    private static Optional<SqlType> common(List<Operand> values) {
        if (values.stream().allMatch(Conversions::isText)) {
            return Optional.of(MySqlTypes.VARCHAR);
        }
        if (values.stream().allMatch(Conversions::isExact)) {
            return Optional.of(exact(values));
        }
        SqlType first = values.get(0).type();
        if (values.stream().allMatch(value -> value.kind() == first.kind())) {
            int digits = values.stream()
                    .mapToInt(value -> value.type().precision())
                    .max()
                    .orElseThrow();
            return Optional.of(first.kind() == TypeKind.BYTEA ? MySqlTypes.VARBINARY : first.withModifiers(digits, 0));
        }
        boolean doubles = values.stream().allMatch(Conversions::isNumber)
                && values.stream().anyMatch(value -> value.kind() == TypeKind.DOUBLE);
        return doubles ? Optional.of(MySqlTypes.DOUBLE) : Optional.empty();
    }

    private static SqlType exact(List<Operand> values) {
        boolean whole = values.stream().allMatch(Conversions::isWhole);
        if (whole && values.stream().allMatch(value -> MySqlTypes.isUnsigned(value.type()))) {
            return MySqlTypes.UNSIGNED;
        }
        if (values.stream().allMatch(Conversions::fitsWord)) {
            return MySqlTypes.BIGINT;
        }
        return Decimals.type(
                values.stream().mapToInt(value -> value.type().scale()).max().orElseThrow(),
                values.stream()
                        .mapToInt(value -> Decimals.digits(value.type()))
                        .max()
                        .orElseThrow());
    }

    private static Operand convert(Operand operand, SqlType type) {
        if (Conversions.isNull(operand)) {
            return Conversions.constant(null, type);
        }
        return switch (type.kind()) {
            case BIGINT -> Conversions.toBigint(operand);
            case DOUBLE -> Arithmetic.toDouble(operand);
            case NUMERIC ->
                Conversions.map("pad", type, Conversions.toDecimal(operand), value -> {
                    BigDecimal number = (BigDecimal) value;
                    return number.setScale(Math.max(number.scale(), type.scale()), RoundingMode.UNNECESSARY);
                });
            default -> {
                Operand value = Conversions.isText(operand) ? Conversions.toText(operand) : operand;
                yield value.type().equals(type) ? value : Conversions.map("relabel", type, value, same -> same);
            }
        };
    }
}

package io.rowcast.internal.dialect.h2.typing;

import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.dialect.h2.value.NumberTypes;
import io.rowcast.internal.dialect.h2.value.NumberValues;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Summand;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** H2's aggregates. It adds doubles up as decimals, and averages the narrower numbers as doubles. */
final class H2Aggregates implements AggregateRules {

    /** A sum has so many more digits than its argument, and an average so many more after the point. */
    private static final int MORE_DIGITS = 10;

    private static final Map<String, Aggregate.Statistic> KEPT = new HashMap<>();

    static {
        keep(Aggregate.Statistic.COUNT, "count");
        keep(Aggregate.Statistic.SUM, "sum");
        keep(Aggregate.Statistic.AVG, "avg");
        keep(Aggregate.Statistic.MIN, "min every bool_and");
        keep(Aggregate.Statistic.MAX, "max bool_or");
        keep(Aggregate.Statistic.VAR_POP, "var_pop varp");
        keep(Aggregate.Statistic.VAR_SAMP, "var_samp var variance");
        keep(Aggregate.Statistic.STDDEV_POP, "stddev_pop stddevp");
        keep(Aggregate.Statistic.STDDEV_SAMP, "stddev_samp stddev");
    }

    static final Set<String> NAMES = KnownFunctions.words(String.join(" ", KEPT.keySet()) + """
             any_value array_agg bit_and bit_and_agg bit_nand_agg bit_nor_agg bit_or bit_or_agg bit_xnor_agg bit_xor_agg
            corr covar_pop covar_samp envelope gcd_agg group_concat histogram json_arrayagg json_objectagg lcm_agg listagg
            median mode percentile_cont percentile_disc regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope
            regr_sxx regr_sxy regr_syy stats_mode string_agg
            """);

    private final Coercions coercions;
    private final H2Comparisons comparisons;

    H2Aggregates(Coercions coercions, H2Comparisons comparisons) {
        this.coercions = coercions;
        this.comparisons = comparisons;
    }

    private static void keep(Aggregate.Statistic statistic, String names) {
        KnownFunctions.words(names).forEach(name -> KEPT.put(name, statistic));
    }

    @Override
    public boolean isAggregate(String name) {
        return NAMES.contains(name);
    }

    @Override
    public Operand input(String name, Operand argument) {
        Aggregate.Statistic statistic = KEPT.get(name);
        SqlType type = argument.type();
        if (statistic == null || !H2Types.isNumber(type)) {
            return argument;
        }
        boolean narrow = type.kind() == TypeKind.SMALLINT || type.kind() == TypeKind.INTEGER;
        if (statistic.needsSquares() || (statistic == Aggregate.Statistic.AVG && narrow)) {
            return coercions.cast(argument, SqlType.DOUBLE);
        }
        boolean adds = statistic == Aggregate.Statistic.SUM || statistic == Aggregate.Statistic.AVG;
        return adds && type.kind() == TypeKind.DOUBLE
                ? Coercions.onValues(
                        "term",
                        H2Types.DECFLOAT.withModifiers(NumberTypes.digits(type), 0),
                        List.of(argument),
                        all -> NumberValues.widened(H2Types.DECFLOAT, (Number) all[0]))
                : argument;
    }

    @Override
    public Aggregate aggregate(String name, @Nullable Operand argument, int input, boolean distinct) {
        Aggregate.Statistic statistic = KEPT.get(name);
        if (statistic == null || (distinct && statistic.needsSquares())) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query uses the aggregate function " + name + (statistic == null ? "" : " with DISTINCT"));
        }
        SqlType type = argument == null ? SqlType.UNKNOWN : argument.type();
        Ordering equality = distinct ? comparisons.equality(type) : null;
        if (statistic == Aggregate.Statistic.COUNT) {
            int counted = argument == null ? Aggregate.ROWS : input;
            return new Aggregate(
                    name,
                    counted,
                    SqlType.BIGINT,
                    statistic,
                    Summand.Form.COUNTED,
                    new Digits(SqlType.BIGINT),
                    distinct,
                    equality);
        }
        boolean extreme = statistic == Aggregate.Statistic.MIN || statistic == Aggregate.Statistic.MAX;
        boolean takes = extreme
                ? type.kind() == TypeKind.BOOLEAN
                        || ((name.equals("min") || name.equals("max")) && type.kind() != TypeKind.CHAR)
                : H2Types.isNumber(type);
        if (argument == null || !takes) {
            throw Coercions.unknown(name + " of " + (argument == null ? "*" : "type " + type));
        }
        if (extreme) {
            return new Aggregate(
                    name,
                    input,
                    type,
                    statistic,
                    Summand.Form.COUNTED,
                    new Digits(type),
                    false,
                    comparisons.ordering(type));
        }
        SqlType result = result(statistic, type);
        return new Aggregate(name, input, result, statistic, form(argument), new Digits(result), distinct, equality);
    }

    private static SqlType result(Aggregate.Statistic statistic, SqlType type) {
        if (type.kind().isFloat()) {
            return SqlType.DOUBLE;
        }
        if (type.kind() == TypeKind.SMALLINT || type.kind() == TypeKind.INTEGER) {
            return SqlType.BIGINT;
        }
        SqlType decimal = H2Types.isDecfloat(type) ? H2Types.DECFLOAT : SqlType.NUMERIC;
        boolean averages = statistic == Aggregate.Statistic.AVG;
        if (NumberTypes.isKnown(type)) {
            int digits = NumberTypes.digits(type);
            int room = H2Types.MAX_PRECISION - Math.max(digits, type.scale());
            int more = averages && !H2Types.isDecfloat(type) ? Math.min(MORE_DIGITS, room) : 0;
            decimal = NumberTypes.sized(decimal, digits + MORE_DIGITS, type.scale() + more);
        }
        if (averages) {
            NumberTypes.requireQuotient(decimal);
        }
        return decimal;
    }

    /** Only a column's values are sure to have the scale of its type. */
    private static Summand.Form form(Operand argument) {
        if (argument.kind() != TypeKind.NUMERIC) {
            return argument.kind().isFloat() ? Summand.Form.FLOAT : Summand.Form.WHOLE;
        }
        return hasOneScale(argument) ? Summand.Form.FIXED : Summand.Form.DECIMAL;
    }

    private static boolean hasOneScale(Operand value) {
        return value.expr() instanceof Expr.ColumnRef && !H2Types.isDecfloat(value.type());
    }

    @Override
    public Grouping.Key key(Operand given) {
        Operand value = coercions.settled(given);
        Ordering equality = comparisons.equality(value.type());
        boolean spelled = value.kind() == TypeKind.NUMERIC || value.kind() == TypeKind.CHAR;
        return new Grouping.Key(value.type(), spelled ? equality : null);
    }

    private record Digits(SqlType type) implements Aggregate.Digits {

        @Override
        public BigDecimal sum(BigDecimal sum) {
            return NumberValues.decimal(type, sum);
        }

        @Override
        public BigDecimal average(BigDecimal sum, long count) {
            return NumberValues.decimal(type, H2Numbers.quotient(type, sum, BigDecimal.valueOf(count)));
        }

        @Override
        public BigDecimal variance(BigDecimal numerator, BigDecimal denominator) {
            throw new IllegalStateException("H2 takes a variance of doubles");
        }

        @Override
        public BigDecimal deviation(BigDecimal numerator, BigDecimal denominator) {
            return variance(numerator, denominator);
        }
    }
}

package io.rowcast.internal.dialect.sqlite.typing;

import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.dialect.sqlite.value.Numbers;
import io.rowcast.internal.dialect.sqlite.value.SqliteValues;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Summand;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** SQLite's aggregates. A sum is an integer for as long as all its terms are. */
public final class SqliteAggregates implements AggregateRules {

    public static final Set<String> NAMES = KnownFunctions.words("""
            avg count group_concat json_group_array json_group_object jsonb_group_array jsonb_group_object max median
            min percentile percentile_cont percentile_disc string_agg sum total
            lower_quartile mode stdev upper_quartile variance
            """);

    private static final int MAX_INPUTS = 400;

    private static final Map<String, Aggregate.Statistic> KEPT = Map.of(
            "count", Aggregate.Statistic.COUNT,
            "sum", Aggregate.Statistic.SUM,
            "avg", Aggregate.Statistic.AVG,
            "min", Aggregate.Statistic.MIN,
            "max", Aggregate.Statistic.MAX);

    private final Calls calls;

    SqliteAggregates(Calls calls) {
        this.calls = calls;
    }

    @Override
    public boolean isAggregate(String name) {
        return NAMES.contains(name);
    }

    @Override
    public Aggregate aggregate(String name, @Nullable Operand argument, int input, boolean distinct) {
        Aggregate.Statistic statistic = KEPT.get(name);
        if (statistic == null) {
            throw ErrorCode.NEEDS_REREAD.exception("the query uses the aggregate function " + name);
        }
        calls.requireBuiltIn(name);
        boolean counts = statistic == Aggregate.Statistic.COUNT;
        if (argument == null && !counts) {
            throw ErrorCode.INVALID_SQL.exception("only count takes *, and " + name + " needs an argument");
        }
        if (argument != null && input >= MAX_INPUTS) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query has more than " + MAX_INPUTS + " GROUP BY values and different arguments of aggregates");
        }
        boolean extreme = statistic == Aggregate.Statistic.MIN || statistic == Aggregate.Statistic.MAX;
        if (extreme && argument != null && Operands.hasCollate(argument.expr())) {
            throw ErrorCode.NEEDS_REREAD.exception("the argument of " + name + " has a COLLATE clause");
        }
        return new Aggregate(
                name,
                argument == null ? Aggregate.ROWS : input,
                SqliteValues.ANY,
                statistic,
                counts || extreme ? Summand.Form.COUNTED : Summand.Form.MIXED,
                Terms.INSTANCE,
                distinct && !extreme,
                argument != null && (extreme || distinct) ? Operands.ordering(List.of(argument)) : null);
    }

    @Override
    public Grouping.Key key(Operand value) {
        return new Grouping.Key(value.type(), Operands.ordering(List.of(value)));
    }

    /** There are no decimals, and so no digits to choose. */
    private enum Terms implements Aggregate.Digits {
        INSTANCE;

        @Override
        public Number term(Object value) {
            return Numbers.ifWellFormed(value) instanceof Number number ? number : (Number) Numbers.real(value);
        }

        @Override
        public BigDecimal sum(BigDecimal sum) {
            throw noDecimals();
        }

        @Override
        public BigDecimal average(BigDecimal sum, long count) {
            throw noDecimals();
        }

        @Override
        public BigDecimal variance(BigDecimal numerator, BigDecimal denominator) {
            throw noDecimals();
        }

        @Override
        public BigDecimal deviation(BigDecimal numerator, BigDecimal denominator) {
            throw noDecimals();
        }

        private static IllegalStateException noDecimals() {
            return new IllegalStateException("SQLite has no decimals");
        }
    }
}

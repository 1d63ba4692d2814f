package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.postgres.function.AggregateDigits;
import io.rowcast.internal.dialect.postgres.value.PostgresOrderings;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Aggregate.Statistic;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Summand;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's aggregates. */
final class PostgresAggregates implements AggregateRules {

    /** The query for the totals has up to four columns for each, and PostgreSQL allows 1,664. */
    private static final int MAX_INPUTS = 400;

    private static final String BUILT_IN = "pg_catalog.";
    private static final Map<String, Statistic> FOLDED = Map.of(
            "count", Statistic.COUNT,
            "sum", Statistic.SUM,
            "avg", Statistic.AVG,
            "var_pop", Statistic.VAR_POP,
            "var_samp", Statistic.VAR_SAMP,
            "variance", Statistic.VAR_SAMP,
            "stddev_pop", Statistic.STDDEV_POP,
            "stddev_samp", Statistic.STDDEV_SAMP,
            "stddev", Statistic.STDDEV_SAMP);
    private static final Map<String, Statistic> EXTREMES = Map.of(
            "min", Statistic.MIN,
            "max", Statistic.MAX,
            "bool_and", Statistic.MIN,
            "every", Statistic.MIN,
            "bool_or", Statistic.MAX);

    private static final Set<String> OTHERS = Set.of("""
            any_value array_agg bit_and bit_or bit_xor corr covar_pop covar_samp
            json_agg json_agg_strict json_object_agg json_object_agg_strict json_object_agg_unique
            json_object_agg_unique_strict jsonb_agg jsonb_agg_strict jsonb_object_agg jsonb_object_agg_strict
            jsonb_object_agg_unique jsonb_object_agg_unique_strict mode percentile_cont percentile_disc
            range_agg range_intersect_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope
            regr_sxx regr_sxy regr_syy string_agg xmlagg
            """.split("\\s+"));

    private final DatabaseSchema schema;
    private final Collations collations;

    private final Comparisons comparisons;

    PostgresAggregates(DatabaseSchema schema, Comparisons comparisons) {
        this.comparisons = comparisons;
        this.schema = schema;
        this.collations = new Collations(schema);
    }

    static boolean isBuiltIn(String name) {
        return FOLDED.containsKey(name) || EXTREMES.containsKey(name) || OTHERS.contains(name);
    }

    @Override
    public boolean isAggregate(String name) {
        return isBuiltIn(unqualified(name));
    }

    @Override
    public Aggregate aggregate(String written, @Nullable Operand argument, int input, boolean distinct) {
        String name = unqualified(written);
        Statistic statistic = FOLDED.getOrDefault(name, EXTREMES.get(name));
        if (statistic == null || (distinct && statistic.needsSquares())) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query uses the aggregate function " + name + (statistic == null ? "" : " with DISTINCT"));
        }
        boolean ofNumber = argument != null && Conversions.category(argument.type()) == Conversions.Category.NUMBER;
        boolean extreme = EXTREMES.containsKey(name);
        // The built-in count has no exact match for any type, so any other may be chosen.
        Set<String> rivals = statistic == Statistic.COUNT || (extreme && !ofNumber)
                ? schema.usersFunctions()
                : schema.usersNumberFunctions();
        if (rivals.contains(written)) {
            throw ErrorCode.NEEDS_REREAD.exception("the search path has another function named " + name + ". Write "
                    + BUILT_IN + name + " for the built-in one");
        }
        if (argument != null && input >= MAX_INPUTS) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query has more than " + MAX_INPUTS + " GROUP BY values and different arguments of aggregates");
        }
        if (extreme && argument != null) {
            return extreme(name, statistic, argument, input);
        }
        Ordering ordering = distinct && argument != null ? equality(argument) : null;
        if (statistic == Statistic.COUNT) {
            int counted = argument == null ? Aggregate.ROWS : input;
            return new Aggregate(
                    name,
                    counted,
                    SqlType.BIGINT,
                    statistic,
                    Summand.Form.COUNTED,
                    AggregateDigits.INSTANCE,
                    distinct,
                    ordering);
        }
        if (argument == null || !ofNumber) {
            throw ErrorCode.NEEDS_REREAD.exception("the query takes " + name + " of "
                    + (argument == null ? "*" : "type " + argument.type()) + ", which is not a number");
        }
        SqlType type = argument.type();
        return new Aggregate(
                name,
                input,
                result(statistic, type),
                statistic,
                form(type),
                AggregateDigits.INSTANCE,
                distinct,
                ordering);
    }

    @Override
    public Grouping.Key key(Operand value) {
        SqlType type = typeOf(value);
        Ordering ordering = equality(value);
        return new Grouping.Key(type, hasSpellings(scalar(type)) ? ordering : null);
    }

    private Aggregate extreme(String name, Statistic statistic, Operand argument, int input) {
        boolean exists = (name.equals("min") || name.equals("max"))
                ? hasExtremes(argument.kind())
                : argument.kind() == TypeKind.BOOLEAN;
        if (!exists) {
            throw ErrorCode.NEEDS_REREAD.exception("the query takes " + name + " of type " + argument.type()
                    + ", for which the engine knows no such aggregate");
        }
        SqlType type = argument.kind() == TypeKind.VARCHAR ? SqlType.TEXT : Conversions.settled(argument.type());
        Ordering ordering = comparisons.ordering(ComparisonOperator.LESS, type, List.of(argument));
        return new Aggregate(
                name, input, type, statistic, Summand.Form.COUNTED, AggregateDigits.INSTANCE, false, ordering);
    }

    private boolean hasExtremes(TypeKind kind) {
        return switch (kind) {
            case BOOLEAN, UUID, JSON, JSONB, OTHER, UNKNOWN, PATTERN -> false;
            case BYTEA -> schema.majorVersion() >= 18;
            default -> true;
        };
    }

    /** An ordering under which the values are equal that the database takes for equal. */
    private Ordering equality(Operand value) {
        SqlType type = typeOf(value);
        if (scalar(type).kind() == TypeKind.OTHER) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query groups by type " + type + ", which the engine cannot compare");
        }
        Ordering ordering = PostgresOrderings.of(type)
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH.exception(
                        "values of type " + type + " cannot be grouped. Cast them to jsonb or text"));
        collations.requireBytewiseEquality(List.of(value));
        return ordering;
    }

    private static SqlType typeOf(Operand value) {
        return Conversions.isUntyped(value.type()) ? Conversions.settled(value.type()) : value.type();
    }

    private static SqlType scalar(SqlType type) {
        return type.kind() == TypeKind.ARRAY ? type.elementType() : type;
    }

    private static String unqualified(String name) {
        return name.startsWith(BUILT_IN) ? name.substring(BUILT_IN.length()) : name;
    }

    private static SqlType result(Statistic statistic, SqlType argument) {
        boolean sum = statistic == Statistic.SUM;
        return switch (argument.kind()) {
            case SMALLINT, INTEGER -> sum ? SqlType.BIGINT : SqlType.NUMERIC;
            case REAL -> sum ? SqlType.REAL : SqlType.DOUBLE;
            case DOUBLE -> SqlType.DOUBLE;
            default -> SqlType.NUMERIC;
        };
    }

    private static Summand.Form form(SqlType number) {
        if (number.kind() == TypeKind.NUMERIC) {
            return number.precision() == SqlType.UNSET ? Summand.Form.DECIMAL : Summand.Form.FIXED;
        }
        return number.kind().isFloat() ? Summand.Form.FLOAT : Summand.Form.WHOLE;
    }

    /** Whether equal values can print differently. */
    private static boolean hasSpellings(SqlType scalar) {
        return switch (scalar.kind()) {
            case NUMERIC, CHAR -> scalar.precision() == SqlType.UNSET;
            case REAL, DOUBLE, INTERVAL, JSONB -> true;
            default -> false;
        };
    }
}

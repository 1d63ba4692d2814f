package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.internal.dialect.mysql.value.TextRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Summand;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** MySQL's aggregates. */
public final class MySqlAggregates implements AggregateRules {

    public static final Set<String> NAMES = KnownFunctions.words("""
            count sum avg min max variance var_pop var_samp std stddev stddev_pop stddev_samp
            bit_and bit_or bit_xor group_concat json_arrayagg json_objectagg st_collect
            """);

    private final Comparisons comparisons;
    private final Times times;
    private final boolean mariaDb;
    private final Decimals decimals;

    MySqlAggregates(Comparisons comparisons, Times times, Server server) {
        this.comparisons = comparisons;
        this.times = times;
        this.mariaDb = server.mariaDb();
        this.decimals = new Decimals(server.divisionDigits());
    }

    @Override
    public boolean isAggregate(String name) {
        return NAMES.contains(name);
    }

    /** A variance is one of doubles, and so is a sum of text. MariaDB rounds the variance of exact numbers. */
    @Override
    public Operand input(String name, Operand argument) {
        Aggregate.Statistic statistic = statistic(name);
        boolean adds = statistic == Aggregate.Statistic.SUM || statistic == Aggregate.Statistic.AVG;
        boolean converts = (statistic.needsSquares() && !mariaDb) || (adds && Conversions.isText(argument));
        return converts && !argument.kind().isFloat() && !Decimals.wasQuotient(argument.expr())
                ? Conversions.toDouble(argument)
                : argument;
    }

    @Override
    public Aggregate aggregate(String name, @Nullable Operand argument, int input, boolean distinct) {
        Aggregate.Statistic statistic = statistic(name);
        if (argument == null && statistic != Aggregate.Statistic.COUNT) {
            throw ErrorCode.INVALID_SQL.exception("only count takes *");
        }
        if (argument == null || statistic == Aggregate.Statistic.COUNT) {
            if (argument != null
                    && MySqlTypes.hasZeroForNull(argument.type())
                    && argument.expr() instanceof Expr.Call) {
                throw Conversions.refusal(
                        "counts dates that have been cast, of which the server may leave out the zero date");
            }
            Ordering equality = argument != null && distinct ? equality(argument) : null;
            int counted = argument == null ? Aggregate.ROWS : input;
            return new Aggregate(
                    name, counted, MySqlTypes.BIGINT, statistic, Summand.Form.COUNTED, decimals, distinct, equality);
        }
        Arithmetic.requireComputable(argument);
        if (Decimals.wasQuotient(argument.expr())) {
            throw Conversions.refusal("aggregates a quotient, whose hidden digits the server may or may not keep");
        }
        if (statistic == Aggregate.Statistic.MIN || statistic == Aggregate.Statistic.MAX) {
            return extreme(name, statistic, argument, input);
        }
        if (!Conversions.isNumber(argument) || (distinct && statistic.needsSquares())) {
            throw Conversions.refusal(
                    "takes " + name + (distinct ? " with DISTINCT" : "") + " of type " + argument.type());
        }
        Summand.Form form = argument.kind().isFloat()
                ? Summand.Form.FLOAT
                : argument.kind() == TypeKind.NUMERIC ? Summand.Form.FIXED : Summand.Form.WHOLE;
        Ordering equality = distinct ? equality(argument) : null;
        return new Aggregate(
                name, input, type(statistic, argument.type()), statistic, form, decimals, distinct, equality);
    }

    @Override
    public Grouping.Key key(Operand value) {
        Ordering equality = equality(value);
        return new Grouping.Key(value.type(), equality instanceof TextRules ? equality : null);
    }

    private Ordering equality(Operand value) {
        if (Decimals.isUncertain(value.type())) {
            Conversions.requireModelled(value);
        }
        times.requireOneOrder(value);
        return comparisons.ordering(value);
    }

    private Aggregate extreme(String name, Aggregate.Statistic statistic, Operand argument, int input) {
        if (argument.kind() == TypeKind.UUID || argument.type().name().equals("year")) {
            throw Conversions.refusal("takes " + name + " of type " + argument.type());
        }
        SqlType type = argument.kind().isText()
                ? MySqlTypes.VARCHAR
                : MySqlTypes.isDate(argument.type())
                        ? argument.type().withModifiers(argument.type().precision(), 0)
                        : argument.type();
        return new Aggregate(name, input, type, statistic, Summand.Form.COUNTED, decimals, false, equality(argument));
    }

    private SqlType type(Aggregate.Statistic statistic, SqlType argument) {
        if (argument.kind().isFloat()) {
            return MySqlTypes.DOUBLE;
        }
        if (statistic.needsSquares()) {
            throw Conversions.refusal("takes a variance or a deviation of exact numbers on MariaDB");
        }
        return statistic == Aggregate.Statistic.SUM
                ? MySqlTypes.decimal(argument.scale())
                : decimals.quotientType(argument, MySqlTypes.BIGINT);
    }

    private static Aggregate.Statistic statistic(String name) {
        return switch (name) {
            case "variance" -> Aggregate.Statistic.VAR_POP;
            case "std", "stddev" -> Aggregate.Statistic.STDDEV_POP;
            default ->
                Arrays.stream(Aggregate.Statistic.values())
                        .filter(statistic -> statistic.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> Conversions.refusal("uses the aggregate function " + name));
        };
    }
}

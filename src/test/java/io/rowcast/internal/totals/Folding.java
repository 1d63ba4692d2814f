package io.rowcast.internal.totals;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.dialect.postgres.value.ServerAnswers;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some aggregates of one column, which follows the keys in an input row. */
final class Folding {

    static final List<String> ALL =
            List.of("count", "sum", "avg", "var_pop", "var_samp", "variance", "stddev_pop", "stddev_samp", "stddev");

    /** Without a sum of squares, totals take another path. */
    static final List<String> PLAIN = ALL.subList(0, 3);

    static final Dialect DIALECT = new PostgresDialect();
    static final DatabaseSchema SCHEMA = ServerAnswers.schema("UTC", 15);
    static final AggregateRules RULES = DIALECT.expressions(SCHEMA).aggregates();
    static final ValueRules VALUES = DIALECT.values(SCHEMA);

    final SqlType type;
    final Grouping grouping;
    final TotalsLayout layout;

    Folding(SqlType type, List<String> names) {
        this.type = type;
        this.grouping = grouping(
                List.of(),
                names.stream()
                        .map(name -> RULES.aggregate(name, Operand.column(0, type), 0, false))
                        .toList());
        this.layout = new TotalsLayout(grouping);
    }

    static Grouping grouping(List<Grouping.Key> keys, List<Aggregate> aggregates) {
        return new Grouping(keys, aggregates, Expr.Constant.TRUE, List.of(), List.of(), -1);
    }

    /** With one group, number 0, of these values. */
    Totals of(@Nullable String... texts) {
        Totals totals = new Totals(layout);
        totals.open();
        for (String text : texts) {
            add(totals, text, 1);
        }
        return totals;
    }

    void add(Totals totals, @Nullable String text, int sign) {
        totals.add(0, new Object[] {text == null ? null : VALUES.parse(type, text)}, sign);
    }

    /** Each aggregate of group 0 as the database prints it. */
    List<@Nullable String> printed(Totals totals) {
        List<@Nullable String> printed = new ArrayList<>();
        for (int i = 0; i < grouping.aggregates().size(); i++) {
            Object value = totals.value(0, i);
            SqlType result = grouping.aggregates().get(i).type();
            printed.add(
                    value == null ? null : value instanceof Doubt.Failure ? "raises" : VALUES.format(result, value));
        }
        return printed;
    }
}

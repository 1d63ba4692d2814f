package io.rowcast.engine;

import io.rowcast.Tier;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.template.Templates;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The description of a query that the engine can serve. */
record Description(
        Tier tier,
        @Nullable String reason,
        List<Table> tables,
        List<Column> columns,
        List<Column> columnsRead,
        String access)
        implements QueryDescription {

    static Description of(SelectPlan plan, SharedResult result) {
        Table table = result.table;
        List<Column> columns = plan.outputs().stream()
                .map(output -> new Column(output.name(), output.value().type(), false))
                .toList();
        List<Column> read = Stream.concat(
                        Stream.of(plan.filter()), plan.outputs().stream().map(SelectPlan.Output::value))
                .flatMap(expression -> Templates.leaves(expression, Expr.ColumnRef.class).stream())
                .map(Expr.ColumnRef::position)
                .distinct()
                .sorted()
                .map(table.columns()::get)
                .toList();
        return new Description(Tier.MATCH, null, List.of(table), columns, read, result.describeAccess(plan.table()));
    }
}

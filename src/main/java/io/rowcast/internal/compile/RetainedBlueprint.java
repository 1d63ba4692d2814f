package io.rowcast.internal.compile;

import io.rowcast.internal.answer.AnswerShape;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.result.OpaqueKeys;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.retain.Flow;
import io.rowcast.internal.retain.Outlet;
import io.rowcast.internal.retain.ScanSpec;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link RetainedQuery} without its binds. */
final class RetainedBlueprint {
    private final RetainPlan plan;
    private final Function<@Nullable Object[], Flow> flow;
    private final Unbound cells;
    private final int width;
    private final boolean numbersCopies;
    private final ResultShape shape;

    RetainedBlueprint(RetainPlan plan, FlowBuilder builder, ValueRules values, OpaqueKeys opaqueKeys) {
        List<SqlType> types = plan.relation().types();
        List<Integer> key = plan.relation().key();
        List<Expr> selected = new ArrayList<>(
                plan.outputs().stream().map(SelectPlan.Output::value).toList());
        // Which of a table's equal rows came or went is not known, and those of the result differ from the table's.
        this.numbersCopies = key.stream().map(types::get).anyMatch(Relation.COPY::equals);
        for (int cell : key) {
            if (!numbersCopies && SelectPlan.positionOf(cell, selected) < 0) {
                selected.add(new Expr.ColumnRef(cell, types.get(cell)));
            }
        }
        RowLayout layout = new RowLayout(
                plan.outputs().stream().map(SelectPlan.Output::name).toList(),
                selected.stream().map(Expr::type).toList(),
                values);
        List<Integer> positions = numbersCopies
                ? null
                : key.stream()
                        .map(cell -> SelectPlan.positionOf(cell, selected))
                        .toList();
        this.plan = plan;
        this.flow = plan.relation().accept(builder);
        this.cells = builder.compile(selected);
        this.width = selected.size();
        this.shape = shapeOf(plan, layout, positions, opaqueKeys);
    }

    RetainedQuery bind(@Nullable Object[] binds) {
        Flow bound = flow.apply(binds);
        Outlet.Selected selected = new Outlet.Selected(cells.bind(binds), width, numbersCopies);
        Object identity = new Identity(
                List.of(bound, selected, shape.layout().names(), shape.layout().types()));
        return new RetainedQuery(
                plan, Arrays.asList(binds), bound, scansOf(bound).toList(), selected, shape, identity);
    }

    /** The rows of one table have the keys that tier MATCH gives them. */
    private static ResultShape shapeOf(
            RetainPlan plan, RowLayout layout, @Nullable List<Integer> key, OpaqueKeys opaqueKeys) {
        List<Relation.Scan> scans = plan.scans();
        if (key != null && plan.isRowwise()) {
            TableDefinition table = scans.get(0).table();
            List<String> names = plan.relation().key().stream()
                    .map(cell -> cell < table.columns().size()
                            ? table.columns().get(cell).label()
                            : WindowPlan.START)
                    .toList();
            return ResultShape.ofRows(table, layout, key, names, false, opaqueKeys);
        }
        String scope =
                "rows of " + scans.stream().map(scan -> scan.table().name()).toList();
        return AnswerShape.of(scope, layout, key, opaqueKeys).shape();
    }

    private static Stream<ScanSpec> scansOf(Flow flow) {
        return flow instanceof Flow.Derived derived
                ? derived.inputs().stream().flatMap(RetainedBlueprint::scansOf)
                : Stream.of((ScanSpec) flow);
    }

    /** It is looked up often, and its hash goes through all of a query. */
    private static final class Identity {
        private final List<Object> parts;
        private final int hash;

        Identity(List<Object> parts) {
            this.parts = parts;
            this.hash = parts.hashCode();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Identity that && hash == that.hash && parts.equals(that.parts);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}

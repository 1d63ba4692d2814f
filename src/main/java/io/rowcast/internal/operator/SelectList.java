package io.rowcast.internal.operator;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.result.OpaqueKeys;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.template.Lifted;
import io.rowcast.internal.template.Templates;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A compiled select list, with the key's columns appended where it lacks them. Independent of binds. */
public final class SelectList {

    private final List<Lifted> cells = new ArrayList<>();
    private final ResultShape shape;
    private final Node[] programs;
    private final boolean wholeRow;
    private final List<Object> identity;

    public SelectList(SelectPlan plan, ValueRules values, OpaqueKeys opaqueKeys) {
        TableDefinition table = plan.table();
        List<Expr> outputs = new ArrayList<>(
                plan.outputs().stream().map(SelectPlan.Output::value).toList());
        List<Integer> key = new ArrayList<>();
        for (int column : table.key()) {
            key.add(ensureSelected(
                    outputs,
                    new Expr.ColumnRef(column, table.columns().get(column).type())));
        }
        if (key.isEmpty()) {
            IntStream.range(0, outputs.size()).forEach(key::add);
        }
        programs = new Node[outputs.size()];
        int parameters = 0;
        for (int i = 0; i < programs.length; i++) {
            Lifted lifted = Lifted.from(outputs.get(i));
            cells.add(lifted);
            programs[i] = Templates.compile(lifted.template(), parameters);
            parameters += lifted.constants().size();
        }
        wholeRow = outputs.size() == table.columns().size()
                && IntStream.range(0, outputs.size()).allMatch(i -> isColumn(outputs.get(i), i));
        List<String> names =
                plan.outputs().stream().map(SelectPlan.Output::name).toList();
        List<SqlType> types = outputs.stream().map(Expr::type).toList();
        shape = ResultShape.of(table, new RowLayout(names, types, values), key, plan.wildcard(), opaqueKeys);
        identity = List.of(
                table.name(),
                names,
                types,
                plan.wildcard(),
                cells.stream().map(Lifted::template).toList());
    }

    /** The expression of each cell. */
    public List<Lifted> cells() {
        return cells;
    }

    public ResultShape shape() {
        return shape;
    }

    /** Whether a table's row is already a result's row. */
    boolean isWholeRow() {
        return wholeRow;
    }

    @Nullable
    Object[] evaluate(Frame frame) {
        @Nullable Object[] row = new Object[programs.length];
        for (int i = 0; i < row.length; i++) {
            row[i] = programs[i].cell(frame);
        }
        return row;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SelectList that && identity.equals(that.identity);
    }

    @Override
    public int hashCode() {
        return identity.hashCode();
    }

    private static int ensureSelected(List<Expr> outputs, Expr.ColumnRef column) {
        for (int i = 0; i < outputs.size(); i++) {
            if (isColumn(outputs.get(i), column.position())) {
                return i;
            }
        }
        outputs.add(column);
        return outputs.size() - 1;
    }

    private static boolean isColumn(Expr output, int position) {
        return output instanceof Expr.ColumnRef column && column.position() == position;
    }
}

package io.rowcast.internal.sql.bind;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.sql.layout.Flattener;
import io.rowcast.internal.sql.parse.JoinLimit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a query's rows come about, while it is being resolved. Expressions read cells by their {@link Binding#newCells
 * numbers}, which are unique in the query, so a condition means the same wherever it is moved.
 */
public sealed interface Step {

    List<Step> inputs();

    <C, R> R accept(Visitor<C, R> visitor, C context);

    /** The numbers of the cells that it adds. */
    default IntStream added() {
        return IntStream.empty();
    }

    /** The cells that it or anything below it adds. */
    default BitSet cells() {
        BitSet cells = new BitSet();
        added().forEach(cells::set);
        for (Step input : inputs()) {
            cells.or(input.cells());
        }
        return cells;
    }

    /** How many times it names a table. */
    default int tables() {
        int tables = inputs().isEmpty() ? 1 : 0;
        for (Step input : inputs()) {
            tables += input.tables();
        }
        return tables;
    }

    /** Conditions that each of its rows meets. */
    default List<Conjunct> facts() {
        return List.of();
    }

    default Step where(List<Conjunct> conjuncts) {
        return conjuncts.isEmpty() ? this : new Where(this, conjuncts);
    }

    /** Has no default methods, so that a new kind of step breaks each pass that must handle it. */
    interface Visitor<C, R> {
        R table(Table table, C context);

        R where(Where where, C context);

        R computed(Computed computed, C context);

        R window(Window window, C context);

        R grouped(Grouped grouped, C context);

        R top(Top top, C context);

        R join(Join join, C context);
    }

    /** A step with one input. */
    sealed interface Unary extends Step {
        Step input();

        @Override
        default List<Step> inputs() {
            return List.of(input());
        }

        @Override
        default List<Conjunct> facts() {
            return input().facts();
        }
    }

    /**
     * One use of a table.
     *
     * @param writtenName the stored parts of the table's name, as far as the query gives them
     * @param first the number of its first column
     */
    record Table(TableDefinition definition, List<String> writtenName, int first) implements Step {

        public List<Cell> columns() {
            List<Cell> columns = new ArrayList<>();
            for (ColumnDefinition column : definition.columns()) {
                columns.add(Cell.stored(Flattener.TABLE_ALIAS, column.name(), first + columns.size(), column.type()));
            }
            return columns;
        }

        @Override
        public List<Step> inputs() {
            return List.of();
        }

        @Override
        public IntStream added() {
            return IntStream.range(first, first + definition.columns().size());
        }

        @Override
        public <C, R> R accept(Visitor<C, R> visitor, C context) {
            return visitor.table(this, context);
        }
    }

    /** The rows that meet all the conjuncts. */
    record Where(Step input, List<Conjunct> conjuncts) implements Unary {

        @Override
        public List<Conjunct> facts() {
            return Lists.concat(input.facts(), conjuncts);
        }

        @Override
        public <C, R> R accept(Visitor<C, R> visitor, C context) {
            return visitor.where(this, context);
        }
    }

    /** Gives expressions cells of their own, so that an outer join can make them NULL. */
    record Computed(Step input, Map<Integer, Expr> values) implements Unary {

        @Override
        public IntStream added() {
            return values.keySet().stream().mapToInt(Integer::intValue);
        }

        @Override
        public <C, R> R accept(Visitor<C, R> visitor, C context) {
            return visitor.computed(this, context);
        }
    }

    /**
     * A TUMBLE or HOP.
     *
     * @param time its column, which may be a date
     * @param plan without its filter
     * @param first the number of the window's start, which its end follows
     * @param depth that of its input
     */
    record Window(Step input, Cell time, WindowPlan plan, int first, int depth) implements Unary {

        public Cell start() {
            return Cell.stored(Flattener.WINDOW_ALIAS, WindowPlan.START, first, plan.type());
        }

        public Cell end() {
            return Cell.stored(Flattener.WINDOW_ALIAS, WindowPlan.END, first + 1, plan.type());
        }

        public boolean isReadBy(Conjunct conjunct) {
            return added().anyMatch(conjunct.reads()::contains);
        }

        @Override
        public IntStream added() {
            return IntStream.of(first, first + 1);
        }

        @Override
        public <C, R> R accept(Visitor<C, R> visitor, C context) {
            return visitor.window(this, context);
        }
    }

    /** Groups, which may be written as SELECT DISTINCT. */
    record Grouped(Step input, Groups groups, boolean distinct) implements Unary {

        @Override
        public IntStream added() {
            return Stream.concat(groups.keys().keySet().stream(), groups.calls().keySet().stream())
                    .mapToInt(Integer::intValue);
        }

        @Override
        public List<Conjunct> facts() {
            return List.of();
        }

        @Override
        public <C, R> R accept(Visitor<C, R> visitor, C context) {
            return visitor.grouped(this, context);
        }
    }

    /** As {@link Relation.Top}. */
    record Top(
            Step input,
            List<Sort> order,
            @Nullable Expr offset,
            @Nullable Expr limit) implements Unary {

        /** Empty unless the limit is written as a whole number. */
        public OptionalLong writtenLimit() {
            return limit instanceof Expr.Constant constant && constant.value() instanceof Long count
                    ? OptionalLong.of(count)
                    : OptionalLong.empty();
        }

        @Override
        public <C, R> R accept(Visitor<C, R> visitor, C context) {
            return visitor.top(this, context);
        }
    }

    /** As {@link Relation.Join}, with the equalities among the other conditions. */
    record Join(Relation.Join.Kind kind, Step left, Step right, List<Conjunct> on) implements Step {

        public Join {
            JoinLimit.check(left.tables() + right.tables());
        }

        @Override
        public List<Step> inputs() {
            return List.of(left, right);
        }

        @Override
        public List<Conjunct> facts() {
            return kind == Relation.Join.Kind.INNER
                    ? Lists.concat(Lists.concat(left.facts(), right.facts()), on)
                    : left.facts();
        }

        @Override
        public <C, R> R accept(Visitor<C, R> visitor, C context) {
            return visitor.join(this, context);
        }
    }
}

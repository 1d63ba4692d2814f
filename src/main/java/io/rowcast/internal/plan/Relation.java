package io.rowcast.internal.plan;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A keyed set of rows, made from tables step by step. A step's expressions read the row of its input. */
public sealed interface Relation {

    /** The type of the cell that numbers the equal rows of a table without a primary key. */
    SqlType COPY = SqlType.of(TypeKind.INTEGER, "copy");

    List<Relation> inputs();

    /** Of each cell of its rows. */
    List<SqlType> types();

    /** The cells that tell its rows apart. Without any, it has at most one row. */
    List<Integer> key();

    <R> R accept(Visitor<R> visitor);

    /** Its inputs at any depth, from left to right, and then itself. */
    default Stream<Relation> all() {
        return Stream.concat(inputs().stream().flatMap(Relation::all), Stream.of(this));
    }

    /** Has no default methods, so that a new kind of step breaks each pass that must handle it. */
    interface Visitor<R> {
        R scan(Scan scan);

        R filter(Filter filter);

        R extend(Extend extend);

        R window(Window window);

        R join(Join join);

        R group(Group group);

        R top(Top top);
    }

    /** A step with one input. */
    sealed interface Unary extends Relation {
        Relation input();

        @Override
        default List<Relation> inputs() {
            return List.of(input());
        }

        @Override
        default List<SqlType> types() {
            return input().types();
        }

        @Override
        default List<Integer> key() {
            return input().key();
        }
    }

    /**
     * The rows of a table that pass a filter. Each has a cell for every column. Without a primary key, one more numbers the
     * rows that are equal.
     *
     * @param columns those that the query reads anywhere, with the primary key's, in ascending order. No other has a value
     */
    record Scan(TableDefinition table, Expr filter, List<Integer> columns) implements Relation {
        public Scan {
            columns = List.copyOf(columns);
        }

        @Override
        public List<Relation> inputs() {
            return List.of();
        }

        @Override
        public List<SqlType> types() {
            List<SqlType> own =
                    table.columns().stream().map(ColumnDefinition::type).toList();
            return table.key().isEmpty() ? both(own, List.of(COPY)) : own;
        }

        @Override
        public List<Integer> key() {
            return table.key().isEmpty() ? both(columns, List.of(table.columns().size())) : table.key();
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.scan(this);
        }
    }

    /** The rows for which a condition is true. */
    record Filter(Relation input, Expr condition) implements Unary {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.filter(this);
        }
    }

    /** Each row, followed by more cells. */
    record Extend(Relation input, List<Expr> cells) implements Unary {
        public Extend {
            cells = List.copyOf(cells);
        }

        @Override
        public List<SqlType> types() {
            return both(input.types(), cells.stream().map(Expr::type).toList());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.extend(this);
        }
    }

    /**
     * Each row once for each window that it is in, followed by the window's start and end.
     *
     * @param time a timestamp or timestamptz
     */
    record Window(Relation input, Expr time, Windows windows) implements Unary {
        /** Of the start and the end. */
        public SqlType type() {
            return new WindowPlan(time, windows, Expr.Constant.TRUE).type();
        }

        @Override
        public List<SqlType> types() {
            return both(input.types(), List.of(type(), type()));
        }

        @Override
        public List<Integer> key() {
            return both(input.key(), List.of(input.types().size()));
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.window(this);
        }
    }

    /**
     * Pairs rows for which all the equalities hold.
     *
     * @param condition what else a pair must meet, over the left row followed by the right; {@link Expr#TRUE} if nothing
     */
    record Join(Kind kind, Relation left, Relation right, List<Equality> equalities, Expr condition)
            implements Relation {
        public Join {
            equalities = List.copyOf(equalities);
        }

        /** What becomes of a left row. */
        public enum Kind {
            /** It is followed by each row that it matches. */
            INNER,
            /** The same, or by NULLs if it matches none. */
            LEFT,
            /** It is kept as it is, if it matches some row. */
            SEMI,
            /** It is kept as it is, if it matches none. */
            ANTI;

            public boolean pairs() {
                return this == INNER || this == LEFT;
            }
        }

        /** A value of the left row and one of the right, each over its own row. NULL equals nothing. */
        public record Equality(Expr left, Expr right, Ordering ordering) {}

        @Override
        public List<Relation> inputs() {
            return List.of(left, right);
        }

        @Override
        public List<SqlType> types() {
            return kind.pairs() ? both(left.types(), right.types()) : left.types();
        }

        /** A side whose whole key is tied to the other adds nothing. */
        @Override
        public List<Integer> key() {
            List<Integer> leftKey = left.key();
            List<Integer> rightKey = right.key();
            if (!kind.pairs() || ties(rightKey, Equality::right)) {
                return leftKey;
            }
            int width = left.types().size();
            List<Integer> shifted = rightKey.stream().map(cell -> cell + width).toList();
            return kind == Kind.INNER && ties(leftKey, Equality::left) ? shifted : both(leftKey, shifted);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.join(this);
        }

        private boolean ties(List<Integer> key, Function<Equality, Expr> side) {
            List<Expr> tied = equalities.stream().map(side).toList();
            return key.stream().allMatch(cell -> SelectPlan.positionOf(cell, tied) >= 0);
        }
    }

    /**
     * A row for each group: its keys, then the value of each aggregate. DISTINCT is one without aggregates.
     *
     * @param cells the keys, then the aggregates' inputs
     * @param keys without any, there is exactly one group, even of no rows
     * @param key the keys that tell groups apart. Any other is a function of them in any one state of the tables
     */
    record Group(
            Relation input, List<Expr> cells, List<Grouping.Key> keys, List<Aggregate> aggregates, List<Integer> key)
            implements Unary {
        public Group {
            cells = List.copyOf(cells);
            keys = List.copyOf(keys);
            aggregates = List.copyOf(aggregates);
            key = List.copyOf(key);
        }

        @Override
        public List<SqlType> types() {
            return both(
                    keys.stream().map(Grouping.Key::type).toList(),
                    aggregates.stream().map(Aggregate::type).toList());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.group(this);
        }
    }

    /**
     * A run of the rows in some order. Ties go by the key.
     *
     * @param offset a bigint that reads no row; null without the clause, which a NULL value is like
     * @param limit the same
     */
    record Top(
            Relation input,
            List<Sort> order,
            @Nullable Expr offset,
            @Nullable Expr limit) implements Unary {
        public Top {
            order = List.copyOf(order);
        }

        /** One item of ORDER BY, which is a cell of the input. */
        public record Sort(int cell, Ordering ordering, boolean descending, boolean nullsFirst) {

            /** Compares two rows by the first item in which they differ. */
            public static int compare(Sort[] order, @Nullable Object[] left, @Nullable Object[] right) {
                for (Sort sort : order) {
                    Object one = left[sort.cell];
                    Object other = right[sort.cell];
                    int result;
                    if (one == null || other == null) {
                        result = Boolean.compare(one == null, other == null) * (sort.nullsFirst ? -1 : 1);
                    } else {
                        result =
                                sort.descending ? sort.ordering.compare(other, one) : sort.ordering.compare(one, other);
                    }
                    if (result != 0) {
                        return result;
                    }
                }
                return 0;
            }
        }

        boolean isBounded() {
            return offset != null || limit != null;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.top(this);
        }
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}

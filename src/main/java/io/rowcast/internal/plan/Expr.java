package io.rowcast.internal.plan;

import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A typed expression over one row. Every conversion is explicit, and whatever is particular to a database sits in a
 * {@link Routine} or an {@link Ordering}.
 */
public sealed interface Expr {

    SqlType type();

    /** The operands, in order. */
    List<Expr> children();

    /** The same operation on other operands of the same types. */
    Expr withChildren(List<Expr> children);

    <R> R accept(Visitor<R> visitor);

    /** The same, with each leaf of one kind replaced. */
    default <L extends Expr> Expr replace(Class<L> kind, Function<? super L, ? extends Expr> replacement) {
        if (kind.isInstance(this)) {
            return replacement.apply(kind.cast(this));
        }
        List<Expr> operands = new ArrayList<>();
        for (Expr child : children()) {
            operands.add(child.replace(kind, replacement));
        }
        return withChildren(operands);
    }

    /** Has no default methods, so that a new kind of node breaks each pass that must handle it. */
    interface Visitor<R> {
        R column(ColumnRef column);

        R constant(Constant constant);

        R bind(Bind bind);

        R call(Call call);

        R comparison(Comparison comparison);

        R membership(Membership membership);

        R like(Like like);

        R junction(Junction junction);

        R test(Test test);

        R choice(Choice choice);

        R coalesce(Coalesce coalesce);
    }

    /** A node without operands. */
    sealed interface Leaf extends Expr {
        @Override
        default List<Expr> children() {
            return List.of();
        }

        @Override
        default Expr withChildren(List<Expr> children) {
            return this;
        }
    }

    /** A node whose value is a truth. */
    sealed interface Condition extends Expr {
        @Override
        default SqlType type() {
            return SqlType.BOOLEAN;
        }
    }

    /** The table's column at a position. */
    record ColumnRef(int position, SqlType type) implements Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.column(this);
        }
    }

    /**
     * A literal, in the Java class of its type.
     *
     * @param quoted whether it was written as a string and took its type from where it stands
     */
    record Constant(@Nullable Object value, SqlType type, boolean quoted) implements Leaf {

        public static final Expr TRUE = new Constant(true, SqlType.BOOLEAN, false);

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.constant(this);
        }
    }

    /**
     * A value supplied at registration, counted from 0, and converted to this type then.
     *
     * @param quoted whether it is a string that takes its type from where it stands
     */
    record Bind(int index, SqlType type, boolean quoted) implements Leaf {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.bind(this);
        }
    }

    /** A function, operator, cast or array constructor. Each operand has the kind of its parameter. */
    record Call(Routine routine, List<Expr> children) implements Expr {
        public Call {
            children = List.copyOf(children);
        }

        @Override
        public SqlType type() {
            return routine.result();
        }

        @Override
        public Expr withChildren(List<Expr> operands) {
            return new Call(routine, operands);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.call(this);
        }
    }

    /** Two values that the ordering can compare as they are. Word types use a {@link WordOrdering}. */
    record Comparison(ComparisonOperator operator, Expr left, Expr right, Ordering ordering) implements Condition {
        @Override
        public List<Expr> children() {
            return List.of(left, right);
        }

        @Override
        public Expr withChildren(List<Expr> children) {
            return new Comparison(operator, children.get(0), children.get(1), ordering);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.comparison(this);
        }
    }

    /** {@code value = ANY (array)}, which is also an IN list of constants. */
    record Membership(Expr value, Expr array, Ordering ordering) implements Condition {
        @Override
        public List<Expr> children() {
            return List.of(value, array);
        }

        @Override
        public Expr withChildren(List<Expr> children) {
            return new Membership(children.get(0), children.get(1), ordering);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.membership(this);
        }
    }

    /** A text against an expression of type {@link SqlType#PATTERN}. */
    record Like(Expr value, Expr pattern) implements Condition {
        @Override
        public List<Expr> children() {
            return List.of(value, pattern);
        }

        @Override
        public Expr withChildren(List<Expr> children) {
            return new Like(children.get(0), children.get(1));
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.like(this);
        }
    }

    /** AND when {@code all}, else OR, over any number of booleans. */
    record Junction(boolean all, List<Expr> children) implements Condition {
        public Junction {
            children = List.copyOf(children);
        }

        @Override
        public Expr withChildren(List<Expr> operands) {
            return new Junction(all, operands);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.junction(this);
        }
    }

    /** NOT, IS NULL or IS TRUE. The other IS forms are made of these. */
    record Test(Kind kind, Expr operand) implements Condition {
        public enum Kind {
            NOT,
            IS_NULL,
            IS_TRUE
        }

        @Override
        public List<Expr> children() {
            return List.of(operand);
        }

        @Override
        public Expr withChildren(List<Expr> children) {
            return new Test(kind, children.get(0));
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.test(this);
        }
    }

    /** A searched CASE: condition, result, condition, result and so on, then the ELSE. Results have the type's kind. */
    record Choice(List<Expr> children, SqlType type) implements Expr {
        public Choice {
            children = List.copyOf(children);
        }

        @Override
        public Expr withChildren(List<Expr> operands) {
            return new Choice(operands, type);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.choice(this);
        }
    }

    /** The first operand that is not NULL; later ones are not evaluated. Operands have the type's kind. */
    record Coalesce(List<Expr> children, SqlType type) implements Expr {
        public Coalesce {
            children = List.copyOf(children);
        }

        @Override
        public Expr withChildren(List<Expr> operands) {
            return new Coalesce(operands, type);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.coalesce(this);
        }
    }
}

package io.rowcast.internal.syntax;

import io.rowcast.internal.error.ErrorCode;
import java.util.List;

/** An expression as written, grouped by the database's precedence and not yet typed. Names are in stored form. */
public final class Syntax {

    /** The deepest tree of expressions. Every pass over one recurses, so this bounds the stack that they need. */
    public static final int MAX_DEPTH = 400;

    public enum Kind {
        /** The text is its name. Operands of this same kind name its schema and table, where they are written. */
        COLUMN,
        /** All columns, in a select list or as a call's argument. Its operands are as a column's. */
        STAR,
        STRING,
        NUMBER,
        BOOLEAN,
        NULL,
        /** The text is its index, from 0. */
        BIND,
        AND,
        OR,
        NOT,
        /** The text is what follows IS, such as {@code not null}. */
        IS,
        NOT_DISTINCT,
        /** The value, then both bounds. The text is {@code symmetric} or empty. */
        BETWEEN,
        /** The value, then the list. */
        IN,
        /** The text is a symbol, {@code like} or {@code ilike}. A third operand of the last two is the escape. */
        OPERATOR,
        /** The right side of an operator, around an array. */
        ANY,
        /** As {@link #ANY}. */
        ALL,
        /** A call, also when written with keywords, as EXTRACT is. */
        FUNCTION,
        /** A call, then the condition of its FILTER clause. */
        FILTER,
        /** The text is the type as written. */
        CAST,
        /** The text is the collation's name. A second operand, a {@link #COLUMN}, names its schema. */
        COLLATE,
        /** Condition, result, condition, result and so on, then the ELSE. */
        CASE,
        /** The value to compare, then as {@link #CASE}. */
        SIMPLE_CASE,
        ROW,
        ARRAY,
        /** The array, then one subscript for each dimension. */
        SUBSCRIPT,
        /** Around the first argument of a call. */
        DISTINCT,
        /** It has {@link Syntax#tokens} and no operands. */
        SUBQUERY
    }

    private final Kind kind;
    private final String text;
    private final List<Syntax> operands;
    private final int depth;

    private final List<Token> tokens;

    public Syntax(Kind kind, String text, List<Syntax> operands) {
        this(kind, text, operands, List.of());
    }

    private Syntax(Kind kind, String text, List<Syntax> operands, List<Token> tokens) {
        this.tokens = tokens;
        this.kind = kind;
        this.text = text;
        this.operands = List.copyOf(operands);
        this.depth =
                1 + operands.stream().mapToInt(operand -> operand.depth).max().orElse(0);
        requireDepth(depth);
    }

    public static Syntax of(Kind kind, String text, Syntax... operands) {
        return new Syntax(kind, text, List.of(operands));
    }

    public static Syntax subquery(List<Token> tokens) {
        return new Syntax(Kind.SUBQUERY, "", List.of(), tokens);
    }

    public static void requireDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    "an expression is more than " + MAX_DEPTH + " operations deep, which is the limit");
        }
    }

    public Kind kind() {
        return kind;
    }

    public String text() {
        return text;
    }

    public List<Syntax> operands() {
        return operands;
    }

    public Syntax operand(int position) {
        return operands.get(position);
    }

    /** Those of a subquery, with its parentheses. */
    public List<Token> tokens() {
        return tokens;
    }

    public boolean isQuantifier() {
        return kind == Kind.ANY || kind == Kind.ALL;
    }
}

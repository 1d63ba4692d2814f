package io.rowcast.internal.dialect;

import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** How a database's SQL is written, where databases differ. Thread-safe. */
public interface SyntaxRules {

    /** Splits a query into tokens, without comments. The last one is {@link Token.Kind#END}. */
    List<Token> tokens(String sql);

    /** As {@link #tokens}, for a definition: SQL as the database itself reads and writes it. */
    List<Token> tokensWithoutPlaceholders(String sql);

    /** The position after the longest type name that starts with the name at {@code start}. */
    int endOfTypeName(List<Token> tokens, int start);

    /** The type, as a cast would name it, of a literal that is written after a type's name. */
    String literalType(String writtenType);

    /**
     * How tightly an operator binds; more is tighter, and the least is 1. Besides symbols there are {@code or}, {@code
     * and}, {@code not}, {@code is}, {@code between}, {@code in}, {@code like}, {@code escape}, {@code at}, {@code
     * collate}, and {@code [} for a subscript.
     */
    int precedence(String operator, boolean prefix);

    /** Whether {@code a operator b operator c} may be written without parentheses. */
    boolean chains(String operator);

    /** The name of a {@link Syntax.Kind#FUNCTION}, written so that arguments with commas between them can follow. */
    String writtenFunction(String name);

    /** The SQL before, between and after the arguments of a {@link Syntax.Kind#FUNCTION}: one piece more than it has. */
    default List<String> writtenCall(String name, int arguments) {
        if (arguments == 0) {
            return List.of(writtenFunction(name) + "( )");
        }
        List<String> pieces = new ArrayList<>(Collections.nCopies(arguments + 1, ","));
        pieces.set(0, writtenFunction(name) + "(");
        pieces.set(arguments, ")");
        return pieces;
    }

    /** How to write the text of a {@link Syntax.Kind#OPERATOR}, or {@code is not distinct from}. */
    default String writtenOperator(String operator) {
        return operator;
    }

    /** Where an item of ORDER BY puts NULLs if it does not say. */
    default boolean nullsFirst(boolean descending) {
        return descending;
    }

    /** Whether a subquery in a FROM clause must have an alias. */
    boolean needsSubqueryAlias();

    /** Whether a name in GROUP BY may mean a result column although the rows have a column of that name. */
    default boolean mayGroupByAlias() {
        return false;
    }

    /** The name of a result column that has no alias. */
    String outputName(Syntax expression);

    /** Whether every table has a column of this name that its row changes do not carry. */
    boolean isSystemColumn(String name);

    /** The time zone of this name; empty unless the database and Java take the name for the same one. */
    Optional<ZoneId> zone(String name);

    /** Whether a grouped query may read a column that is not grouped, which then has the value of any row. */
    default boolean allowsUngroupedColumns() {
        return false;
    }

    /** Whether a comma binds as tightly as JOIN, each takes one item on its right, and any may have or lack a condition. */
    default boolean hasFlatJoins() {
        return false;
    }

    /** Whether the columns of a join's USING come first in {@code *}, and not where the left side has them. */
    default boolean movesUsingColumnsFirst() {
        return true;
    }

    /** When a bare name in a condition stands for an alias of the select list. */
    enum Aliases {
        NONE,
        /** If the rows have no column of that name. */
        AFTER_COLUMNS,
        /** Also if they have, unless it is grouped or inside an aggregate. */
        BEFORE_COLUMNS
    }

    /** Which of those holds in {@code WHERE}, or in {@code HAVING}. */
    default Aliases aliasesIn(String clause) {
        return Aliases.NONE;
    }

    /** Whether it has {@code LIMIT offset, count}. */
    default boolean hasLimitWithComma() {
        return false;
    }

    /** Why a query is left to the database, if it has syntax of the database's own that the parser would call malformed. */
    default Optional<String> unserved(List<Token> tokens) {
        return Optional.empty();
    }
}

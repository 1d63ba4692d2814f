package io.rowcast.internal.sql.bind;

import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.sql.parse.SelectSyntax;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The columns of one SELECT, to which GROUP BY and ORDER BY can refer by name or by position. */
final class SelectList {

    private static final int MAX_COLUMNS = 1664;
    private static final Set<Syntax.Kind> LITERALS =
            Set.of(Syntax.Kind.NUMBER, Syntax.Kind.STRING, Syntax.Kind.BOOLEAN, Syntax.Kind.NULL);

    private final Scope scope;
    private final ExpressionRules rules;
    private final ExprNumbers numbers;
    private final List<Cell> columns = new ArrayList<>();

    SelectList(Scope scope, ExprNumbers numbers) {
        this.scope = scope;
        this.rules = scope.binding().rules;
        this.numbers = numbers;
    }

    /** A string or NULL among them has no type yet. */
    List<Cell> columns() {
        return columns;
    }

    void add(SelectSyntax.Item item, Binder binder) {
        Syntax value = item.value();
        String alias = item.alias();
        if (value.kind() == Syntax.Kind.STAR) {
            columns.addAll(scope.columns(value));
        } else if (value.kind() == Syntax.Kind.COLUMN) {
            columns.add(scope.cell(value).named(alias == null ? value.text() : alias));
        } else {
            Operand typed = binder.bind(value);
            columns.add(new Cell(alias == null ? rules.syntax().outputName(value) : alias, typed, value, scope));
        }
        if (columns.size() > MAX_COLUMNS) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("the query selects more than 1,664 columns, which is the limit");
        }
    }

    /** The position of the column that a number or a bare name stands for; else -1. */
    int positionOf(Syntax reference, String clause) {
        if (LITERALS.contains(reference.kind())) {
            return numbered(reference, clause);
        }
        if (reference.kind() != Syntax.Kind.COLUMN || !reference.operands().isEmpty()) {
            return -1;
        }
        int found = -1;
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equals(reference.text())) {
                if (found >= 0 && !areSame(columns.get(found), columns.get(i))) {
                    throw ErrorCode.INVALID_SQL.exception(clause + " " + Token.excerpt(reference.text())
                            + " is ambiguous: the select list has two columns of that name");
                }
                found = found < 0 ? i : found;
            }
        }
        return found;
    }

    /** Whether a column of the rows has its name in common with another value of this list. */
    boolean hides(Syntax column) {
        return column.operands().isEmpty()
                && columns.stream()
                        .anyMatch(own -> own.name().equals(column.text()) && !areSame(own, scope.cell(column)));
    }

    boolean has(Cell value) {
        return columns.stream().anyMatch(column -> areSame(column, value));
    }

    private boolean areSame(Cell one, Cell other) {
        return numbers.of(one.expr()) == numbers.of(other.expr())
                && one.value().derivation() == other.value().derivation()
                && Objects.equals(one.value().collation(), other.value().collation());
    }

    private int numbered(Syntax literal, String clause) {
        if (literal.kind() != Syntax.Kind.NUMBER
                || !(rules.number(literal.text()).expr() instanceof Expr.Constant constant
                        && constant.value() instanceof Integer position)) {
            throw ErrorCode.INVALID_SQL.exception(
                    "a constant in " + clause + " must be a whole number: the position of a column in the select list");
        }
        if (position < 1 || position > columns.size()) {
            throw ErrorCode.INVALID_SQL.exception(clause + " position " + position
                    + " is not in the select list, whose positions are 1 to " + columns.size());
        }
        return position - 1;
    }
}

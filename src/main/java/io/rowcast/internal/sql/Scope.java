package io.rowcast.internal.sql;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.util.List;

/** The rows that a SELECT reads, under the name by which its expressions know them. */
final class Scope {

    private final Rows rows;
    private final List<String> name;
    private final ExpressionRules rules;
    private final PlanSize expansion;

    /**
     * @param name with the schema if that may be written too; empty for a subquery without an alias
     * @param expansion is charged for each use of a computed column
     */
    Scope(Rows rows, List<String> name, ExpressionRules rules, PlanSize expansion) {
        this.rows = rows;
        this.name = name;
        this.rules = rules;
        this.expansion = expansion;
    }

    Rows rows() {
        return rows;
    }

    boolean has(String column) {
        return rows.columns().stream().anyMatch(cell -> cell.name().equals(column));
    }

    /** The value of a column, to be put in its place. */
    Operand value(Syntax column) {
        Cell cell = cell(column);
        if (!(cell.expr() instanceof Expr.Leaf)) {
            expansion.count(cell.expr());
        }
        return cell.value();
    }

    Cell cell(Syntax column) {
        requireTable(column);
        Cell found = null;
        for (Cell cell : rows.columns()) {
            if (cell.name().equals(column.text())) {
                if (found != null) {
                    throw ErrorCode.INVALID_SQL.exception(Token.excerpt(column.text()) + " is ambiguous: " + described()
                            + " has two columns of that name. Rename one of them");
                }
                found = cell;
            }
        }
        if (found == null) {
            throw unknown(column.text(), !column.operands().isEmpty());
        }
        return found;
    }

    /** Checks what stands before the dot of a column or a {@code *}. */
    void requireTable(Syntax qualified) {
        List<String> qualifier = qualified.operands().stream().map(Syntax::text).toList();
        if (qualifier.size() > name.size()
                || !qualifier.equals(name.subList(name.size() - qualifier.size(), name.size()))) {
            throw ErrorCode.UNKNOWN_TABLE.exception(Token.excerpt(String.join(".", qualifier))
                    + " is not in the FROM clause. "
                    + (name.isEmpty() ? "Give the subquery an alias" : "Did you mean '" + visibleName() + "'?"));
        }
    }

    private RowcastException unknown(String column, boolean qualified) {
        if (rows.depth() == 0 && rules.syntax().isSystemColumn(column)) {
            return ErrorCode.NEEDS_REREAD.exception(
                    "the query reads the system column " + column + ", which changes do not carry");
        }
        if (qualified ? rules.mayTakeRow(column) : column.equals(visibleName())) {
            return ErrorCode.NEEDS_REREAD.exception("the query uses a whole row as a value");
        }
        return ErrorCode.UNKNOWN_COLUMN.exception(
                "the query reads " + Token.excerpt(column) + ", which " + described() + " lacks."
                        + Suggestions.forName(column, rows.columns().stream().map(Cell::name)));
    }

    private String described() {
        if (rows.depth() == 0) {
            return rows.table().name().toString();
        }
        return name.isEmpty() ? "the subquery" : Token.excerpt(visibleName());
    }

    private String visibleName() {
        return name.isEmpty() ? "" : name.get(name.size() - 1);
    }
}

package io.rowcast.internal.sql;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table that a query reads, under the name by which its expressions know it. */
final class Scope {

    private final TableDefinition table;
    private final @Nullable String alias;
    private final ExpressionRules rules;

    Scope(TableDefinition table, @Nullable String alias, ExpressionRules rules) {
        this.table = table;
        this.alias = alias;
        this.rules = rules;
    }

    TableDefinition table() {
        return table;
    }

    Operand column(List<String> qualifier, String name) {
        requireTable(qualifier);
        int position = table.positionOf(name);
        if (position >= 0) {
            return Operand.column(position, table.columns().get(position).type());
        }
        if (rules.syntax().isSystemColumn(name)) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query reads the system column " + name + ", which changes do not carry");
        }
        if (qualifier.isEmpty() ? name.equals(visibleName()) : rules.mayTakeRow(name)) {
            throw ErrorCode.NEEDS_REREAD.exception("the query uses a whole row as a value");
        }
        throw ErrorCode.UNKNOWN_COLUMN.exception("the query reads " + Token.excerpt(name) + ", which " + table.name()
                + " lacks." + Suggestions.forName(name, table.columns().stream().map(ColumnDefinition::name)));
    }

    /** Checks what stands before the dot of a column or a {@code *}. */
    void requireTable(List<String> qualifier) {
        if (!qualifier.isEmpty()
                && !qualifier.equals(List.of(visibleName()))
                && !(alias == null && qualifier.equals(List.of(table.name().schema(), visibleName())))) {
            throw ErrorCode.UNKNOWN_TABLE.exception(Token.excerpt(String.join(".", qualifier))
                    + " is not in the FROM clause. Did you mean '" + visibleName() + "'?");
        }
    }

    private String visibleName() {
        return alias == null ? table.name().name() : alias;
    }
}

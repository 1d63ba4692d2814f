package io.rowcast.internal.sql.bind;

import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.sql.parse.SelectSyntax;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the select list's expressions in the place of their aliases, in a condition of a database that allows them there. */
final class SelectAliases {

    private final SelectSyntax select;
    private final Scope scope;
    private final SyntaxRules.Aliases rule;

    private SelectAliases(SelectSyntax select, Scope scope, SyntaxRules.Aliases rule) {
        this.select = select;
        this.scope = scope;
        this.rule = rule;
    }

    static @Nullable Syntax replacedIn(String clause, @Nullable Syntax condition, SelectSyntax select, Scope scope) {
        SyntaxRules.Aliases rule = scope.binding().rules.syntax().aliasesIn(clause);
        return condition == null || rule == SyntaxRules.Aliases.NONE
                ? condition
                : new SelectAliases(select, scope, rule).replace(condition, false);
    }

    private Syntax replace(Syntax syntax, boolean inAggregate) {
        if (syntax.kind() == Syntax.Kind.COLUMN) {
            return syntax.operands().isEmpty() ? meaning(syntax, inAggregate) : syntax;
        }
        if (syntax.kind() == Syntax.Kind.STAR || syntax.operands().isEmpty()) {
            return syntax;
        }
        boolean inner = inAggregate
                || (syntax.kind() == Syntax.Kind.FUNCTION
                        && scope.binding().rules.aggregates().isAggregate(syntax.text()));
        List<Syntax> operands = new ArrayList<>();
        for (Syntax operand : syntax.operands()) {
            operands.add(replace(operand, inner));
        }
        return new Syntax(syntax.kind(), syntax.text(), operands);
    }

    private Syntax meaning(Syntax column, boolean inAggregate) {
        String name = column.text();
        if (scope.has(name) && (rule == SyntaxRules.Aliases.AFTER_COLUMNS || inAggregate || isGrouped(name))) {
            return column;
        }
        List<Syntax> named = select.items().stream()
                .filter(item -> name.equals(item.alias()))
                .map(SelectSyntax.Item::value)
                .toList();
        if (named.size() > 1) {
            throw ErrorCode.NEEDS_REREAD.exception("the select list has two columns named " + Token.excerpt(name));
        }
        return named.isEmpty() ? column : named.get(0);
    }

    private boolean isGrouped(String name) {
        List<Syntax> keys = select.groupBy();
        return keys != null
                && keys.stream()
                        .anyMatch(key ->
                                key.kind() == Syntax.Kind.COLUMN && key.text().equals(name));
    }
}

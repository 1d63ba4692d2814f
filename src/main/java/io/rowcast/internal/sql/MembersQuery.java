package io.rowcast.internal.sql;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.sql.bind.Lists;
import io.rowcast.internal.sql.bind.Scope;
import io.rowcast.internal.sql.parse.FromSyntax;
import io.rowcast.internal.sql.parse.SelectSyntax;
import io.rowcast.internal.sql.parse.SyntaxWriter;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Syntax.Kind;
import io.rowcast.internal.syntax.SyntaxTrees;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes a policy's subquery as a query of its own. Columns and aliases stay as they are written, so a name either means what
 * it meant in the policy or, if it meant the protected table, nothing at all.
 */
final class MembersQuery {

    private final PolicyText policy;
    private final Analyzer analyzer;
    private final Dialect dialect;
    private final List<FoldedRule.Parameter> parameters = new ArrayList<>();
    private final Set<FoldedRule.Parameter> required = new LinkedHashSet<>();
    private final List<TableDefinition> tables = new ArrayList<>();

    MembersQuery(PolicyText policy, Analyzer analyzer, Dialect dialect) {
        this.policy = policy;
        this.analyzer = analyzer;
        this.dialect = dialect;
    }

    /** The value and the conditions are expanded. */
    FoldedRule.Members write(Syntax value, FromSyntax from, List<Syntax> conditions) {
        String sql = "select distinct " + sql(value) + rest(from, conditions);
        return new FoldedRule.Members(sql, List.copyOf(parameters));
    }

    /** The settings without which the database would raise an error. */
    Set<FoldedRule.Parameter> required() {
        return required;
    }

    List<TableDefinition> tables() {
        return tables;
    }

    /** Refuses a subquery whose rows are not simply those that its FROM and WHERE give. */
    static SelectSyntax plain(SelectSyntax select, boolean exists) {
        if (select.groupBy() != null
                || select.having() != null
                || !select.orderBy().isEmpty()
                || select.offset() != null
                || (select.limit() != null && !(exists && SyntaxTrees.is(select.limit(), Kind.NUMBER, "1")))) {
            throw ErrorCode.NEEDS_REREAD.exception("a subquery has GROUP BY, HAVING, ORDER BY, LIMIT or OFFSET");
        }
        if (exists
                && !select.items().stream()
                        .allMatch(item -> item.value().kind() != Kind.FUNCTION
                                && item.value().kind() != Kind.SUBQUERY
                                && SyntaxTrees.values(item.value()).stream()
                                        .allMatch(operand ->
                                                operand.kind() == Kind.STRING || operand.kind() == Kind.NULL))) {
            throw ErrorCode.NEEDS_REREAD.exception("an EXISTS selects more than columns and literals");
        }
        if (!exists && select.items().size() != 1) {
            throw ErrorCode.NEEDS_REREAD.exception("a subquery does not select one value");
        }
        return select;
    }

    /** Whether a column in a subquery's WHERE is one of its own FROM clause, which the database tries first. */
    boolean isOf(FromSyntax from, Syntax column) {
        if (from instanceof FromSyntax.Join join) {
            return isOf(join.left(), column) || isOf(join.right(), column);
        }
        TableDefinition table = table(from);
        List<String> qualifier = column.operands().stream().map(Syntax::text).toList();
        if (qualifier.isEmpty()) {
            return table.positionOf(column.text()) >= 0 || analyzer.syntax().isSystemColumn(column.text());
        }
        List<String> name = from instanceof FromSyntax.Aliased aliased
                ? List.of(aliased.alias())
                : List.of(table.name().schema(), table.name().name());
        return new Scope.Range(name, List.of(), table).isCalled(qualifier);
    }

    private TableDefinition table(FromSyntax item) {
        FromSyntax bare =
                item instanceof FromSyntax.Aliased aliased && aliased.columns().isEmpty() ? aliased.item() : item;
        if (!(bare instanceof FromSyntax.Named named)) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the FROM clause of a subquery has more than tables, their aliases and joins");
        }
        return analyzer.table(quoted(named.name(), "."));
    }

    private String rest(FromSyntax from, List<Syntax> conditions) {
        return " from " + from(from)
                + (conditions.isEmpty() ? "" : " where ")
                + conditions.stream().map(this::sql).collect(Collectors.joining(" and "));
    }

    /** With its schema, a table's name cannot be taken for a shared view's. */
    private String from(FromSyntax item) {
        if (item instanceof FromSyntax.Join join) {
            return join(join);
        }
        TableDefinition table = table(item);
        tables.add(table);
        QualifiedName name = table.name();
        return quoted(List.of(name.schema(), name.name()), ".")
                + (item instanceof FromSyntax.Aliased aliased ? " as " + dialect.quote(aliased.alias()) : "");
    }

    private String join(FromSyntax.Join join) {
        Syntax on = join.on();
        boolean cross = on == null && join.using().isEmpty() && !join.natural();
        String kind = switch (join.kind()) {
            case INNER -> cross ? " cross" : "";
            case LEFT -> " left";
            case RIGHT -> " right";
        };
        return "(" + from(join.left()) + (join.natural() ? " natural" : "") + kind + " join " + from(join.right())
                + (on == null ? "" : " on " + sql(policy.expand(on)))
                + (join.using().isEmpty() ? "" : " using (" + quoted(join.using(), ", ") + ")") + ")";
    }

    private String sql(Syntax expanded) {
        List<Token> tokens = new ArrayList<>();
        new SyntaxWriter(dialect, analyzer.syntax(), column -> tokens.add(Tokens.verbatim(column.text())), tokens)
                .write(spelled(expanded));
        return dialect.reads().write(tokens);
    }

    /** Columns, binds and subqueries become columns whose text is their SQL. */
    private Syntax spelled(Syntax syntax) {
        if (SyntaxTrees.is(syntax, Kind.FUNCTION, "exists") && PolicyText.endsInSet(syntax)) {
            return Syntax.of(Kind.COLUMN, "exists (" + nested(syntax.operand(0), true) + ")");
        }
        return switch (syntax.kind()) {
            case COLUMN ->
                Syntax.of(
                        Kind.COLUMN,
                        quoted(
                                Lists.concat(syntax.operands(), List.of(syntax)).stream()
                                        .map(Syntax::text)
                                        .toList(),
                                "."));
            case BIND ->
                policy.identity(syntax).parameter() instanceof FoldedRule.Value
                        ? Syntax.of(Kind.COLUMN, placeholder(syntax))
                        : Syntax.of(Kind.CAST, SqlType.TEXT.name(), Syntax.of(Kind.COLUMN, placeholder(syntax)));
            case SUBQUERY -> Syntax.of(Kind.COLUMN, nested(syntax, false));
            case STAR, FILTER, DISTINCT ->
                throw ErrorCode.NEEDS_REREAD.exception("a subquery has *, FILTER or DISTINCT in a value");
            default -> SyntaxTrees.map(syntax, this::spelled);
        };
    }

    private String placeholder(Syntax bind) {
        PolicyText.Identity identity = policy.identity(bind);
        if (identity.required()) {
            required.add(identity.parameter());
        }
        if (!parameters.contains(identity.parameter())) {
            parameters.add(identity.parameter());
        }
        return "$" + (parameters.indexOf(identity.parameter()) + 1);
    }

    private String nested(Syntax subquery, boolean exists) {
        SelectSyntax select = plain(policy.select(subquery), exists);
        Syntax where = select.where();
        return "select "
                + (exists ? "1" : sql(policy.expand(select.items().get(0).value())))
                + rest(select.from(), where == null ? List.of() : List.of(policy.expand(where)));
    }

    private String quoted(List<String> names, String separator) {
        return names.stream().map(dialect::quote).collect(Collectors.joining(separator));
    }
}

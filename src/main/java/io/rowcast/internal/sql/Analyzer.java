package io.rowcast.internal.sql;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.OwnTables;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.RowRule;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.plan.QueryPlan;
import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.sql.bind.Binder;
import io.rowcast.internal.sql.bind.Binding;
import io.rowcast.internal.sql.bind.Cell;
import io.rowcast.internal.sql.bind.PlanSize;
import io.rowcast.internal.sql.bind.Resolved;
import io.rowcast.internal.sql.bind.Resolver;
import io.rowcast.internal.sql.bind.Scope;
import io.rowcast.internal.sql.bind.Step;
import io.rowcast.internal.sql.bind.Suggestions;
import io.rowcast.internal.sql.layout.FlatSelect;
import io.rowcast.internal.sql.layout.Flattener;
import io.rowcast.internal.sql.layout.RelationLayout;
import io.rowcast.internal.sql.layout.SingleTable;
import io.rowcast.internal.sql.parse.Placeholders;
import io.rowcast.internal.sql.parse.SelectParser;
import io.rowcast.internal.sql.parse.StatementCheck;
import io.rowcast.internal.sql.parse.VirtualTables;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses queries and resolves them against one schema. Thread-safe. Every refusal is a {@link RowcastException}. */
public final class Analyzer {

    private static final int MAX_SQL_BYTES = 1 << 20;

    private final Dialect dialect;
    private final DatabaseSchema schema;
    private final ExpressionRules rules;
    private final VirtualTables virtualTables;

    public Analyzer(Dialect dialect, DatabaseSchema schema) {
        this(dialect, schema, Map.of());
    }

    /** Each view is the text of a query, under its name as written in SQL. */
    public Analyzer(Dialect dialect, DatabaseSchema schema, Map<String, String> views) {
        this.dialect = dialect;
        this.schema = schema;
        this.rules = dialect.expressions(schema);
        this.virtualTables = new VirtualTables(dialect, schema, rules.syntax(), views);
    }

    /** Checks a query's size and nesting and finds its placeholders, without parsing it. */
    public SqlText scan(String sql) {
        Placeholders placeholders = new Placeholders(StatementCheck.check(sql, statement(sql)));
        return new SqlText(sql, placeholders.count(), placeholders.names());
    }

    /** As {@link #plan}, for a query that needs no held rows. */
    public SelectPlan analyze(SqlText text, List<SqlType> bindTypes) {
        return singleTable(resolve(text, bindTypes), SingleTable::of).plan();
    }

    /**
     * Plans a query whose binds have these types: one for each of {@link SqlText#bindCount()}. One that needs no held rows is
     * a {@link SelectPlan}.
     */
    public QueryPlan plan(SqlText text, List<SqlType> bindTypes) {
        return plan(resolve(text, bindTypes), SingleTable::of);
    }

    /** As {@link #plan}, for windows that close or expire. Only a fold lets go of them, so it keeps MIN and MAX too. */
    public QueryPlan planEvicting(SqlText text, List<SqlType> bindTypes) {
        return plan(resolve(text, bindTypes), SingleTable::withOccurrences);
    }

    private static QueryPlan plan(Resolved resolved, Function<Resolved, @Nullable SingleTable> layout) {
        SingleTable single = layout.apply(resolved);
        return single != null ? single.plan() : RelationLayout.of(resolved).plan();
    }

    /** As {@link #plan}, from held rows even if the query itself needs none. */
    public RetainPlan retain(SqlText text, List<SqlType> bindTypes) {
        return RelationLayout.of(resolve(text, bindTypes)).plan();
    }

    /** For asking the database for the rows of a {@link SelectPlan}. */
    public FlatSelect flatten(String sql, List<SqlType> bindTypes) {
        return flatten(sql, bindTypes, resolved -> singleTable(resolved, SingleTable::withOccurrences));
    }

    /**
     * As {@link #retain}, for asking the database for the rows of one of {@link RetainPlan#scans}, or more.
     *
     * @param columns the positions in its table of the columns to select
     */
    public FlatSelect flattenScan(String sql, List<SqlType> bindTypes, int scan, List<Integer> columns) {
        return flatten(
                sql,
                bindTypes,
                resolved -> SingleTable.of(RelationLayout.of(resolved).scans().get(scan), columns, resolved.binding()));
    }

    private FlatSelect flatten(String sql, List<SqlType> bindTypes, Function<Resolved, SingleTable> part) {
        List<Token> tokens = StatementCheck.check(sql, statement(sql));
        Placeholders placeholders = new Placeholders(tokens, true);
        requireBinds(placeholders.count(), bindTypes);
        List<SqlType> useTypes =
                placeholders.uses().stream().map(bindTypes::get).toList();
        return new Flattener(dialect, rules.syntax())
                .flatten(part.apply(resolve(sql, tokens, placeholders, useTypes)), placeholders.uses());
    }

    private static SingleTable singleTable(Resolved resolved, Function<Resolved, @Nullable SingleTable> layout) {
        SingleTable single = layout.apply(resolved);
        if (single == null) {
            // It may have a more telling reason.
            RelationLayout.of(resolved);
            throw ErrorCode.NEEDS_REREAD.exception("the query needs held rows");
        }
        return single;
    }

    private Resolved resolve(SqlText text, List<SqlType> bindTypes) {
        requireBinds(text.bindCount(), bindTypes);
        List<Token> tokens = StatementCheck.check(text.sql(), statement(text.sql()));
        Resolved resolved = resolve(text.sql(), tokens, new Placeholders(tokens), bindTypes);
        List<String> stored = resolved.rows().columns().stream().map(Cell::name).toList();
        return resolved.named(dialect.resultNames(schema, text.sql(), tokens, stored));
    }

    private static void requireBinds(int count, List<SqlType> bindTypes) {
        if (bindTypes.size() != count) {
            throw ErrorCode.WRONG_BINDS.exception(
                    "the query takes " + count + " binds, but " + bindTypes.size() + " were given");
        }
    }

    private Resolved resolve(String sql, List<Token> tokens, Placeholders placeholders, List<SqlType> types) {
        return new Resolver(sql, dialect, rules, this::table, placeholders, types).resolve(tokens);
    }

    /** What a generated column holds, in terms of the row's other cells; empty unless the engine can be exact. */
    public Optional<Expr> generation(TableDefinition table, int position) {
        ColumnDefinition column = table.columns().get(position);
        if (column.expression() == null) {
            return Optional.empty();
        }
        try {
            String sql = "select (" + column.expression() + ")";
            List<Token> tokens = StatementCheck.check(sql, rules.syntax().tokensWithoutPlaceholders(sql));
            Placeholders placeholders = new Placeholders(tokens);
            if (placeholders.count() > 0) {
                return Optional.empty();
            }
            int last = tokens.size() - 1;
            Syntax syntax = new SelectParser(sql, placeholders, dialect, rules.syntax())
                    .expression(tokens.subList(0, last), tokens.get(last));
            Binding binding = new Binding(rules, List.of(), placeholders::bindOf);
            Step.Table rows = new Step.Table(
                    table, List.of(), binding.newCells(table.columns().size()));
            Scope scope = Scope.of(rows, null, binding);
            Binder binder = new Binder(scope, Binder.Aggregates.refusedIn("a generated column", scope));
            Expr value = rules.stored(binder.bind(syntax), column.type());
            new PlanSize().count(value);
            return Optional.of(value);
        } catch (RowcastException onlyTheDatabaseCan) {
            return Optional.empty();
        }
    }

    /** A table's policies as one filter. If they cannot be that, the refusal is {@code NEEDS_REREAD}, with the reason. */
    public FoldedRule fold(TableDefinition table, RowRule rule) {
        return new RuleFolder(this, dialect, rules, table, rule, null).fold();
    }

    /** The same for a rule of the application's. */
    public FoldedRule fold(TableDefinition table, RuleShape shape) {
        RowRule rule = new RowRule(List.of(shape.condition()), List.of(), List.of(), shape.tables(), shape.obstacle());
        return new RuleFolder(this, dialect, rules, table, rule, shape).fold();
    }

    /** The table that a name, written as in SQL, stands for. */
    public TableDefinition table(String name) {
        List<Token> tokens = tokens(name);
        boolean qualified =
                tokens.size() == 4 && tokens.get(1).is(".") && tokens.get(2).isName();
        if (!tokens.get(0).isName() || !(qualified || tokens.size() == 2)) {
            throw ErrorCode.UNKNOWN_TABLE.exception(
                    Token.excerpt(name) + " is not a table's name. Write orders, shop.orders or \"Orders\"");
        }
        return table(tokens.stream()
                .filter(Token::isName)
                .map(token -> dialect.storedName(token.text()))
                .toList());
    }

    public SyntaxRules syntax() {
        return rules.syntax();
    }

    /** As {@link #tokens}, for a query: one statement, whose WITH clause has the virtual tables that it uses. */
    public List<Token> statement(String sql) {
        return virtualTables.declareIn(sql, tokens(sql));
    }

    /** A text's tokens, the last of which marks its end. */
    public List<Token> tokens(String sql) {
        if (sql.length() > MAX_SQL_BYTES || sql.getBytes(StandardCharsets.UTF_8).length > MAX_SQL_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("the query is longer than 1 MiB, which is the limit");
        }
        return rules.syntax().tokens(sql);
    }

    private TableDefinition table(List<String> parts) {
        if (parts.size() > 2) {
            throw ErrorCode.NEEDS_REREAD.exception("the query names a database before the schema");
        }
        String name = parts.get(parts.size() - 1);
        return schema.table(parts.size() == 2 ? parts.get(0) : null, name).orElseThrow(() -> unknownTable(parts, name));
    }

    private RowcastException unknownTable(List<String> parts, String name) {
        if (OwnTables.includeInAnyCase(name)) {
            return OwnTables.refusal(Token.excerpt(String.join(".", parts)));
        }
        Set<QualifiedName> known = schema.tables().keySet();
        String hint = known.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .map(table -> " Did you mean '" + table + "'?")
                .orElseGet(() -> Suggestions.forName(name, known.stream().map(QualifiedName::name)));
        return ErrorCode.UNKNOWN_TABLE.exception(
                "there is no table " + Token.excerpt(String.join(".", parts)) + "." + hint);
    }
}

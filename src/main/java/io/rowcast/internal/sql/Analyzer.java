package io.rowcast.internal.sql;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** Parses queries and resolves them against one schema. Thread-safe. Every refusal is a {@link RowcastException}. */
public final class Analyzer {

    private static final int MAX_SQL_BYTES = 1 << 20;
    private static final int MAX_OUTPUTS = 1664;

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

    /** Plans a query whose binds have these types: one for each of {@link SqlText#bindCount()}. */
    public SelectPlan analyze(SqlText text, List<SqlType> bindTypes) {
        if (bindTypes.size() != text.bindCount()) {
            throw ErrorCode.WRONG_BINDS.exception(
                    "the query takes " + text.bindCount() + " binds, but " + bindTypes.size() + " were given");
        }
        List<Token> tokens = StatementCheck.check(text.sql(), statement(text.sql()));
        ParserInput input = new ParserInput(text.sql(), tokens, rules.syntax());
        PlainSelect select = plainSelect(input.parse());
        SyntaxReader reader = new SyntaxReader(input, new Placeholders(tokens), dialect, rules.syntax());
        Scope scope = scope(select, reader);
        Binder binder = new Binder(scope, rules, bindTypes);
        List<SelectPlan.Output> outputs = new ArrayList<>();
        for (SelectItem<?> item : select.getSelectItems()) {
            outputs.addAll(outputs(item, reader, scope, binder));
            if (outputs.size() > MAX_OUTPUTS) {
                throw ErrorCode.LIMIT_EXCEEDED.exception(
                        "the query selects more than 1,664 columns, which is the limit");
            }
        }
        Expr filter = select.getWhere() == null
                ? Expr.TRUE
                : rules.condition(binder.bind(reader.read(select.getWhere())), "WHERE")
                        .expr();
        boolean wildcard =
                select.getSelectItems().size() == 1 && select.getSelectItem(0).getExpression() instanceof AllColumns;
        SelectPlan plan = new SelectPlan(scope.table(), filter, outputs, wildcard);
        PlanSize.check(plan);
        return plan;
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
            ParserInput input = new ParserInput(sql, tokens, rules.syntax());
            Placeholders placeholders = new Placeholders(tokens);
            if (placeholders.count() > 0) {
                return Optional.empty();
            }
            Syntax syntax = new SyntaxReader(input, placeholders, dialect, rules.syntax())
                    .read(plainSelect(input.parse()).getSelectItem(0).getExpression());
            Binder binder = new Binder(new Scope(table, null, rules), rules, List.of());
            Expr value = rules.stored(binder.bind(syntax), column.type());
            PlanSize.check(new SelectPlan(table, value, List.of(), false));
            return Optional.of(value);
        } catch (RowcastException onlyTheDatabaseCan) {
            return Optional.empty();
        }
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

    private static PlainSelect plainSelect(Statement statement) {
        Statement inner = statement;
        while (inner instanceof ParenthesedSelect parentheses && parentheses.getAlias() == null) {
            inner = parentheses.getSelect();
        }
        if (inner instanceof PlainSelect select && select.getAlias() == null) {
            return select;
        }
        throw ErrorCode.INVALID_SQL.exception("the query is not of the form SELECT ... FROM ... WHERE ...");
    }

    private Scope scope(PlainSelect select, SyntaxReader reader) {
        if (select.getFromItem() == null) {
            throw ErrorCode.NEEDS_REREAD.exception("the query reads no table");
        }
        if (select.getJoins() != null && !select.getJoins().isEmpty()) {
            throw ErrorCode.NEEDS_REREAD.exception("the query joins tables");
        }
        if (!(select.getFromItem() instanceof Table from)) {
            throw ErrorCode.NEEDS_REREAD.exception("the query's FROM clause is not the name of a table");
        }
        TableDefinition table = table(reader.names(from));
        if (table.inexactReason() != null) {
            throw ErrorCode.NEEDS_REREAD.exception(table.inexactReason());
        }
        return new Scope(table, alias(from.getAlias(), reader), rules);
    }

    private TableDefinition table(List<String> parts) {
        if (parts.size() > 2) {
            throw ErrorCode.NEEDS_REREAD.exception("the query names a database before the schema");
        }
        String name = parts.get(parts.size() - 1);
        return schema.table(parts.size() == 2 ? parts.get(0) : null, name).orElseThrow(() -> unknownTable(parts, name));
    }

    private RowcastException unknownTable(List<String> parts, String name) {
        Set<QualifiedName> known = schema.tables().keySet();
        String hint = known.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .map(table -> " Did you mean '" + table + "'?")
                .orElseGet(() -> Suggestions.forName(name, known.stream().map(QualifiedName::name)));
        return ErrorCode.UNKNOWN_TABLE.exception(
                "there is no table " + Token.excerpt(String.join(".", parts)) + "." + hint);
    }

    private List<SelectPlan.Output> outputs(SelectItem<?> item, SyntaxReader reader, Scope scope, Binder binder) {
        String alias = alias(item.getAlias(), reader);
        if (item.getExpression() instanceof AllColumns all) {
            scope.requireTable(reader.names(all instanceof AllTableColumns of ? of.getTable() : null));
            List<ColumnDefinition> columns = scope.table().columns();
            return IntStream.range(0, columns.size())
                    .mapToObj(i -> new SelectPlan.Output(
                            columns.get(i).name(),
                            new Expr.ColumnRef(i, columns.get(i).type())))
                    .toList();
        }
        Syntax value = reader.read(item.getExpression());
        Expr typed = rules.output(binder.bind(value));
        return List.of(new SelectPlan.Output(alias == null ? rules.syntax().outputName(value) : alias, typed));
    }

    private static @Nullable String alias(@Nullable Alias alias, SyntaxReader reader) {
        if (alias != null && alias.getAliasColumns() != null) {
            throw ErrorCode.NEEDS_REREAD.exception("an alias renames the table's columns");
        }
        return alias == null ? null : reader.name(alias.getName());
    }
}

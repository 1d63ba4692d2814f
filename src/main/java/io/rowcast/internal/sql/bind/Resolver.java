package io.rowcast.internal.sql.bind;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.sql.parse.FromSyntax;
import io.rowcast.internal.sql.parse.Keywords;
import io.rowcast.internal.sql.parse.Placeholders;
import io.rowcast.internal.sql.parse.SelectParser;
import io.rowcast.internal.sql.parse.SelectSyntax;
import io.rowcast.internal.sql.parse.WindowCall;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows one query's FROM clauses down to its tables, and puts what each virtual table computes in place of its columns. */
public final class Resolver {

    private static final int MAX_DEPTH = 128;

    private final String sql;
    private final Dialect dialect;
    private final ExpressionRules rules;
    private final Function<List<String>, TableDefinition> tables;
    private final Binding binding;
    private final SelectParser parser;
    private final List<WithQueries.Query> declared = new ArrayList<>();
    private boolean onlyChecks;

    /** @param bindTypes one for each index that the placeholders give */
    public Resolver(
            String sql,
            Dialect dialect,
            ExpressionRules rules,
            Function<List<String>, TableDefinition> tables,
            Placeholders placeholders,
            List<SqlType> bindTypes) {
        this.sql = sql;
        this.dialect = dialect;
        this.rules = rules;
        this.tables = tables;
        this.binding = new Binding(rules, bindTypes, placeholders::bindOf);
        this.parser = new SelectParser(sql, placeholders, dialect, rules.syntax());
    }

    /** Takes one statement, with the end mark. */
    public Resolved resolve(List<Token> tokens) {
        rules.syntax().unserved(tokens).ifPresent(reason -> {
            throw ErrorCode.NEEDS_REREAD.exception(reason);
        });
        int last = tokens.size() - 1;
        Resolved resolved = query(tokens.subList(0, last), tokens.get(last), new Place(WithQueries.NONE, null, 0));
        if (resolved.rows().columns().isEmpty()) {
            throw ErrorCode.NEEDS_REREAD.exception("the query selects no column");
        }
        // The database checks a WITH query that nothing uses, but does not run it.
        onlyChecks = true;
        for (int i = 0; i < declared.size(); i++) {
            try {
                rows(declared.get(i), 0);
            } catch (RowcastException refusal) {
                if (!refusal.code().equals(ErrorCode.NEEDS_REREAD.name())) {
                    throw refusal;
                }
            }
        }
        return resolved;
    }

    private Resolved query(List<Token> written, Token after, Place place) {
        if (place.depth() > MAX_DEPTH) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query reads its table through more than " + MAX_DEPTH + " subqueries and WITH queries");
        }
        List<Token> tokens = written;
        Token end = after;
        WithQueries visible = place.visible();
        while (!Tokens.at(tokens, 0).is("select")) {
            if (Tokens.at(tokens, 0).is("with")) {
                WithClause clause = new WithClause(sql, tokens, end, dialect, visible, place.outer());
                visible = clause.queries();
                declared.addAll(visible.clause().values());
                tokens = clause.rest();
            } else if (Tokens.at(tokens, 0).is("(") && Tokens.after(tokens, 0) == tokens.size()) {
                end = tokens.get(tokens.size() - 1);
                tokens = tokens.subList(1, tokens.size() - 1);
            } else {
                throw Keywords.refusal(tokens.isEmpty() ? end : telling(tokens), sql);
            }
        }
        Place inside = new Place(visible, place.outer(), place.depth());
        SelectSyntax select = parser.parse(tokens, end);
        return new SelectBinder(from(select.from(), inside), subqueries(inside)).bind(select);
    }

    /** The token that shows why this is no SELECT. */
    private static Token telling(List<Token> tokens) {
        if (!tokens.get(0).is("(")) {
            return tokens.get(0);
        }
        int keyword = Tokens.find(tokens, 0, i -> Keywords.unservedReason(Tokens.keyword(tokens, i)) != null);
        return tokens.get(keyword < tokens.size() ? keyword : Tokens.after(tokens, 0));
    }

    private ConditionBinder.Subqueries subqueries(Place place) {
        return (tokens, outer) -> subquery(tokens, new Place(place.visible(), outer, place.depth()));
    }

    private Scope from(FromSyntax item, Place place) {
        if (item instanceof FromSyntax.Aliased aliased) {
            return from(aliased.item(), place).aliased(aliased.alias(), aliased.columns());
        }
        if (item instanceof FromSyntax.Join join) {
            return new JoinBinder(join, from(join.left(), place), from(join.right(), place)).bind(subqueries(place));
        }
        if (item instanceof FromSyntax.Subquery subquery) {
            return scope(subquery(subquery.tokens(), place), List.of(), place);
        }
        return item instanceof FromSyntax.Windowed windowed
                ? windowed(windowed.call(), place)
                : named(((FromSyntax.Named) item).name(), place);
    }

    private Scope scope(Rows rows, List<String> name, Place place) {
        return new Scope(rows, List.of(new Scope.Range(name, rows.columns(), null)), place.outer(), binding);
    }

    private Scope named(List<String> name, Place place) {
        WithQueries.Query query = name.size() == 1 ? place.visible().find(name.get(0)) : null;
        if (query != null) {
            return scope(rows(query, place.depth()), name, place);
        }
        TableDefinition table = tables.apply(name);
        if (table.inexactReason() != null) {
            throw ErrorCode.NEEDS_REREAD.exception(table.inexactReason());
        }
        return Scope.of(
                new Step.Table(table, name, binding.newCells(table.columns().size())), place.outer(), binding);
    }

    /** Each use has cells of its own. */
    private Rows rows(WithQueries.Query query, int depth) {
        return query.rows(() -> subquery(query.body, new Place(query.sees, query.outer, depth)), !onlyChecks);
    }

    private Rows subquery(List<Token> tokens, Place place) {
        Place deeper = new Place(place.visible(), place.outer(), place.depth() + 1);
        Rows rows = query(tokens, tokens.get(tokens.size() - 1), deeper).rows();
        return rows.withColumns(rows.columns().stream().map(this::asColumn).toList());
    }

    /** Seen from outside, an expression is a column like any other: it has a type, and no COLLATE clause. */
    private Cell asColumn(Cell cell) {
        Operand value = cell.value();
        if (value.derivation() == Operand.Derivation.CONFLICT) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the column " + Token.excerpt(cell.name()) + " of a subquery mixes collations");
        }
        return cell.withValue(rules.column(value));
    }

    private Scope windowed(WindowCall call, Place place) {
        List<Token> input = call.input();
        Scope source = from(
                input.get(0).is("(") ? new FromSyntax.Subquery(input) : new FromSyntax.Named(storedNames(input)),
                place);
        Cell column;
        try {
            column = new Scope(source.rows(), source.ranges(), null, binding)
                    .cell(Syntax.of(Syntax.Kind.COLUMN, call.column()));
        } catch (RowcastException refusal) {
            throw ErrorCode.about("the time column of TUMBLE or HOP", refusal);
        }
        Operand time = switch (column.value().kind()) {
            case TIMESTAMP, TIMESTAMPTZ -> column.value();
            case DATE -> rules.cast(column.value(), SqlType.TIMESTAMP.name());
            default ->
                throw ErrorCode.TYPE_MISMATCH.exception("the time column of TUMBLE or HOP must be a timestamp,"
                        + " timestamptz or date, but " + Token.excerpt(call.column()) + " is "
                        + column.value().type());
        };
        Rows rows = source.rows().windowed(column, time.expr(), call.windows(), binding, dialect);
        String name = call.name();
        Scope.Range range = new Scope.Range(
                name == null ? List.of() : List.of(name),
                rows.columns(),
                source.ranges().get(0).table());
        return source.with(rows, List.of(range));
    }

    private List<String> storedNames(List<Token> tokens) {
        return tokens.stream()
                .filter(Token::isName)
                .map(token -> dialect.storedName(token.text()))
                .toList();
    }

    /**
     * Where a query stands.
     *
     * @param outer the columns of the query in whose condition it is
     * @param depth how many queries are around it
     */
    private record Place(WithQueries visible, @Nullable Scope outer, int depth) {}
}

package io.rowcast.internal.sql;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows one query's FROM clauses down to its table, and puts what each virtual table computes in place of its columns. */
final class Resolver {

    private static final int MAX_DEPTH = 128;
    private static final Set<String> QUERIES = Set.of("select", "with", "table", "values");

    private final String sql;
    private final Dialect dialect;
    private final ExpressionRules rules;
    private final Function<List<String>, TableDefinition> tables;
    private final Placeholders placeholders;
    private final List<SqlType> bindTypes;
    private final SelectParser parser;
    private final PlanSize expansion = new PlanSize();
    private final List<WithQueries.Query> declared = new ArrayList<>();

    /** @param bindTypes one for each index that the placeholders give */
    Resolver(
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
        this.placeholders = placeholders;
        this.bindTypes = bindTypes;
        this.parser = new SelectParser(sql, placeholders, dialect, rules.syntax());
    }

    /** @param tokens one statement, with the end mark */
    Resolved resolve(List<Token> tokens) {
        int last = tokens.size() - 1;
        Selected selected = query(tokens.subList(0, last), tokens.get(last), WithQueries.NONE, 0);
        // The database checks a WITH query that nothing uses, but does not run it.
        for (int i = 0; i < declared.size(); i++) {
            try {
                rows(declared.get(i), 0);
            } catch (RowcastException refusal) {
                if (!refusal.code().equals(ErrorCode.NEEDS_REREAD.name())) {
                    throw refusal;
                }
            }
        }
        return new Resolved(selected.rows(), selected.wildcard(), rules);
    }

    private Selected query(List<Token> written, Token after, WithQueries outer, int depth) {
        if (depth > MAX_DEPTH) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query reads its table through more than " + MAX_DEPTH + " subqueries and WITH queries");
        }
        List<Token> tokens = written;
        Token end = after;
        WithQueries visible = outer;
        while (!Tokens.at(tokens, 0).is("select")) {
            if (Tokens.at(tokens, 0).is("with")) {
                WithClause clause = new WithClause(sql, tokens, end, dialect, visible);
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
        return select(tokens, end, visible, depth);
    }

    /** The token that shows why this is no SELECT. In a FROM clause it may be {@code (select 1) a join b on true}. */
    private static Token telling(List<Token> tokens) {
        if (!tokens.get(0).is("(")) {
            return tokens.get(0);
        }
        int keyword = Tokens.find(tokens, 0, i -> Keywords.unservedReason(Tokens.keyword(tokens, i)) != null);
        return tokens.get(keyword < tokens.size() ? keyword : Tokens.after(tokens, 0));
    }

    private Selected select(List<Token> tokens, Token end, WithQueries visible, int depth) {
        int item = Tokens.find(tokens, 0, i -> Tokens.isFrom(tokens, i)) + 1;
        WindowCall window = item < tokens.size() ? windowAt(tokens, end, item) : null;
        int afterItem = window != null ? window.end() : opensQuery(tokens, item) ? Tokens.after(tokens, item) : item;
        SelectSyntax select = parser.parse(afterItem == item ? tokens : withNameFor(tokens, item, afterItem), end);
        Source source;
        if (window != null) {
            source = windowed(window, visible, depth);
        } else if (afterItem > item) {
            source = new Source(subquery(tokens.subList(item, afterItem), visible, depth), List.of());
        } else {
            source = named(select.from(), visible, depth);
        }
        String alias = select.alias();
        if (alias != null) {
            source = new Source(source.rows().renamed(alias, select.columnAliases()), List.of(alias));
        }
        Scope scope = new Scope(source.rows(), source.name(), rules, expansion);
        Rows rows = new SelectBinder(scope, rules, bindTypes, placeholders::bindOf, expansion).bind(select);
        boolean wildcard = rows.depth() == 1
                && rows.window() == null
                && rows.groups() == null
                && select.columnAliases().isEmpty()
                && select.items().size() == 1
                && select.items().get(0).value().kind() == Syntax.Kind.STAR;
        return new Selected(rows, wildcard);
    }

    private @Nullable WindowCall windowAt(List<Token> tokens, Token end, int item) {
        if (!Tokens.at(tokens, item + 1).is("(")) {
            return null;
        }
        List<Token> ended = new ArrayList<>(tokens);
        ended.add(new Token(Token.Kind.END, "", end.offset()));
        return WindowCall.at(ended, item, dialect, rules.syntax());
    }

    private static boolean opensQuery(List<Token> tokens, int start) {
        int first = start;
        while (Tokens.at(tokens, first).is("(")) {
            first++;
        }
        return first > start && QUERIES.contains(Tokens.keyword(tokens, first));
    }

    /** The parser sees a table's name in place of a subquery or a window. */
    private List<Token> withNameFor(List<Token> tokens, int start, int end) {
        Token following = Tokens.at(tokens, end);
        if (following.is(".") || following.is("(") || following.is("*")) {
            throw following.unexpected(sql);
        }
        List<Token> shorter = new ArrayList<>(tokens.subList(0, start));
        shorter.add(new Token(Token.Kind.WORD, "rows", tokens.get(start).offset()));
        shorter.addAll(tokens.subList(end, tokens.size()));
        return shorter;
    }

    private Source named(List<String> name, WithQueries visible, int depth) {
        WithQueries.Query query = name.size() == 1 ? visible.find(name.get(0)) : null;
        if (query != null) {
            return new Source(rows(query, depth), name);
        }
        TableDefinition table = tables.apply(name);
        if (table.inexactReason() != null) {
            throw ErrorCode.NEEDS_REREAD.exception(table.inexactReason());
        }
        return new Source(
                Rows.of(table, name),
                List.of(table.name().schema(), table.name().name()));
    }

    private Rows rows(WithQueries.Query query, int depth) {
        return query.rows(() -> subquery(query.body, query.sees, depth));
    }

    private Rows subquery(List<Token> tokens, WithQueries visible, int depth) {
        Rows rows =
                query(tokens, tokens.get(tokens.size() - 1), visible, depth + 1).rows();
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

    private Source windowed(WindowCall call, WithQueries visible, int depth) {
        List<Token> input = call.input();
        Source source = input.get(0).is("(")
                ? new Source(subquery(input, visible, depth), List.of())
                : named(storedNames(input), visible, depth);
        Rows rows = source.rows();
        if (rows.window() != null || rows.groups() != null) {
            throw ErrorCode.NEEDS_REREAD.exception("the query has a TUMBLE or HOP over rows that are already "
                    + (rows.groups() != null ? "grouped" : "in windows"));
        }
        Cell column;
        try {
            column =
                    new Scope(rows, source.name(), rules, expansion).cell(Syntax.of(Syntax.Kind.COLUMN, call.column()));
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
        String name = call.name();
        return new Source(rows.windowed(column, time.expr(), call.windows()), name == null ? List.of() : List.of(name));
    }

    private List<String> storedNames(List<Token> tokens) {
        return tokens.stream()
                .filter(Token::isName)
                .map(token -> dialect.storedName(token.text()))
                .toList();
    }

    /** A FROM item, and its name unless it has an alias. */
    private record Source(Rows rows, List<String> name) {}

    private record Selected(Rows rows, boolean wildcard) {}
}

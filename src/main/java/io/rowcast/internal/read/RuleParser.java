package io.rowcast.internal.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.read.Binds.Bind;
import io.rowcast.internal.read.Source.Join;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.sql.RuleShape;
import io.rowcast.internal.sql.parse.FromItems;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a SELECT of the rows that a caller may read into a condition on one row. */
public final class RuleParser {

    private final Dialect dialect;
    private final Analyzer analyzer;
    private final ValueRules values;

    public RuleParser(Dialect dialect, Analyzer analyzer, ValueRules values) {
        this.dialect = dialect;
        this.analyzer = analyzer;
        this.values = values;
    }

    /**
     * Parses a text that has passed {@link Analyzer#scan}.
     *
     * @return null if it plainly admits every row
     */
    public @Nullable QueryRule parse(TableDefinition table, String sql, @Nullable Object[] given) {
        List<Token> tokens = Tokens.statement(analyzer.tokens(sql));
        Binds binds = new Binds(tokens, given, values);
        Set<QualifiedName> named = new LinkedHashSet<>();
        List<Token> query = withSchemas(tokens, named);
        Select select = plainSelect(query, table);
        List<Source> joined = select.sources().subList(1, select.sources().size());
        if (joined.isEmpty() && isTrue(select.where())) {
            return null;
        }
        Token alias = Objects.requireNonNull(select.sources().get(0).alias());
        boolean inner = joined.stream()
                .allMatch(source -> source.join() != Join.LEFT && !source.name().isEmpty());
        List<Token> condition = joined.isEmpty()
                ? select.where()
                : inner ? existsIn(joined, select.where()) : exists(query, query.indexOf(alias) + 1);
        List<Bind> used = binds.in(condition);
        String stored = dialect.storedName(alias.text());
        RuleShape shape = new RuleShape(
                table.name(),
                stored,
                asPolicy(condition),
                used.stream().map(Bind::type).toList(),
                List.copyOf(named),
                inner ? null : "it has an outer join, or joins more than tables. Write IN or EXISTS");
        List<@Nullable Object> ownValues = new ArrayList<>();
        used.forEach(bind -> ownValues.add(bind.given()));
        return new QueryRule(
                shape,
                ownValues,
                "select 1 from " + written(table.name()) + " as " + dialect.quote(stored) + " where "
                        + dialect.reads().write(Binds.positional(condition)),
                new Parameters(dialect.reads(), binds).write(condition));
    }

    /** The rule goes into other people's queries, whose WITH clauses must not be able to stand in for its tables. */
    private List<Token> withSchemas(List<Token> tokens, Set<QualifiedName> named) {
        FromItems items = new FromItems(tokens, dialect, analyzer.syntax());
        if (!items.windows().isEmpty()) {
            throw refusal("has no TUMBLE or HOP");
        }
        List<Token> qualified = new ArrayList<>();
        int done = 0;
        for (Map.Entry<Integer, Integer> name : items.names().entrySet()) {
            List<Token> parts = tokens.subList(name.getKey(), name.getValue());
            QualifiedName table = tableOf(parts).name();
            named.add(table);
            qualified.addAll(tokens.subList(done, name.getKey()));
            if (parts.size() == 1) {
                qualified.add(Tokens.verbatim(dialect.quote(table.schema())));
                qualified.add(new Token(Token.Kind.PUNCTUATION, ".", -1));
            }
            qualified.addAll(parts);
            done = name.getValue();
        }
        qualified.addAll(tokens.subList(done, tokens.size()));
        return qualified;
    }

    private Select plainSelect(List<Token> query, TableDefinition table) {
        Select select = Select.parse(query);
        if (select == null || select.computed().size() != select.list().size() + (select.distinct() ? 1 : 0)) {
            throw refusal("is one SELECT with no other clauses than FROM and WHERE");
        }
        List<Token> first =
                select.sources().isEmpty() ? List.of() : select.sources().get(0).name();
        if (first.isEmpty() || !tableOf(first).name().equals(table.name())) {
            throw refusal("names its table first in FROM");
        }
        for (Source source : select.sources()) {
            if (source.join() == Join.RIGHT
                    || source.join() == Join.FULL
                    || source.natural()
                    || !source.using().isEmpty()) {
                throw refusal("has no RIGHT, FULL or NATURAL join, and no USING");
            }
        }
        int from = Tokens.find(query, 0, i -> Tokens.isFrom(query, i));
        if (!query.get(from + 1).isName() || Tokens.has(query, i -> query.get(i).is("only"))) {
            throw refusal("has no ONLY, and no parentheses around its table");
        }
        return select;
    }

    private TableDefinition tableOf(List<Token> name) {
        return analyzer.table(
                name.stream().filter(Token::isName).map(Token::text).collect(Collectors.joining(".")));
    }

    private static boolean isTrue(List<Token> condition) {
        return Select.conjuncts(condition).stream()
                .map(conjunct -> conjunct.stream()
                        .map(token -> token.kind() == Token.Kind.NUMBER ? token.text() : token.keyword())
                        .toList())
                .allMatch(words -> words.equals(List.of("true")) || words.equals(List.of("1", "=", "1")));
    }

    /** With all conditions in its WHERE, where a policy's EXISTS has them. */
    private List<Token> existsIn(List<Source> joined, List<Token> where) {
        List<Token> exists = new ArrayList<>(own("exists (select 1 from"));
        List<List<Token>> conditions = new ArrayList<>();
        for (Source source : joined) {
            exists.addAll(conditions.isEmpty() ? List.of() : own("cross join"));
            exists.add(source.name().get(0));
            source.name().stream().skip(1).forEach(part -> exists.addAll(List.of(own(".").get(0), part)));
            exists.addAll(own("as"));
            exists.add(Objects.requireNonNull(source.alias()));
            conditions.add(source.on());
        }
        conditions.add(where);
        conditions.removeIf(List::isEmpty);
        for (int i = 0; i < conditions.size(); i++) {
            exists.addAll(own(i == 0 ? "where (" : "and ("));
            exists.addAll(conditions.get(i));
            exists.addAll(own(")"));
        }
        exists.addAll(own(")"));
        return exists;
    }

    /** The row takes the place of its table, to which the rest is joined. */
    private List<Token> exists(List<Token> query, int afterTable) {
        List<Token> exists = new ArrayList<>(own("exists (select 1 from (select 1) as rowcast_row"));
        exists.addAll(query.subList(afterTable, query.size()));
        exists.addAll(own(")"));
        return exists;
    }

    /** In a policy, a question mark is an operator. */
    private String asPolicy(List<Token> condition) {
        List<Token> written = new ArrayList<>();
        int binds = 0;
        for (Token token : condition) {
            written.add(
                    switch (token.kind()) {
                        case PLACEHOLDER -> Tokens.verbatim("$" + ++binds);
                        case OPERATOR -> Tokens.verbatim(token.text());
                        default -> token;
                    });
        }
        return dialect.reads().write(written);
    }

    private String written(QualifiedName table) {
        return dialect.quote(table.schema()) + "." + dialect.quote(table.name());
    }

    private List<Token> own(String sql) {
        return Tokens.own(analyzer.tokens(sql));
    }

    private static RowcastException refusal(String requirement) {
        return ErrorCode.INVALID_SQL.exception("a rule " + requirement);
    }
}

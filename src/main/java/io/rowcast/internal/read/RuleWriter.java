package io.rowcast.internal.read;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.sql.parse.FromItems;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts the application's read rules into one statement. Each place that names a table with a rule gets a subquery of the rows
 * that it admits. {@code OFFSET 0} keeps the database from evaluating anything else on the other rows, for which an error
 * would tell of them.
 */
public final class RuleWriter {

    /** Each gets a copy of its rule. */
    private static final int MAX_USES = 128;

    private final Dialect dialect;
    private final DatabaseSchema schema;
    private final SyntaxRules syntax;
    private final Map<QualifiedName, QueryRule> rules;
    private final Function<TableDefinition, List<Integer>> granted;

    /** @param granted gives the positions of the columns that the reader may select */
    public RuleWriter(
            Dialect dialect,
            DatabaseSchema schema,
            SyntaxRules syntax,
            Map<QualifiedName, QueryRule> rules,
            Function<TableDefinition, List<Integer>> granted) {
        this.dialect = dialect;
        this.schema = schema;
        this.syntax = syntax;
        this.rules = rules;
        this.granted = granted;
    }

    /** The statement over only the rows that the rules admit. It has the same columns. */
    public ReadStatement restrict(ReadStatement statement) {
        return replace(statement, false);
    }

    /** The same places get a row of NULLs, so the database can tell whether anything else still reads the tables. */
    ReadStatement withStandIns(ReadStatement statement) {
        return replace(statement, true);
    }

    Map<QualifiedName, QueryRule> rules() {
        return rules;
    }

    private ReadStatement replace(ReadStatement statement, boolean standIns) {
        Parsed parsed = parse(statement);
        List<Token> tokens = parsed.tokens;
        List<Select> selects = standIns ? List.of() : Select.allIn(tokens);
        Output out = new Output();
        int done = 0;
        int uses = 0;
        for (Map.Entry<Integer, Integer> place :
                new FromItems(tokens, dialect, syntax).names().entrySet()) {
            List<Token> name = tokens.subList(place.getKey(), place.getValue());
            TableDefinition table = ruledTable(name);
            if (table == null) {
                continue;
            }
            if (++uses > MAX_USES) {
                throw ErrorCode.LIMIT_EXCEEDED.exception(
                        "the query names tables with read rules more than " + MAX_USES + " times, which is the limit");
            }
            out.add(tokens.subList(done, place.getKey()), parsed);
            if (standIns) {
                String written = dialect.quote(table.name().schema()) + "."
                        + dialect.quote(table.name().name());
                out.add(dialect.reads().nullRow(written, table));
            } else {
                admitted(table, name, parsed, HarmlessConditions.on(name, selects, columnsOf(table), dialect), out);
            }
            done = place.getValue();
            if (WindowedQuery.alias(tokens, done, dialect) == null) {
                out.add("as " + name.get(name.size() - 1).text());
            }
        }
        out.add(tokens.subList(done, tokens.size()), parsed);
        return new ReadStatement(dialect.reads().write(out.tokens), out.binds);
    }

    private void admitted(
            TableDefinition table, List<Token> name, Parsed query, List<List<Token>> harmless, Output out) {
        QueryRule rule = Objects.requireNonNull(rules.get(table.name()));
        List<String> columns = columnsOf(table);
        String list = columns.size() == table.columns().size()
                ? "*"
                : columns.stream().map(dialect::quote).collect(Collectors.joining(", "));
        out.add("(select " + list + " from");
        out.add(name, query);
        out.add("as " + dialect.quote(rule.shape().alias()) + " where (");
        Parsed condition = parse(rule.condition());
        out.add(condition.tokens, condition);
        out.add(")");
        for (List<Token> comparison : harmless) {
            out.add("and");
            out.add(comparison, query.anew());
        }
        out.add(dialect.reads().fenceOff() + ")");
    }

    private List<String> columnsOf(TableDefinition table) {
        return granted.apply(table).stream()
                .map(position -> table.columns().get(position).name())
                .toList();
    }

    private @Nullable TableDefinition ruledTable(List<Token> name) {
        int last = name.size() - 1;
        String qualifier =
                last < 2 ? null : dialect.storedName(name.get(last - 2).text());
        return schema.table(qualifier, dialect.storedName(name.get(last).text()))
                .filter(table -> rules.containsKey(table.name()))
                .orElse(null);
    }

    private Parsed parse(ReadStatement statement) {
        List<Token> tokens = Tokens.statement(syntax.tokens(statement.sql()));
        Map<Token, Integer> parameters = new HashMap<>();
        int count = 0;
        for (Token token : Binds.placeholders(tokens)) {
            parameters.put(
                    token,
                    token.text().equals("?")
                            ? count++
                            : Integer.parseInt(token.text().substring(1)) - 1);
        }
        return new Parsed(tokens, parameters, statement.binds(), new HashMap<>());
    }

    /**
     * One use of a statement's text.
     *
     * @param parameters the bind of each placeholder
     * @param numbers the number in the output of each bind that is there already
     */
    private record Parsed(
            List<Token> tokens,
            Map<Token, Integer> parameters,
            List<@Nullable String> binds,
            Map<Integer, Integer> numbers) {

        /** With parameters of its own. */
        Parsed anew() {
            return new Parsed(tokens, parameters, binds, new HashMap<>());
        }
    }

    private final class Output {
        final List<Token> tokens = new ArrayList<>();
        final List<@Nullable String> binds = new ArrayList<>();

        void add(String sql) {
            tokens.add(Tokens.verbatim(sql));
        }

        void add(List<Token> part, Parsed of) {
            for (Token token : part) {
                Integer bind = of.parameters.get(token);
                if (bind == null) {
                    tokens.add(token);
                    continue;
                }
                Integer number = of.numbers.putIfAbsent(bind, binds.size() + 1);
                String same = number == null ? null : dialect.reads().sameParameter(number);
                if (same == null) {
                    binds.add(of.binds.get(bind));
                }
                add(same == null ? "?" : same);
            }
        }
    }
}

package io.rowcast.internal.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadSession.Relation;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.read.Binds.Bind;
import io.rowcast.internal.read.RereadPlan.Trigger;
import io.rowcast.internal.read.Source.Join;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Narrows down which changes of a table can change a query's answer.
 *
 * <p>Wherever a SELECT names the table, its result depends only on some columns of the rows that pass some conditions. If
 * every mention of the table is understood so, the answer can change only when one of those MATCH queries does.
 */
final class Triggers {

    private static final int MAX_USES = 16;
    private static final int MAX_CONDITIONS = 64;
    /** Of all conditions together, since each is parsed again here and at registration. */
    private static final int MAX_CONDITION_TOKENS = 25_000;

    private static final Set<String> BEFORE_TABLE = Set.of("from", "join", ",", "(", "only", "table");

    /** Reserved words, so none of them is a column. */
    private static final Set<String> TESTS = Set.of("in", "any", "is", "not", "null", "true", "false", "like", "and");

    private final Reading reading;
    private final Analyzer analyzer;
    private final ValueRules values;
    private final SyntaxRules syntax;
    private final List<Text> texts;
    private int conditionsTried;
    private int tokensTried;

    Triggers(Reading reading, Analyzer analyzer, ValueRules values) {
        this.reading = reading;
        this.analyzer = analyzer;
        this.values = values;
        this.syntax = analyzer.syntax();
        this.texts = new ArrayList<>(List.of(new Text(null, reading.query(), Select.allIn(reading.query()))));
        for (Relation relation : reading.relations()) {
            List<Token> definition = reading.views().get(relation.name());
            if (definition != null) {
                texts.add(new Text(relation, definition, Select.allIn(definition)));
            }
        }
    }

    static Trigger everyChange(TableDefinition table) {
        return new Trigger(table, null, List.of());
    }

    List<Trigger> of(TableDefinition table) {
        Set<String> known = table.columns().stream().map(ColumnDefinition::name).collect(Collectors.toSet());
        List<Use> uses = new ArrayList<>();
        for (Relation relation : reading.relations()) {
            if (relation.root().equals(table.name())
                    && (relation.inherited()
                            || table.inexactReason() != null
                            || !known.equals(Set.copyOf(relation.columns()))
                            || !addUses(relation, uses))) {
                return List.of(everyChange(table));
            }
        }
        if (uses.size() > MAX_USES) {
            return List.of(everyChange(table));
        }
        Set<Trigger> triggers = new LinkedHashSet<>();
        uses.forEach(use -> triggers.add(trigger(table, use)));
        return triggers.contains(everyChange(table)) ? List.of(everyChange(table)) : List.copyOf(triggers);
    }

    /** Tells whether each word that may name the relation is a source of a SELECT that is understood. */
    private boolean addUses(Relation relation, List<Use> uses) {
        int before = uses.size();
        for (Text text : texts) {
            Set<Token> understood = new HashSet<>();
            for (Select select : text.selects()) {
                for (int i = 0; i < select.sources().size(); i++) {
                    List<Token> name = select.sources().get(i).name();
                    understood.addAll(name);
                    if (!name.isEmpty()
                            && reading.relation(name).filter(relation::equals).isPresent()) {
                        uses.add(new Use(text, select, i, !relation.name().equals(relation.root())));
                    }
                }
            }
            for (int i = 0; i < text.tokens().size(); i++) {
                if (mayNameTable(text.tokens(), i, relation.name().name())
                        && !understood.contains(text.tokens().get(i))) {
                    return false;
                }
            }
        }
        return uses.size() > before;
    }

    private boolean mayNameTable(List<Token> tokens, int index, String table) {
        if (!isCalled(tokens.get(index), table) || Tokens.at(tokens, index + 1).is(".")) {
            return false;
        }
        int before = index - 1;
        while (Tokens.at(tokens, before).is(".")) {
            before -= 2;
        }
        return BEFORE_TABLE.contains(Tokens.at(tokens, before).keyword());
    }

    private boolean isCalled(Token token, String name) {
        return token.isName() && reading.stored(token).equals(name);
    }

    private Trigger trigger(TableDefinition table, Use use) {
        Dialect dialect = reading.dialect();
        String alias = reading.stored(Objects.requireNonNull(use.source().alias()));
        Set<String> columns = columnsUsed(table, use, alias);
        if (columns == null) {
            return everyChange(table);
        }
        String from = " from " + dialect.quote(table.name().schema()) + "."
                + dialect.quote(table.name().name()) + " as " + dialect.quote(alias);
        List<String> conditions = new ArrayList<>();
        List<@Nullable Object> binds = new ArrayList<>();
        for (List<Token> condition : conditionsThroughViews(use)) {
            if (!mayTry(condition)) {
                continue;
            }
            String text = "(" + dialect.reads().write(Binds.positional(condition)) + ")";
            List<Bind> own = reading.binds().in(condition);
            if (!readsMergedColumn(use.select(), condition) && isMatched("select 1" + from + " where " + text, own)) {
                conditions.add(text);
                own.forEach(bind -> binds.add(bind.given()));
            }
        }
        if (conditions.isEmpty() && columns.size() == table.columns().size()) {
            return everyChange(table);
        }
        String list = table.columns().stream()
                .map(ColumnDefinition::name)
                .filter(columns::contains)
                .map(dialect::quote)
                .collect(Collectors.joining(", "));
        String where = conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions);
        return new Trigger(table, "select " + (list.isEmpty() ? "1" : list) + from + where, binds);
    }

    /** Every column that a word of the text may mean; null if it may read something that changes do not carry. */
    private @Nullable Set<String> columnsUsed(TableDefinition table, Use use, String alias) {
        List<Token> tokens = use.text().tokens();
        Set<String> columns = new HashSet<>();
        // Any column may be the one that moves a row to another partition.
        boolean all = use.partition()
                || use.select().sources().stream().anyMatch(Source::natural)
                || use.select().items().stream()
                        .anyMatch(item -> item.size() == 1 && item.get(0).is("*"));
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            boolean qualified = Tokens.at(tokens, i - 1).is(".");
            boolean own = qualified && isCalled(Tokens.at(tokens, i - 2), alias);
            all |= own && token.is("*");
            if (!token.isName()
                    || (qualified && !own)
                    || Tokens.at(tokens, i + 1).is(".")) {
                continue;
            }
            String name = reading.stored(token);
            if (table.positionOf(name) >= 0) {
                columns.add(name);
            } else if ((own && !isWindowBound(use.source(), name)) || syntax.isSystemColumn(name)) {
                return null;
            } else if (name.equals(alias)
                    && !token.equals(use.source().alias())
                    && !use.source().name().contains(token)) {
                all = true;
            }
        }
        return all ? table.columns().stream().map(ColumnDefinition::name).collect(Collectors.toSet()) : columns;
    }

    private boolean isWindowBound(Source source, String name) {
        return source.time() != null
                && (name.equals(reading.dialect().storedName(WindowPlan.START))
                        || name.equals(reading.dialect().storedName(WindowPlan.END)));
    }

    /** Also those that the only reader of a view puts on a column which that view passes on row by row. */
    private List<List<Token>> conditionsThroughViews(Use use) {
        List<List<Token>> conditions = conditions(use);
        Relation view = use.text().view();
        List<Use> readers = new ArrayList<>();
        if (view == null || isOptional(use) || !passesRowsOn(use) || !addUses(view, readers) || readers.size() != 1) {
            return conditions;
        }
        Use reader = readers.get(0);
        for (List<Token> outer : conditionsThroughViews(reader)) {
            int length = Tokens.at(outer, 1).is(".") ? 3 : 1;
            int position = comparesColumnOf(reader, outer, length)
                    ? view.columns().indexOf(reading.stored(outer.get(length - 1)))
                    : -1;
            if (position >= 0) {
                List<Token> item = use.select().items().get(position);
                int end = Tokens.find(item, 0, i -> item.get(i).is("as"));
                if (end == (Tokens.at(item, 1).is(".") ? 3 : 1)) {
                    conditions.add(Stream.concat(
                                    item.stream().limit(end), outer.stream().skip(length))
                            .toList());
                }
            }
        }
        return conditions;
    }

    /** Whether the SELECT is its whole text, and what it makes of a row does not depend on other rows. */
    private static boolean passesRowsOn(Use use) {
        Select select = use.select();
        return select.equals(Select.parse(use.text().tokens()))
                && select.computed().equals(select.list())
                && select.list().stream().noneMatch(token -> token.is("over"));
    }

    /** Whether the condition starts with what may be a column of the source, and names nothing else. */
    private boolean comparesColumnOf(Use use, List<Token> condition, int length) {
        Token first = condition.get(0);
        boolean column = length == 1
                ? Joined.mayBeColumn(first)
                : isCalled(
                        first,
                        reading.stored(Objects.requireNonNull(use.source().alias())));
        Token next = Tokens.at(condition, length);
        return column
                && (next.kind() == Token.Kind.OPERATOR || next.isName())
                && !readsMergedColumn(use.select(), condition)
                && condition.stream()
                        .skip(next.is("between") ? length + 1 : length)
                        .allMatch(token -> !token.isName() || TESTS.contains(token.keyword()));
    }

    /** Whether an outer join may put NULLs in the source's place. */
    private static boolean isOptional(Use use) {
        Join own = use.source().join();
        return own == Join.LEFT
                || own == Join.FULL
                || use.select().sources().stream()
                        .skip(use.index() + 1L)
                        .map(Source::join)
                        .takeWhile(later -> later != Join.NONE)
                        .anyMatch(later -> later == Join.RIGHT || later == Join.FULL);
    }

    /**
     * The conjuncts that a row of the source must pass to have any effect. Once an outer join may put NULLs in its place,
     * later conditions no longer count: a row that fails them still keeps those NULLs out.
     */
    private static List<List<Token>> conditions(Use use) {
        List<Source> sources = use.select().sources();
        List<List<Token>> conditions = new ArrayList<>();
        Join own = use.source().join();
        if (own == Join.INNER || own == Join.LEFT) {
            conditions.addAll(Select.conjuncts(use.source().on()));
        }
        boolean optional = own == Join.LEFT || own == Join.FULL;
        for (int i = use.index() + 1; !optional && i < sources.size(); i++) {
            Join later = sources.get(i).join();
            if (later == Join.NONE) {
                break;
            }
            if (later == Join.INNER || later == Join.RIGHT) {
                conditions.addAll(Select.conjuncts(sources.get(i).on()));
            }
            optional = later == Join.RIGHT || later == Join.FULL;
        }
        if (!isOptional(use)) {
            conditions.addAll(Select.conjuncts(use.select().where()));
        }
        return conditions;
    }

    /** A bare name that USING or NATURAL has merged may have another table's value, or another type. */
    private boolean readsMergedColumn(Select select, List<Token> condition) {
        return select.sources().stream()
                .anyMatch(source -> source.natural()
                        || source.using().stream()
                                .map(reading::stored)
                                .anyMatch(merged -> condition.stream().anyMatch(token -> isCalled(token, merged))));
    }

    private boolean mayTry(List<Token> condition) {
        if (conditionsTried == MAX_CONDITIONS || tokensTried + condition.size() > MAX_CONDITION_TOKENS) {
            return false;
        }
        conditionsTried++;
        tokensTried += condition.size();
        return true;
    }

    private boolean isMatched(String sql, List<Bind> binds) {
        try {
            convertBinds(
                    analyzer.analyze(
                                    analyzer.scan(sql),
                                    binds.stream().map(Bind::type).toList())
                            .filter(),
                    binds);
            return true;
        } catch (RowcastException | EvaluationException refused) {
            return false;
        }
    }

    /** The engine refuses some values only when they are bound, such as 'today'. */
    private void convertBinds(Expr expr, List<Bind> binds) {
        if (expr instanceof Expr.Bind bind) {
            Object given = binds.get(bind.index()).given();
            if (given != null) {
                values.convert(bind.type(), given);
            }
        }
        expr.children().forEach(child -> convertBinds(child, binds));
    }

    private record Text(@Nullable Relation view, List<Token> tokens, List<Select> selects) {}

    private record Use(Text text, Select select, int index, boolean partition) {
        Source source() {
            return select.sources().get(index);
        }
    }
}

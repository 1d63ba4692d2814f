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
import io.rowcast.internal.read.Binds.Bind;
import io.rowcast.internal.read.RereadPlan.Trigger;
import io.rowcast.internal.read.Source.Join;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.syntax.Token;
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
        this.texts = Stream.concat(Stream.of(reading.query()), reading.views().values().stream())
                .map(tokens -> new Text(tokens, Select.allIn(tokens)))
                .toList();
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
                        uses.add(new Use(
                                text.tokens(), select, i, !relation.name().equals(relation.root())));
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
        for (List<Token> condition : conditions(use)) {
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
        List<Token> tokens = use.text();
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
            } else if (own || syntax.isSystemColumn(name)) {
                return null;
            } else if (name.equals(alias) && !token.equals(use.source().alias())) {
                all = true;
            }
        }
        return all ? table.columns().stream().map(ColumnDefinition::name).collect(Collectors.toSet()) : columns;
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
        if (!optional) {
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

    private record Text(List<Token> tokens, List<Select> selects) {}

    private record Use(List<Token> text, Select select, int index, boolean partition) {
        Source source() {
            return select.sources().get(index);
        }
    }
}

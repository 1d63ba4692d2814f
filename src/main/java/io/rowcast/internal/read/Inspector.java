package io.rowcast.internal.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.OwnTables;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.ReadSession.Calls;
import io.rowcast.internal.dialect.ReadSession.Relation;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.read.Descriptions.Described;
import io.rowcast.internal.read.RereadPlan.Trigger;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out how to follow a query by re-reading it. The database says what it reads; the tokens say how. */
public final class Inspector {

    private static final String UNNAMED = "?column?";

    /** Finding the structure passes over a token once for each bracket around it. Past this, it is not looked for. */
    private static final long MAX_EFFORT = 1_000_000;

    private final Dialect dialect;
    private final DatabaseSchema schema;
    private final Analyzer analyzer;
    private final ValueRules values;
    private final ReadSession session;

    public Inspector(
            Dialect dialect, DatabaseSchema schema, Analyzer analyzer, ValueRules values, ReadSession session) {
        this.dialect = dialect;
        this.schema = schema;
        this.analyzer = analyzer;
        this.values = values;
        this.session = session;
    }

    /**
     * Inspects a text that has passed {@link Analyzer#scan}.
     *
     * @param given one value for each bind of the text
     */
    public RereadPlan inspect(String sql, @Nullable Object[] given) throws SQLException {
        WindowedQuery windowed = new WindowedQuery(
                withoutTableCommand(Tokens.statement(analyzer.statement(sql))), dialect, analyzer.syntax());
        List<Token> written = windowed.marked();
        Binds binds = new Binds(written, given, values);
        Descriptions descriptions = new Descriptions(session, windowed, new Parameters(dialect.reads(), binds));
        Described accepted = descriptions.ofWritten();
        List<Token> query = withBindsNamed(written);
        Described plain = query.size() == written.size() ? accepted : descriptions.of(query);
        List<String> names = plain.description().names();
        List<Relation> relations = plain.description().relations();
        List<TableDefinition> tables = tables(relations);

        Map<QualifiedName, List<Token>> views = new LinkedHashMap<>();
        boolean legible = addViews(relations, views);
        List<List<Token>> texts = new ArrayList<>(views.values());
        texts.add(query);
        Calls calls = session.calls(texts, plain.statement().binds());
        boolean unknown = calls.readsUnknownTables() || !legible;
        boolean analysed =
                legible && texts.stream().mapToLong(Inspector::effort).sum() <= MAX_EFFORT;
        Reading reading = new Reading(dialect, schema, query, binds, relations, views, calls);

        Keys.Keyed keyed = analysed ? new Keys(reading).find(names.size()) : null;
        Described whole = keyed == null ? plain : withKey(keyed, plain, descriptions);
        Described chosen = whole == null ? plain : whole;
        return new RereadPlan(
                chosen.statement(),
                dialect.resultNames(schema, sql, written, names),
                chosen.description().types(),
                keyed == null || whole == null ? null : keyed.key(),
                analysed && !unknown
                        ? narrowed(reading, tables)
                        : tables.stream().map(Triggers::everyChange).toList(),
                calls.timed() || unknown,
                unknown,
                relations.stream()
                        .filter(relation -> relation.definition() != null
                                || !relation.name().equals(relation.root()))
                        .map(Relation::name)
                        .toList(),
                relations.stream()
                        .filter(relation -> relation.definition() != null)
                        .map(view -> view.name() + " " + view.definition())
                        .sorted()
                        .collect(Collectors.joining("\n")),
                Aggregation.isAtTopOf(query, calls, dialect),
                null);
    }

    /** With its ties broken, unless the database cannot sort the key. */
    private static @Nullable Described withKey(Keys.Keyed keyed, Described plain, Descriptions descriptions)
            throws SQLException {
        int columns = plain.description().names().size();
        Keys.Keyed total = Ties.broken(keyed);
        Described sorted = total == null ? null : withHidden(total, columns, descriptions);
        if (sorted != null) {
            return sorted;
        }
        return keyed.hidden() == 0 ? plain : withHidden(keyed, columns, descriptions);
    }

    /** Null if the database will not select the key, as for a column that the role may not read. */
    private static @Nullable Described withHidden(Keys.Keyed keyed, int columns, Descriptions descriptions)
            throws SQLException {
        Described described = descriptions.unlessRefused(keyed.query());
        return described != null && described.description().names().size() == columns + keyed.hidden()
                ? described
                : null;
    }

    private List<TableDefinition> tables(List<Relation> relations) {
        List<TableDefinition> tables = new ArrayList<>();
        for (Relation relation : relations) {
            TableDefinition table = schema.tables().get(relation.root());
            if (relation.definition() == null && table == null) {
                if (OwnTables.includeInAnyCase(relation.root().name())) {
                    throw OwnTables.refusal(relation.root().toString());
                }
                throw ErrorCode.UNKNOWN_TABLE.exception("the query reads " + relation.root()
                        + ", which the database did not have when its catalog was read. Restart to follow it");
            }
            if (relation.definition() == null && !tables.contains(table)) {
                tables.add(table);
            }
        }
        return tables;
    }

    /** Tells whether every view's definition could be split into tokens. */
    private boolean addViews(List<Relation> relations, Map<QualifiedName, List<Token>> views) {
        boolean legible = true;
        for (Relation relation : relations) {
            String definition = relation.definition();
            if (definition != null) {
                try {
                    List<Token> tokens = Tokens.statement(analyzer.tokens(definition));
                    views.put(relation.name(), tokens);
                    legible &= Binds.placeholders(tokens).isEmpty();
                } catch (RowcastException refused) {
                    legible = false;
                }
            }
        }
        return legible;
    }

    private List<Trigger> narrowed(Reading reading, List<TableDefinition> tables) {
        Triggers triggers = new Triggers(reading, analyzer, values);
        return tables.stream().flatMap(table -> triggers.of(table).stream()).toList();
    }

    private static long effort(List<Token> tokens) {
        long effort = 0;
        int depth = 1;
        for (Token token : tokens) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            effort += depth;
        }
        return effort;
    }

    /** {@code TABLE t} has no select list to find a key in. */
    private static List<Token> withoutTableCommand(List<Token> tokens) {
        int table = Tokens.find(
                tokens,
                0,
                i -> tokens.get(i).is("table") && (i == 0 || tokens.get(i - 1).is(")")));
        if (table == tokens.size()) {
            return tokens;
        }
        List<Token> select = new ArrayList<>(tokens.subList(0, table));
        select.addAll(List.of(
                new Token(Token.Kind.WORD, "select", -1),
                new Token(Token.Kind.OPERATOR, "*", -1),
                new Token(Token.Kind.WORD, "from", -1)));
        select.addAll(tokens.subList(table + 1, tokens.size()));
        return select;
    }

    /** A selected bind has a literal's name, which the cast around it would change to its type's. */
    private List<Token> withBindsNamed(List<Token> tokens) {
        if (effort(tokens) > MAX_EFFORT) {
            return tokens;
        }
        Set<Token> selected = Select.allIn(tokens).stream()
                .flatMap(select -> select.items().stream())
                .filter(item -> item.size() == 1 && item.get(0).kind() == Token.Kind.PLACEHOLDER)
                .map(item -> item.get(0))
                .collect(Collectors.toSet());
        List<Token> named = new ArrayList<>();
        for (Token token : tokens) {
            named.add(token);
            if (selected.contains(token)) {
                // Each token must differ from the others, so these take the bind's offset.
                named.add(new Token(Token.Kind.WORD, "as", token.offset()));
                named.add(new Token(Token.Kind.QUOTED_NAME, dialect.quote(UNNAMED), token.offset()));
            }
        }
        return named;
    }
}

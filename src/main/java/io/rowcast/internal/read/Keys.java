package io.rowcast.internal.read;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ReadSession.Relation;
import io.rowcast.internal.read.SelectKey.Part;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a query's key, through its subqueries, WITH queries and views. */
final class Keys {

    /**
     * A key, and the query that selects it.
     *
     * @param hidden how many columns that query has after the original's
     */
    record Keyed(List<Token> query, List<Integer> key, int hidden) {}

    private static final Set<String> QUERIES = Set.of("select", "values", "table");

    private final Reading reading;
    private final Map<QualifiedName, Shape> relations = new HashMap<>();

    Keys(Reading reading) {
        this.reading = reading;
    }

    /** Null if no key is known. */
    @Nullable
    Keyed find(int columns) {
        List<Token> query = reading.query();
        Map<String, Shape> named = new HashMap<>();
        List<Token> body = body(query, named);
        Select select = Select.parse(body);
        if (select == null && removesDuplicates(body)) {
            return new Keyed(query, IntStream.range(0, columns).boxed().toList(), 0);
        }
        if (select != null && select.distinct()) {
            return new Keyed(query, keyOf(select, named).ofDistinct(columns), 0);
        }
        List<Part> parts = select == null ? null : keyOf(select, named).parts();
        if (select == null || parts == null || select.list().isEmpty()) {
            return null;
        }
        List<Integer> key = new ArrayList<>();
        List<Token> added = new ArrayList<>();
        int hidden = 0;
        for (Part part : parts) {
            key.add(part.position() < 0 ? columns + hidden++ : part.position());
            if (part.position() < 0) {
                added.add(Tokens.verbatim(", ("));
                added.addAll(part.expression());
                // Under its own name, it could capture a name in ORDER BY.
                added.add(Tokens.verbatim(") as " + reading.dialect().quote("rowcast key " + hidden)));
            }
        }
        List<Token> extended = new ArrayList<>(query);
        extended.addAll(query.indexOf(select.list().get(select.list().size() - 1)) + 1, added);
        return new Keyed(extended, key, hidden);
    }

    /** Whether the last set operator to be applied is one without ALL. INTERSECT binds tighter than the others. */
    private static boolean removesDuplicates(List<Token> tokens) {
        int last = -1;
        for (int i = 0; i < tokens.size(); i = Tokens.after(tokens, i)) {
            if (Select.isSetOperator(tokens, i)
                    && (last < 0
                            || !tokens.get(i).is("intersect")
                            || tokens.get(last).is("intersect"))) {
                last = i;
            }
        }
        return last >= 0 && !Tokens.at(tokens, last + 1).is("all");
    }

    /** The query after its WITH clause, whose queries are added to those named. */
    private List<Token> body(List<Token> query, Map<String, Shape> named) {
        List<Token> tokens = Tokens.unwrap(query);
        if (!Tokens.at(tokens, 0).is("with")) {
            return tokens;
        }
        int start = Tokens.find(
                tokens,
                0,
                i -> QUERIES.contains(Tokens.keyword(tokens, i))
                        || (tokens.get(i).is("(") && Tokens.at(tokens, i - 1).is(")")));
        boolean recursive = Tokens.at(tokens, 1).is("recursive");
        for (List<Token> each : Tokens.splitAtCommas(tokens.subList(recursive ? 2 : 1, start))) {
            int opening = Tokens.find(each, 0, i -> each.get(i).is("("));
            boolean plain = !recursive && Tokens.at(each, 1).is("as");
            named.put(
                    reading.stored(each.get(0)),
                    plain ? shape(each.subList(opening, each.size()), named) : Shape.UNKNOWN);
        }
        return body(tokens.subList(start, tokens.size()), named);
    }

    private Shape shape(List<Token> query, Map<String, Shape> outer) {
        Map<String, Shape> named = Tokens.at(Tokens.unwrap(query), 0).is("with") ? new HashMap<>(outer) : outer;
        Select select = Select.parse(body(query, named));
        return select == null ? Shape.UNKNOWN : keyOf(select, named).shape();
    }

    private SelectKey keyOf(Select select, Map<String, Shape> named) {
        List<Shape> shapes = new ArrayList<>();
        for (Source source : select.sources()) {
            Shape input = input(source, named);
            Token time = source.time();
            shapes.add(time == null ? input : input.inWindows(reading.stored(time), reading.dialect()));
        }
        return new SelectKey(
                reading.dialect(),
                reading.calls(),
                placeholder -> {
                    Binds.Bind bind = reading.binds().of(placeholder);
                    return Arrays.<@Nullable Object>asList(bind.type(), bind.text());
                },
                select,
                new Joined(reading.dialect(), select, shapes));
    }

    private Shape input(Source source, Map<String, Shape> named) {
        List<Token> name = source.name();
        if (name.isEmpty()) {
            return shape(source.subquery(), named);
        }
        Shape withQuery = name.size() == 1 ? named.get(reading.stored(name.get(0))) : null;
        return withQuery != null
                ? withQuery
                : reading.relation(name).map(this::shape).orElse(Shape.UNKNOWN);
    }

    private Shape shape(Relation relation) {
        Shape known = relations.get(relation.name());
        if (known == null) {
            List<Token> definition = reading.views().get(relation.name());
            known = definition == null ? table(relation) : view(relation, shape(definition, new HashMap<>()));
            relations.put(relation.name(), known);
        }
        return known;
    }

    private static Shape view(Relation view, Shape query) {
        List<Shape.Column> columns = new ArrayList<>();
        for (String name : view.columns()) {
            boolean typed = columns.size() < query.columns().size();
            columns.add(new Shape.Column(
                    name, typed ? query.columns().get(columns.size()).type() : null));
        }
        return new Shape(columns, true, query.key(), false);
    }

    /** The columns are the database's, since the catalog may be older. */
    private Shape table(Relation relation) {
        Map<QualifiedName, TableDefinition> tables = reading.schema().tables();
        TableDefinition table =
                Objects.requireNonNull(tables.getOrDefault(relation.name(), tables.get(relation.root())));
        List<Shape.Column> columns = new ArrayList<>();
        for (String name : relation.columns()) {
            int position = table.positionOf(name);
            columns.add(new Shape.Column(
                    name, position < 0 ? null : table.columns().get(position).type()));
        }
        List<Integer> key = table.key().stream()
                .map(position ->
                        relation.columns().indexOf(table.columns().get(position).name()))
                .toList();
        // A primary key does not cover the tables that inherit from its own.
        boolean keyed = !key.isEmpty() && !key.contains(-1) && !relation.inheritedFrom();
        return new Shape(columns, true, keyed ? key : null, keyed);
    }
}

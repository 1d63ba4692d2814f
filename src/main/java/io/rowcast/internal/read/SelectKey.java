package io.rowcast.internal.read;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadSession.Calls;
import io.rowcast.internal.read.Joined.Reference;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the values that tell one SELECT's rows apart, and where its select list has them. */
final class SelectKey {

    /**
     * One value of a key.
     *
     * @param position in the select list; -1 if it is not there
     * @param expression what to add to the list in that case
     */
    record Part(int position, List<Token> expression) {}

    private static final Set<String> POSTFIX = Set.of("isnull", "notnull", "end");
    private static final Set<String> NOT_ONE_GROUPING = Set.of("rollup", "cube", "grouping", "distinct", "all");

    private final Dialect dialect;
    private final Calls calls;
    private final Function<Token, Object> bindValue;
    private final Select select;
    private final Joined joined;
    private final List<Output> outputs = new ArrayList<>();
    private final Map<Part, Reference> hiddenColumns = new HashMap<>();
    private final boolean complete;

    SelectKey(Dialect dialect, Calls calls, Function<Token, Object> bindValue, Select select, Joined joined) {
        this.dialect = dialect;
        this.calls = calls;
        this.bindValue = bindValue;
        this.select = select;
        this.joined = joined;
        this.complete = select.items().stream().allMatch(this::addOutputs);
    }

    /** Its rows as an outer query sees them, which has no use for a key that is not selected. */
    Shape shape() {
        List<Part> parts = select.distinct() ? null : parts();
        List<Integer> key = null;
        if (select.distinct() && complete) {
            key = ofDistinct(outputs.size());
        } else if (parts != null
                && parts.stream().allMatch(part -> part.position() >= 0 && part.position() < outputs.size())) {
            key = parts.stream().map(Part::position).toList();
        }
        return new Shape(outputs.stream().map(Output::column).toList(), complete, key, false);
    }

    /** The key of a SELECT DISTINCT that has so many columns. */
    List<Integer> ofDistinct(int columns) {
        List<Part> all =
                IntStream.range(0, columns).mapToObj(SelectKey::selected).toList();
        // ROLLUP would put NULL in a column and leave its primary key.
        return (select.groupBy() == null ? deciding(all) : all)
                .stream().map(Part::position).toList();
    }

    /** The key, leaving DISTINCT aside; null if unknown. */
    @Nullable
    List<Part> parts() {
        List<Token> computed = select.computed();
        if (anyOutsideSubqueries(computed, i -> returnsSet(computed, i))) {
            return null;
        }
        Set<Part> parts = new LinkedHashSet<>();
        List<Token> groupBy = select.groupBy();
        if (groupBy != null) {
            return addGroups(groupBy, parts) ? deciding(List.copyOf(parts)) : null;
        }
        if (anyOutsideSubqueries(computed, i -> Aggregation.isCall(computed, i, calls, dialect))) {
            return List.of();
        }
        if (select.having()) {
            return dialect.reads().groupsByHavingAlone() ? List.of() : null;
        }
        List<Reference> key = joined.key();
        return key != null && key.stream().allMatch(column -> addColumn(column, parts)) ? List.copyOf(parts) : null;
    }

    /** Leaves out the columns that a primary key among the values decides. */
    private List<Part> deciding(List<Part> values) {
        Map<Part, Reference> columns = new HashMap<>(hiddenColumns);
        for (Part part : values) {
            Reference column = part.position() >= 0 && part.position() < outputs.size()
                    ? outputs.get(part.position()).reference()
                    : null;
            if (column != null) {
                columns.put(part, column);
            }
        }
        Set<Reference> decided = joined.decidedAmong(Set.copyOf(columns.values()));
        return values.stream()
                .filter(part -> !decided.contains(columns.get(part)))
                .toList();
    }

    /** Tells whether it is known how many columns the item gives. */
    private boolean addOutputs(List<Token> item) {
        int size = item.size();
        if (size == 1 && item.get(0).is("*")) {
            return !joined.mergesColumns()
                    && IntStream.range(0, joined.shapes().size()).allMatch(this::addAllOf);
        }
        if (Tokens.has(item, i -> item.get(i).is("*") && Tokens.at(item, i - 1).is(".")) || isEnclosedStar(item)) {
            int source = size == 3 ? joined.sourceCalled(item.get(0)) : -1;
            return source >= 0 && addAllOf(source);
        }
        Token last = item.get(size - 1);
        Token before = Tokens.at(item, size - 2);
        boolean bareAlias = last.isName()
                && !POSTFIX.contains(last.keyword())
                && (before.is(")") || before.is("end") || joined.resolve(item.subList(0, size - 1)) != null);
        boolean as = Tokens.keyword(item, size - 2).equals("as");
        List<Token> expression = item.subList(0, size - (as ? 2 : bareAlias ? 1 : 0));
        Reference reference = joined.resolve(expression);
        Shape.Column column = reference == null ? new Shape.Column(null, null) : joined.column(reference);
        if (as || bareAlias) {
            column = new Shape.Column(dialect.storedName(last.text()), column.type());
        }
        outputs.add(new Output(column, reference, spelling(expression)));
        return true;
    }

    /** The database expands {@code (t.*)} too. */
    private static boolean isEnclosedStar(List<Token> item) {
        List<Token> first = Tokens.unwrapExpression(item.subList(0, Tokens.after(item, 0)));
        return first.size() > 1 && first.get(first.size() - 1).is("*");
    }

    private boolean addAllOf(int source) {
        Shape shape = joined.shapes().get(source);
        for (int i = 0; i < shape.columns().size(); i++) {
            outputs.add(new Output(shape.columns().get(i), new Reference(source, i), List.of()));
        }
        return shape.complete();
    }

    private boolean addGroups(List<Token> groups, Set<Part> parts) {
        for (List<Token> written : Tokens.splitAtCommas(groups)) {
            List<Token> group = Tokens.unwrapExpression(written);
            if (NOT_ONE_GROUPING.contains(Tokens.at(group, 0).keyword())) {
                return false;
            }
            boolean list =
                    group.isEmpty() || Tokens.has(group, i -> group.get(i).is(","));
            if (!(list ? addGroups(group, parts) : addGroup(group, parts))) {
                return false;
            }
        }
        return true;
    }

    private boolean addGroup(List<Token> group, Set<Part> parts) {
        Token first = group.get(0);
        if (group.size() == 1 && first.text().matches("\\d{1,4}") && first.kind() == Token.Kind.NUMBER) {
            parts.add(selected(Integer.parseInt(first.text()) - 1));
            return true;
        }
        Reference reference = joined.resolve(group);
        if (reference != null) {
            return addColumn(reference, parts);
        }
        List<Object> spelling = spelling(group);
        int position = positionOf(i -> outputs.get(i).spelling().equals(spelling));
        // A name is an alias only if no source has such a column.
        if (position < 0 && group.size() == 1 && first.isName() && noSourceHas(dialect.storedName(first.text()))) {
            position = positionOf(i -> dialect.storedName(first.text())
                    .equals(outputs.get(i).column().name()));
        }
        parts.add(position < 0 ? new Part(-1, group) : selected(position));
        return true;
    }

    private boolean noSourceHas(String name) {
        return joined.shapes().stream().allMatch(shape -> shape.namesAllColumns() && shape.positionOf(name) < 0);
    }

    private boolean addColumn(Reference reference, Set<Part> parts) {
        int position = positionOf(i -> reference.equals(outputs.get(i).reference()));
        Token alias = select.sources().get(reference.source()).alias();
        String name = joined.column(reference).name();
        if (position >= 0) {
            parts.add(selected(position));
        } else if (alias != null && name != null) {
            Part hidden = new Part(-1, List.of(alias, Tokens.verbatim("." + dialect.quote(name))));
            parts.add(hidden);
            hiddenColumns.put(hidden, reference);
        } else {
            return false;
        }
        return true;
    }

    private static Part selected(int position) {
        return new Part(position, List.of());
    }

    private int positionOf(IntPredicate test) {
        return IntStream.range(0, outputs.size()).filter(test).findFirst().orElse(-1);
    }

    /** Equal for expressions that are written alike and have equal binds. */
    private List<Object> spelling(List<Token> expression) {
        return Tokens.unwrapExpression(expression).stream()
                .map(token -> token.kind() == Token.Kind.PLACEHOLDER
                        ? bindValue.apply(token)
                        : List.of(token.kind(), token.kind() == Token.Kind.WORD ? token.keyword() : token.text()))
                .toList();
    }

    private boolean returnsSet(List<Token> tokens, int index) {
        Token token = tokens.get(index);
        if (token.kind() == Token.Kind.OPERATOR) {
            return calls.setReturning().contains(token.text());
        }
        return token.isName()
                && (Tokens.at(tokens, index + 1).is("(")
                        || Tokens.at(tokens, index - 1).is("."))
                && calls.setReturning().contains(dialect.storedName(token.text()));
    }

    private static boolean anyOutsideSubqueries(List<Token> tokens, IntPredicate test) {
        int i = 0;
        while (i < tokens.size() && !test.test(i)) {
            i = Tokens.opensSubquery(tokens, i) ? Tokens.after(tokens, i) : i + 1;
        }
        return i < tokens.size();
    }

    private record Output(Shape.Column column, @Nullable Reference reference, List<Object> spelling) {}
}

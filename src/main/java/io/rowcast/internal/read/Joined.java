package io.rowcast.internal.read;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that a SELECT's FROM and WHERE clauses give: their columns, and which of them tell the rows apart. */
final class Joined {

    /** A column of one of the sources, both by position. */
    record Reference(int source, int column) {}

    /** Written bare, these are not columns, whatever the table has. */
    private static final Set<String> RESERVED = Set.of(
            "null", "true", "false", "not", "user", "session_user", "system_user", "localtime", "localtimestamp");

    private static final int MAX_SOURCES = 32;

    private final Dialect dialect;
    private final Select select;
    private final List<Source> sources;
    private final List<Shape> shapes;
    private final List<Equality> equalities = new ArrayList<>();

    Joined(Dialect dialect, Select select, List<Shape> shapes) {
        this.dialect = dialect;
        this.select = select;
        this.sources = select.sources();
        this.shapes = shapes;
        if (sources.size() <= MAX_SOURCES && keepsEqualities()) {
            findEqualities();
        }
    }

    static boolean mayBeColumn(Token bare) {
        return bare.isName()
                && !RESERVED.contains(bare.keyword())
                && !bare.keyword().startsWith("current_");
    }

    List<Shape> shapes() {
        return shapes;
    }

    Shape.Column column(Reference reference) {
        return shapes.get(reference.source()).columns().get(reference.column());
    }

    /** The position of the one source with this alias, or -1. */
    int sourceCalled(Token alias) {
        String name = dialect.storedName(alias.text());
        int[] found = IntStream.range(0, sources.size())
                .filter(i -> {
                    Token own = sources.get(i).alias();
                    return own != null && dialect.storedName(own.text()).equals(name);
                })
                .toArray();
        return found.length == 1 ? found[0] : -1;
    }

    /** Whether USING or NATURAL makes one column of two, so that a bare name or {@code *} is no source's own. */
    boolean mergesColumns() {
        return sources.stream()
                .anyMatch(source -> source.natural() || !source.using().isEmpty());
    }

    /** The column that an expression is, if it is nothing more. */
    @Nullable
    Reference resolve(List<Token> expression) {
        List<Token> tokens = Tokens.unwrapExpression(expression);
        Token last = Tokens.at(tokens, tokens.size() - 1);
        if (!last.isName() || !tokens.get(0).isName()) {
            return null;
        }
        String name = dialect.storedName(last.text());
        if (tokens.size() == 3 && tokens.get(1).is(".")) {
            int source = sourceCalled(tokens.get(0));
            return source < 0 ? null : only(name, source, source + 1);
        }
        return tokens.size() == 1 && mayBeColumn(last) && !isMerged(name) ? only(name, 0, sources.size()) : null;
    }

    /** The keys of as few sources as decide the rest; null if that takes one whose key is unknown. */
    @Nullable
    List<Reference> key() {
        if (sources.size() > MAX_SOURCES) {
            return null;
        }
        BitSet kept = new BitSet();
        kept.set(0, sources.size());
        if (keepsEqualities()) {
            for (int i = sources.size() - 1; i >= 0; i--) {
                kept.clear(i);
                kept.set(i, !decideAll(kept));
            }
        } else if (shapes.stream().anyMatch(shape -> !shape.keyNeverNull())) {
            // A row of NULLs that stands in for no match could not be told from one whose key is NULL.
            return null;
        }
        List<Reference> key = new ArrayList<>();
        for (int source : kept.stream().toArray()) {
            List<Integer> own = shapes.get(source).key();
            if (own == null) {
                return null;
            }
            own.forEach(column -> key.add(new Reference(source, column)));
        }
        return key;
    }

    /** Of some grouped columns, those that add nothing to the primary keys among them. */
    Set<Reference> decidedAmong(Set<Reference> columns) {
        Set<Reference> rest = new HashSet<>(columns);
        BitSet known = new BitSet();
        for (int i = 0; i < sources.size() && sources.size() <= MAX_SOURCES; i++) {
            List<Reference> key = primaryKeyOf(i);
            if (!known.get(i) && !key.isEmpty() && columns.containsAll(key)) {
                key.forEach(rest::remove);
                decide(i, known);
            }
        }
        rest.removeIf(column -> !known.get(column.source()));
        return rest;
    }

    private List<Reference> primaryKeyOf(int source) {
        List<Integer> key = shapes.get(source).key();
        return key == null || !isTable(source)
                ? List.of()
                : key.stream().map(column -> new Reference(source, column)).toList();
    }

    /** The windows of a table have a key that is never NULL too. */
    private boolean isTable(int source) {
        return shapes.get(source).keyNeverNull() && sources.get(source).time() == null;
    }

    private void decide(int source, BitSet known) {
        known.set(source);
        for (int i = 0; i < sources.size(); i++) {
            if (!known.get(i) && isTable(i) && isDecided(i, known) && isMatchDecided(i, known)) {
                decide(i, known);
            }
        }
    }

    /** Whether an outer join's condition has nothing but equalities with sources that are known. */
    private boolean isMatchDecided(int source, BitSet known) {
        Source joined = sources.get(source);
        List<Equality> own = equalities.stream()
                .filter(equality -> equality.scope() == source && equality.one().source() == source)
                .filter(equality -> known.get(equality.other().source()))
                .toList();
        return joined.join() != Source.Join.LEFT
                || (joined.using().isEmpty()
                        && !own.isEmpty()
                        && own.size() == Select.conjuncts(joined.on()).size());
    }

    /** A right or full join adds rows for which the conditions to its left do not hold. */
    private boolean keepsEqualities() {
        return sources.stream().noneMatch(s -> s.join() == Source.Join.RIGHT || s.join() == Source.Join.FULL);
    }

    private boolean isMerged(String name) {
        return sources.stream()
                .anyMatch(source -> source.natural()
                        || source.using().stream()
                                .anyMatch(
                                        used -> dialect.storedName(used.text()).equals(name)));
    }

    private @Nullable Reference only(String name, int from, int to) {
        List<Reference> found = IntStream.range(from, to)
                .mapToObj(i -> new Reference(i, shapes.get(i).positionOf(name)))
                .filter(reference -> reference.column() >= 0)
                .toList();
        return found.size() == 1 ? found.get(0) : null;
    }

    private void findEqualities() {
        addEqualities(select.where(), Equality.EVERY_ROW);
        int chain = 0;
        for (int i = 0; i < sources.size(); i++) {
            Source source = sources.get(i);
            chain = source.join() == Source.Join.NONE ? i : chain;
            int scope = source.join() == Source.Join.LEFT ? i : Equality.EVERY_ROW;
            int before = equalities.size();
            addEqualities(source.on(), scope);
            // An ON clause sees only its own join. A name that was taken for another source's is an outer query's.
            int first = chain;
            int last = i;
            equalities.subList(before, equalities.size()).removeIf(equality -> !equality.liesIn(first, last));
            for (Token used : source.using()) {
                String name = dialect.storedName(used.text());
                if (shapes.subList(chain, i).stream().allMatch(Shape::namesAllColumns)) {
                    addEquality(only(name, chain, i), only(name, i, i + 1), scope);
                }
            }
        }
    }

    private void addEqualities(List<Token> condition, int scope) {
        for (List<Token> conjunct : Select.conjuncts(condition)) {
            int sign = Tokens.find(conjunct, 0, i -> conjunct.get(i).is("="));
            if (sign < conjunct.size()) {
                addEquality(
                        resolve(conjunct.subList(0, sign)),
                        resolve(conjunct.subList(sign + 1, conjunct.size())),
                        scope);
            }
        }
    }

    private void addEquality(@Nullable Reference one, @Nullable Reference other, int scope) {
        if (one != null
                && other != null
                && comparesExactly(column(one).type(), column(other).type())) {
            equalities.add(new Equality(one, other, scope));
            equalities.add(new Equality(other, one, scope));
        }
    }

    /** A conversion, such as from bigint to real, or another collation can make two keys equal to one value. */
    private static boolean comparesExactly(@Nullable SqlType one, @Nullable SqlType other) {
        if (one == null || other == null || !Objects.equals(one.collation(), other.collation())) {
            return false;
        }
        return one.name().equals(other.name())
                || (one.kind().isInteger() && other.kind().isInteger())
                || (isUnpaddedText(one) && isUnpaddedText(other));
    }

    private static boolean isUnpaddedText(SqlType type) {
        return type.kind() == TypeKind.TEXT || type.kind() == TypeKind.VARCHAR;
    }

    /** Whether the rows of these sources leave at most one row of each other. */
    private boolean decideAll(BitSet kept) {
        BitSet known = new BitSet();
        int before;
        do {
            before = known.cardinality();
            for (int i = 0; i < sources.size(); i++) {
                // What a lateral subquery or an outer join yields may depend on any row to its left.
                boolean dependent = sources.get(i).lateral() || sources.get(i).join() == Source.Join.LEFT;
                if ((!dependent || known.nextClearBit(0) >= i) && (kept.get(i) || isDecided(i, known))) {
                    known.set(i);
                }
            }
        } while (known.cardinality() > before);
        return known.cardinality() == sources.size();
    }

    private boolean isDecided(int source, BitSet known) {
        List<Integer> key = shapes.get(source).key();
        return key != null
                && key.stream()
                        .allMatch(column -> equalities.stream()
                                .anyMatch(equality -> equality.decides(new Reference(source, column), known)));
    }

    /** The scope is the source of the outer join whose condition it is, which limits only that source's rows. */
    private record Equality(Reference one, Reference other, int scope) {
        static final int EVERY_ROW = -1;

        boolean decides(Reference column, BitSet known) {
            return one.equals(column) && known.get(other.source()) && (scope == EVERY_ROW || scope == one.source());
        }

        boolean liesIn(int first, int last) {
            return Math.min(one.source(), other.source()) >= first && Math.max(one.source(), other.source()) <= last;
        }
    }
}

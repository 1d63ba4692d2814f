package io.rowcast.internal.read;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.read.Binds.Bind;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes the statements that read a MATCH query's rows. Thread-safe. */
public final class ReadStatements {

    private static final int MAX_REMEMBERED = 256;
    private static final int MAX_REMEMBERED_LENGTH = 4096;

    /** Their names would not do in a cast. A list gets such a type only from an operand, which the database sees too. */
    private static final Set<TypeKind> LEFT_TO_CONTEXT = Set.of(TypeKind.ENUM, TypeKind.CHAR, TypeKind.OTHER);

    private final Dialect dialect;
    private final Analyzer analyzer;
    private final ValueRules values;
    private final Map<Shape, Map<Integer, SqlType>> settled = new ConcurrentHashMap<>();

    public ReadStatements(Dialect dialect, Analyzer analyzer, ValueRules values) {
        this.dialect = dialect;
        this.analyzer = analyzer;
        this.values = values;
    }

    /** The {@link SelectPlan#cells} of a query without a grouping. */
    public ReadStatement rows(String sql, @Nullable Object[] binds) {
        throw new UnsupportedOperationException();
    }

    /**
     * What a result that the engine keeps starts from: a grouping's {@link ReadRules#totals}, or else the {@link #rows} of
     * windows, each followed by its {@code window_end}.
     *
     * @param endingAfter if set, rows that are only in windows that have ended by then need not be read
     */
    public ReadStatement bootstrap(String sql, @Nullable Object[] binds, @Nullable Instant endingAfter) {
        throw new UnsupportedOperationException();
    }

    /**
     * The query, with more columns of its table at the end of its select list.
     *
     * @param binds as the program gave them, one for each bind of the text
     * @param hiddenColumns stored names
     */
    public ReadStatement select(String sql, @Nullable Object[] binds, List<String> hiddenColumns) {
        List<Token> tokens = Tokens.unwrap(Tokens.statement(analyzer.tokens(sql)));
        List<Bind> uses = new Binds(tokens, binds, values).in(tokens);
        Map<Integer, SqlType> casts = uses.stream().anyMatch(Bind::isUntyped) ? casts(tokens, uses) : Map.of();
        int from = Tokens.find(tokens, 0, i -> Tokens.isFrom(tokens, i));
        List<Token> written = new ArrayList<>();
        List<@Nullable String> texts = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (i == from) {
                hiddenColumns.forEach(name -> written.add(Tokens.verbatim(", " + dialect.quote(name))));
            }
            if (tokens.get(i).kind() == Token.Kind.PLACEHOLDER) {
                Bind bind = uses.get(texts.size());
                SqlType cast = bind.isUntyped() ? casts.get(texts.size()) : bind.type();
                written.add(Binds.written("?", cast, Tokens.at(tokens, i + 1)));
                texts.add(bind.text());
            } else {
                written.add(tokens.get(i));
            }
        }
        return new ReadStatement(dialect.reads().write(written), texts);
    }

    /**
     * The rows of a statement that have one of these keys.
     *
     * @param types of all its columns
     * @param key the positions of the key's columns among them
     * @param keys at least one, each with a value for every column of the key
     */
    public ReadStatement byKeys(ReadStatement all, List<SqlType> types, List<Integer> key, List<Object[]> keys) {
        StringJoiner columns = new StringJoiner(", ");
        for (int i = 0; i < types.size(); i++) {
            columns.add("c" + i);
        }
        StringJoiner oneKey = new StringJoiner(" and ");
        key.forEach(position -> oneKey.add("c" + position + " = ?"));
        boolean single = key.size() == 1;
        StringJoiner anyKey =
                single ? new StringJoiner(", ", "c" + key.get(0) + " in (", ")") : new StringJoiner(" or ");
        List<@Nullable String> binds = new ArrayList<>(all.binds());
        for (Object[] cells : keys) {
            anyKey.add(single ? "?" : oneKey.toString());
            for (int i = 0; i < cells.length; i++) {
                binds.add(values.format(types.get(key.get(i)), cells[i]));
            }
        }
        return new ReadStatement("select * from (" + all.sql() + ") as q(" + columns + ") where " + anyKey, binds);
    }

    /**
     * The casts that untyped binds need, by their place in the text. Where nothing gives a literal a type, as in {@code
     * 'a' is null}, the database takes it for text, but it refuses a parameter. Nor can it tell a list from a string.
     */
    private Map<Integer, SqlType> casts(List<Token> tokens, List<Bind> uses) {
        Shape shape = new Shape(
                dialect.reads().write(Binds.positional(tokens)),
                uses.stream().map(Bind::type).toList());
        Map<Integer, SqlType> known = settled.get(shape);
        if (known != null) {
            return known;
        }
        SelectPlan plan = analyzer.analyze(analyzer.scan(shape.sql()), shape.types());
        Map<Integer, Set<SqlType>> readAs = new HashMap<>();
        collect(plan.filter(), readAs);
        plan.outputs().forEach(output -> collect(output.value(), readAs));
        Map<Integer, SqlType> casts = new HashMap<>();
        readAs.forEach((index, types) -> {
            SqlType first = types.iterator().next();
            if (!uses.get(index).isUntyped()) {
                return;
            }
            if (types.stream().anyMatch(type -> !type.name().equals(first.name()))) {
                casts.put(index, standingForAll(types));
            } else if (needsCast(uses.get(index), first)) {
                casts.put(index, first);
            }
        });
        if (shape.sql().length() <= MAX_REMEMBERED_LENGTH) {
            if (settled.size() >= MAX_REMEMBERED) {
                settled.clear();
            }
            settled.put(shape, casts);
        }
        return casts;
    }

    private static void collect(Expr expr, Map<Integer, Set<SqlType>> readAs) {
        if (expr instanceof Expr.Bind bind) {
            readAs.computeIfAbsent(bind.index(), index -> new LinkedHashSet<>())
                    .add(bind.type().kind() == TypeKind.UNKNOWN ? SqlType.TEXT : bind.type());
        }
        expr.children().forEach(child -> collect(child, readAs));
    }

    /** BETWEEN and IN read a literal on their left anew for each operand, but a parameter has one type. */
    private static SqlType standingForAll(Set<SqlType> types) {
        if (types.stream().allMatch(type -> type.kind().isText())) {
            // It gives way to both text and char(n).
            return SqlType.VARCHAR;
        }
        if (types.stream().allMatch(type -> type.kind().isInteger() || type.kind() == TypeKind.NUMERIC)) {
            return SqlType.NUMERIC;
        }
        throw ErrorCode.TYPE_MISMATCH.exception("a string or null bind before BETWEEN or IN is compared with the types "
                + types + ", but the database gives it only one. Cast it, or bind a value of the type");
    }

    private static boolean needsCast(Bind bind, SqlType type) {
        if (bind.isList() && type.kind() == TypeKind.ARRAY) {
            TypeKind element = type.elementType().kind();
            return element != TypeKind.UNKNOWN && !LEFT_TO_CONTEXT.contains(element);
        }
        return type.kind() == TypeKind.TEXT;
    }

    private record Shape(String sql, List<SqlType> types) {}
}

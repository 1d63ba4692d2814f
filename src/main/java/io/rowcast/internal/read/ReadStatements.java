package io.rowcast.internal.read;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.read.Binds.Bind;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.sql.layout.FlatSelect;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the statements that read what the engine keeps of a query. Thread-safe. */
public final class ReadStatements {

    /** In characters. */
    private static final int MAX_REMEMBERED = 4 << 20;

    private static final int WEIGHT_OF_BIND = 16;

    private final Dialect dialect;
    private final Analyzer analyzer;
    private final ValueRules values;
    private final Map<Shape, Written> remembered = new LinkedHashMap<>(16, 0.75f, true);
    private long weight;

    public ReadStatements(Dialect dialect, Analyzer analyzer, ValueRules values) {
        this.dialect = dialect;
        this.analyzer = analyzer;
        this.values = values;
    }

    /**
     * The {@link SelectPlan#cells} of a query without a grouping, in its order.
     *
     * @param binds as the program gave them, one for each bind of the text
     */
    public ReadStatement rows(String sql, @Nullable Object[] binds) {
        List<Bind> typed = typed(binds);
        Written written = written(sql, typed);
        return new ReadStatement(written.rows(), written.parameters(typed));
    }

    /**
     * What a result that the engine keeps starts from: a grouping's {@link ReadRules#totals}, or else the {@link #rows} of
     * windows, each followed by its {@code window_end}.
     *
     * @param endingAfter if set, rows that are only in windows that have ended by then need not be read
     */
    public ReadStatement bootstrap(String sql, @Nullable Object[] binds, @Nullable Instant endingAfter) {
        List<Bind> typed = typed(binds);
        Written written = written(sql, typed);
        List<@Nullable String> parameters = written.parameters(typed).subList(0, written.ofBootstrap());
        Bounded bounded = written.bounded();
        if (endingAfter == null || bounded == null) {
            return new ReadStatement(written.bootstrap(), parameters);
        }
        long earliest =
                bounded.windows().earliestTime(endingAfter, bounded.type().kind() == TypeKind.TIMESTAMPTZ);
        parameters.add(values.transmitted(bounded.type(), Words.toValue(bounded.type(), earliest)));
        return new ReadStatement(bounded.sql(), parameters);
    }

    /**
     * The rows that pass the filter of one of {@link RetainPlan#scans}, in the plan that {@link Analyzer#retain} gives, and
     * perhaps others.
     *
     * @param columns the positions in its table of the columns to select, which may be more than the scan's own, or none
     */
    public ReadStatement scan(String sql, @Nullable Object[] binds, int scan, List<Integer> columns) {
        List<Bind> typed = typed(binds);
        Written written = written(new Shape(sql, types(typed), scan, List.copyOf(columns)), typed);
        return new ReadStatement(written.rows(), written.parameters(typed));
    }

    /**
     * The rows of a statement that have one of these keys.
     *
     * @param all whose columns are named {@code c0}, {@code c1} and so on
     * @param types of all its columns
     * @param key the positions of the key's columns among them
     * @param keys at least one, each with a value for every column of the key
     */
    public ReadStatement byKeys(ReadStatement all, List<SqlType> types, List<Integer> key, List<Object[]> keys) {
        StringJoiner oneKey = new StringJoiner(" and ");
        key.forEach(
                position -> oneKey.add("c" + position + " = " + dialect.reads().keyParameter(types.get(position))));
        boolean single = key.size() == 1;
        StringJoiner anyKey =
                single ? new StringJoiner(", ", "c" + key.get(0) + " in (", ")") : new StringJoiner(" or ");
        List<@Nullable String> binds = new ArrayList<>(all.binds());
        for (Object[] cells : keys) {
            anyKey.add(single ? dialect.reads().keyParameter(types.get(key.get(0))) : oneKey.toString());
            for (int i = 0; i < cells.length; i++) {
                binds.add(values.transmitted(types.get(key.get(i)), cells[i]));
            }
        }
        return new ReadStatement("select * from (" + all.sql() + ") as q where " + anyKey, binds);
    }

    private List<Bind> typed(@Nullable Object[] binds) {
        List<Bind> typed = new ArrayList<>(binds.length);
        for (Object value : binds) {
            typed.add(Binds.bind(value, typed.size() + 1, values));
        }
        return typed;
    }

    private Written written(String sql, List<Bind> binds) {
        return written(new Shape(sql, types(binds), Shape.WHOLE, List.of()), binds);
    }

    private static List<SqlType> types(List<Bind> binds) {
        return binds.stream().map(Bind::type).toList();
    }

    private Written written(Shape shape, List<Bind> binds) {
        Written written = recall(shape);
        if (written == null) {
            FlatSelect flat = shape.scan() == Shape.WHOLE
                    ? analyzer.flatten(shape.sql(), shape.types())
                    : analyzer.flattenScan(shape.sql(), shape.types(), shape.scan(), shape.columns());
            written = write(flat, binds);
            remember(shape, written);
        }
        return written;
    }

    private Written write(FlatSelect flat, List<Bind> binds) {
        BindCasts casts = new BindCasts(flat.plan());
        List<Integer> order = new ArrayList<>();
        UnaryOperator<Token> parameter = token -> {
            if (token.kind() != Token.Kind.PLACEHOLDER) {
                return token;
            }
            int use = Integer.parseInt(token.text());
            int index = flat.binds().get(use);
            order.add(index);
            return Binds.written("?", casts.of(use, binds.get(index)), token, dialect.reads());
        };
        String cells = text(flat.cells(), parameter);
        String source = text(flat.source(), parameter);
        String rows = cells + " " + source;
        int ofBootstrap = order.size();
        String sorted = flat.order().isEmpty() ? rows : rows + " " + text(flat.order(), parameter);
        Grouping grouping = flat.plan().grouping();
        UnaryOperator<String> whole = inputs -> grouping == null ? inputs : totals(inputs, flat.plan(), grouping);
        WindowPlan window = flat.plan().window();
        FlatSelect.WindowColumns columns = flat.window();
        if (window == null || columns == null) {
            return new Written(sorted, whole.apply(rows), null, order, ofBootstrap);
        }
        String inputs = grouping == null ? cells + ", " + columns.end() + " " + source : rows;
        String recent =
                inputs + " and " + columns.time() + " >= " + dialect.reads().typed("?", window.type());
        return new Written(
                sorted,
                whole.apply(inputs),
                new Bounded(whole.apply(recent), window.windows(), window.type()),
                order,
                ofBootstrap);
    }

    /** The database groups by the values that are to be held, as by further keys. */
    private String totals(String inputs, SelectPlan plan, Grouping grouping) {
        if (grouping.holders().isEmpty()) {
            return dialect.reads().totals(inputs, grouping);
        }
        List<Grouping.Key> keys = new ArrayList<>(grouping.keys());
        List<Integer> sources = new ArrayList<>();
        IntStream.range(0, keys.size()).forEach(sources::add);
        for (Aggregate holder : grouping.holders()) {
            keys.add(new Grouping.Key(plan.cells().get(holder.input()).type(), holder.ordering()));
            sources.add(holder.input());
        }
        IntStream.range(0, plan.cells().size()).forEach(sources::add);
        List<Aggregate> totals = grouping.aggregates().stream()
                .filter(one -> one.isFolded() && one.input() != Aggregate.ROWS)
                .map(one -> one.of(keys.size() + one.input()))
                .toList();
        String moved = IntStream.range(0, sources.size())
                .mapToObj(i -> "c" + sources.get(i) + " as c" + i)
                .collect(Collectors.joining(", ", "select ", " from (" + inputs + ") rowcast_values"));
        return dialect.reads().totals(moved, new Grouping(keys, totals, Expr.Constant.TRUE, List.of(), List.of(), -1));
    }

    private String text(List<Token> tokens, UnaryOperator<Token> parameter) {
        List<Token> written = new ArrayList<>(tokens);
        written.replaceAll(parameter);
        return dialect.reads().write(written);
    }

    private synchronized @Nullable Written recall(Shape shape) {
        return remembered.get(shape);
    }

    private synchronized void remember(Shape shape, Written written) {
        if (remembered.putIfAbsent(shape, written) == null) {
            weight += weight(shape, written);
        }
        Iterator<Map.Entry<Shape, Written>> oldest = remembered.entrySet().iterator();
        while (weight > MAX_REMEMBERED) {
            Map.Entry<Shape, Written> entry = oldest.next();
            weight -= weight(entry.getKey(), entry.getValue());
            oldest.remove();
        }
    }

    private static long weight(Shape shape, Written written) {
        Bounded bounded = written.bounded();
        return (long) WEIGHT_OF_BIND
                        * (shape.types().size()
                                + shape.columns().size()
                                + written.order().size())
                + shape.sql().length()
                + written.rows().length()
                + written.bootstrap().length()
                + (bounded == null ? 0 : bounded.sql().length());
    }

    /** A query, or some columns of one of its scans. */
    private record Shape(String sql, List<SqlType> types, int scan, List<Integer> columns) {
        static final int WHOLE = -1;
    }

    /**
     * The statements of one shape.
     *
     * @param order the bind of each parameter
     * @param ofBootstrap how many of those the bootstrap has, which is not sorted
     */
    private record Written(
            String rows, String bootstrap, @Nullable Bounded bounded, List<Integer> order, int ofBootstrap) {

        List<@Nullable String> parameters(List<Bind> binds) {
            List<@Nullable String> texts = new ArrayList<>();
            order.forEach(index -> texts.add(binds.get(index).text()));
            return texts;
        }
    }

    /** A bootstrap with one more parameter: the earliest time to read. */
    private record Bounded(String sql, Windows windows, SqlType type) {}
}

package io.rowcast.internal.sql.layout;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.sql.bind.Cell;
import io.rowcast.internal.sql.bind.Scope;
import io.rowcast.internal.sql.bind.Sort;
import io.rowcast.internal.sql.bind.Step;
import io.rowcast.internal.sql.parse.SyntaxWriter;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@link FlatSelect}. What a virtual table computes goes into a lateral subquery, where it keeps the type and the
 * collation of a column and is written once, however often it is used. The database's planner puts it in place.
 * Where there are no lateral subqueries, each use repeats it.
 */
public final class Flattener {

    public static final String TABLE_ALIAS = "t";
    public static final String WINDOW_ALIAS = "w";

    private final Dialect dialect;
    private final SyntaxRules rules;
    private final boolean inPlace;

    /** The select list of each lateral subquery, by the depth of the rows that it reads. */
    private final Map<Integer, List<Token>> laterals = new HashMap<>();

    private final IdentityHashMap<Syntax, String> references = new IdentityHashMap<>();
    private final Deque<Runnable> unwritten = new ArrayDeque<>();
    private ReadRules.@Nullable InlineWindows inlineWindows;

    public Flattener(Dialect dialect, SyntaxRules syntax) {
        this.dialect = dialect;
        this.rules = syntax;
        this.inPlace = !dialect.reads().hasLateral();
    }

    public FlatSelect flatten(SingleTable query, List<Integer> binds) {
        Step.Window window = query.window();
        if (window != null && inPlace) {
            Cell time = window.time();
            inlineWindows = dialect.reads()
                    .inlineWindows(
                            text(time), time.value().type(), window.plan().windows());
        }
        List<Token> cells = new ArrayList<>();
        int count = 0;
        for (Cell cell : query.cells()) {
            cells.add(Tokens.verbatim(count == 0 ? "select" : ","));
            List<Token> value = new ArrayList<>();
            writeAt(query.depth(), cell, value);
            cells.addAll(dialect.reads().selected(value, cell.value().type()));
            cells.add(Tokens.verbatim("as c" + count++));
        }
        if (count == 0) {
            cells.add(Tokens.verbatim("select 1 as c0"));
        }
        List<Token> where = new ArrayList<>();
        if (inlineWindows != null) {
            where.add(Tokens.verbatim("where " + inlineWindows.condition()));
        }
        for (Cell condition : query.conditions()) {
            where.add(Tokens.verbatim(where.isEmpty() ? "where" : "and"));
            write(condition, where);
        }
        List<Token> order = new ArrayList<>();
        for (Sort sort : query.order()) {
            order.add(Tokens.verbatim(order.isEmpty() ? "order by" : ","));
            List<Token> value = new ArrayList<>();
            writeAt(query.depth(), sort.value(), value);
            order.addAll(dialect.reads().sortKey(value, sort.descending(), sort.nullsFirst()));
        }
        FlatSelect.WindowColumns columns =
                window == null ? null : new FlatSelect.WindowColumns(text(window.time()), text(window.end()));
        while (!unwritten.isEmpty()) {
            unwritten.remove().run();
        }
        List<Token> source = from(query);
        source.addAll(where.isEmpty() ? List.of(Tokens.verbatim("where true")) : where);
        return new FlatSelect(query.plan(), binds, cells, source, order, columns);
    }

    private List<Token> from(SingleTable query) {
        String table = query.table().writtenName().stream().map(dialect::quote).collect(Collectors.joining("."));
        List<Token> from = new ArrayList<>(List.of(Tokens.verbatim("from " + table + " as " + TABLE_ALIAS)));
        if (inlineWindows != null) {
            from.add(Tokens.verbatim(inlineWindows.from()));
            return from;
        }
        Step.Window window = query.window();
        int depth = laterals.keySet().stream().reduce(query.depth(), Math::max);
        for (int i = 0; i <= depth; i++) {
            if (window != null && window.depth() == i) {
                Cell time = window.time();
                String windows = dialect.reads()
                        .windows(
                                reference(time),
                                time.value().type(),
                                window.plan().windows());
                from.add(Tokens.verbatim("cross join " + windows + " as " + WINDOW_ALIAS));
            }
            List<Token> lateral = laterals.get(i);
            if (lateral != null) {
                from.addAll(lateral);
                from.add(Tokens.verbatim(") as v" + i));
            }
        }
        return from;
    }

    /** What a SELECT further down computes is a column here. */
    private void writeAt(int depth, Cell cell, List<Token> out) {
        Scope scope = cell.scope();
        if (scope != null && scope.depth() == depth) {
            write(cell, out);
        } else {
            refer(cell, out);
        }
    }

    private void write(Cell cell, List<Token> out) {
        Scope scope = Objects.requireNonNull(cell.scope());
        new SyntaxWriter(dialect, rules, column -> refer(scope.cell(column), out), out).write(cell.syntax());
    }

    private void refer(Cell cell, List<Token> out) {
        if (inPlace && cell.scope() != null) {
            write(cell, out);
        } else {
            out.add(Tokens.verbatim(reference(cell)));
        }
    }

    /** For a window's time and bounds, which are repeated. */
    private String text(Cell cell) {
        List<Token> tokens = new ArrayList<>();
        refer(cell, tokens);
        if (tokens.stream().anyMatch(token -> token.kind() == Token.Kind.PLACEHOLDER)) {
            throw ErrorCode.NEEDS_REREAD.exception("the time column of a TUMBLE or HOP depends on a bind");
        }
        return dialect.reads().write(tokens);
    }

    private String reference(Cell cell) {
        Syntax syntax = cell.syntax();
        Scope scope = cell.scope();
        if (scope == null) {
            if (inlineWindows != null && syntax.operand(0).text().equals(WINDOW_ALIAS)) {
                return "(" + (syntax.text().equals(WindowPlan.START) ? inlineWindows.start() : inlineWindows.end())
                        + ")";
            }
            return syntax.operand(0).text() + "." + dialect.quote(syntax.text());
        }
        return references.computeIfAbsent(syntax, unseen -> {
            int depth = scope.depth();
            String name = "c" + references.size();
            // Later, because recursing through every level would take too much stack.
            unwritten.add(() -> {
                List<Token> lateral = laterals.computeIfAbsent(depth, first -> new ArrayList<>());
                lateral.add(Tokens.verbatim(lateral.isEmpty() ? "cross join lateral (select" : ","));
                write(cell, lateral);
                lateral.add(Tokens.verbatim("as " + name));
            });
            return "v" + depth + "." + name;
        });
    }
}

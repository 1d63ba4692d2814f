package io.rowcast.internal.sql.bind;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys and aggregates of one grouping. Each is a cell with a number of its own, so that an expression can be typed before
 * it is known to be grouped.
 */
public final class Groups {

    /** Well within the columns that the database allows the query for the totals. */
    private static final int MAX_KEYS = 400;

    /** An aggregate's call. The argument, which includes FILTER, is null for {@code count(*)}. */
    public record Call(String name, @Nullable Cell argument, boolean distinct) {

        /** The call, with its argument at this place of an input row. */
        public Aggregate typed(int input, ExpressionRules rules) {
            return rules.aggregates().aggregate(name, argument == null ? null : argument.value(), input, distinct);
        }
    }

    /** A key, and whether GROUP BY names it. */
    public record Key(Cell cell, Grouping.Key comparison, boolean written) {}

    private final Scope scope;
    private final ExpressionRules rules;
    private final ExprNumbers numbers;

    private final Map<Integer, Call> calls = new HashMap<>();
    private final Map<Integer, Key> keys = new LinkedHashMap<>();

    /** The position of the key that an expression stands for, by its number. */
    private final Map<Integer, Integer> keyByNumber = new HashMap<>();

    /** The keys' own numbers. A cast that changes only the type, and so perhaps equality, makes another key. */
    private final Set<Integer> exactKeys = new HashSet<>();

    private final List<Expr.Junction> junctionKeys = new ArrayList<>();

    private @Nullable BitSet inputCells;

    Groups(Scope scope) {
        this.scope = scope;
        this.rules = scope.binding().rules;
        this.numbers = new ExprNumbers(scope.binding().bindOf);
    }

    public Scope scope() {
        return scope;
    }

    public ExprNumbers numbers() {
        return numbers;
    }

    /** By position, in the order of GROUP BY. */
    public Map<Integer, Key> keys() {
        return keys;
    }

    /** By position. */
    public Map<Integer, Call> calls() {
        return calls;
    }

    /** What each key is, over the input rows. */
    public Map<Integer, Expr> keyValues() {
        Map<Integer, Expr> values = new HashMap<>();
        keys.forEach((cell, key) -> values.put(cell, key.cell().expr()));
        return values;
    }

    Operand addCall(Call call) {
        Cell argument = call.argument();
        Aggregate typed = call.typed(argument == null ? Aggregate.ROWS : 0, rules);
        int position = scope.binding().newCells(1);
        calls.put(position, call);
        Operand result = Operand.column(position, typed.type());
        return argument != null && result.isCollatable() ? result.collatedLike(List.of(argument.value())) : result;
    }

    void addKey(Cell cell) {
        if (!exactKeys.contains(numbers.of(rules.output(cell.value())))) {
            add(cell, true);
        }
    }

    /**
     * An expression over the input rows and the aggregates, as one over the keys and the aggregates.
     *
     * @param clause where it stands, for the error
     */
    Expr overGroups(Expr expr, String clause) {
        Integer key = keyByNumber.get(numbers.of(expr));
        return key != null ? new Expr.ColumnRef(key, expr.type()) : replaceKeys(expr, expr, clause);
    }

    private Expr replaceKeys(Expr expr, Expr whole, String clause) {
        if (expr instanceof Expr.Constant || expr instanceof Expr.Bind) {
            return expr;
        }
        Integer key = keyByNumber.get(numbers.of(expr));
        if (key != null) {
            return new Expr.ColumnRef(key, expr.type());
        }
        if (expr instanceof Expr.ColumnRef column) {
            return isOfInput(column) ? dependent(column, whole, clause) : column;
        }
        List<Expr> operands = expr instanceof Expr.Junction junction ? regrouped(junction) : expr.children();
        List<Expr> replaced = new ArrayList<>();
        for (Expr operand : operands) {
            replaced.add(replaceKeys(operand, whole, clause));
        }
        return expr.withChildren(replaced);
    }

    /** Any other cell is an aggregate, or belongs to a query around this one. */
    private boolean isOfInput(Expr.ColumnRef column) {
        if (inputCells == null) {
            inputCells = scope.rows().step().cells();
        }
        return inputCells.get(column.position());
    }

    /** A key such as {@code a between 1 and 2} has lost its bounds within a longer AND. */
    private List<Expr> regrouped(Expr.Junction junction) {
        List<Expr> operands = new ArrayList<>(junction.children());
        List<Integer> found = numbers.ofAll(operands);
        for (Expr.Junction key : junctionKeys) {
            List<Integer> sought = numbers.ofAll(key.children());
            int at = key.all() == junction.all() ? Collections.indexOfSubList(found, sought) : -1;
            for (; at >= 0; at = Collections.indexOfSubList(found, sought)) {
                operands.subList(at + 1, at + sought.size()).clear();
                found.subList(at + 1, at + sought.size()).clear();
                operands.set(at, key);
                found.set(at, numbers.of(key));
            }
        }
        return operands;
    }

    /** A table's other columns may be read where its primary key is grouped. They become keys too. */
    private Expr dependent(Expr.ColumnRef column, Expr whole, String clause) {
        Cell cell = scope.ranges().stream()
                .flatMap(this::determinedColumns)
                .filter(candidate -> candidate.expr().equals(column))
                .findFirst()
                .orElseThrow(() -> ungrouped(column, whole, clause));
        try {
            return new Expr.ColumnRef(add(cell, false), column.type());
        } catch (RowcastException refusal) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query reads " + Token.excerpt(cell.name()) + " by way of the grouped primary key, and the"
                            + " engine cannot group by that column",
                    refusal);
        }
    }

    private Stream<Cell> determinedColumns(Scope.Range range) {
        TableDefinition table = range.table();
        List<Cell> columns = range.columns();
        boolean determined = table != null
                && !table.key().isEmpty()
                && table.key().stream()
                        .allMatch(part ->
                                exactKeys.contains(numbers.of(columns.get(part).expr())));
        return table != null && determined
                ? columns.stream().limit(table.columns().size())
                : Stream.empty();
    }

    private RowcastException ungrouped(Expr.ColumnRef column, Expr whole, String clause) {
        ExprNumbers anyBind = new ExprNumbers(index -> 0);
        Set<Integer> nearKeys = new HashSet<>();
        keys.values().forEach(key -> nearKeys.add(anyBind.of(key.cell().expr())));
        if (!readsOutside(whole, column, expr -> nearKeys.contains(anyBind.of(expr)))) {
            return ErrorCode.NEEDS_REREAD.exception("an expression in " + clause + " differs from one in GROUP BY only"
                    + " in its placeholders. Use the same :name or $1 in both, or group by the column's position");
        }
        String name = Stream.concat(
                        scope.rows().columns().stream(),
                        scope.ranges().stream().flatMap(range -> range.columns().stream()))
                .filter(cell -> readsOutside(cell.expr(), column, expr -> false))
                .min(Comparator.comparing(cell -> !(cell.expr() instanceof Expr.ColumnRef)))
                .orElseThrow()
                .name();
        if (rules.syntax().allowsUngroupedColumns()) {
            return ErrorCode.NEEDS_REREAD.exception(clause + " reads " + Token.excerpt(name)
                    + ", which is not in GROUP BY, so the database chooses the row that it comes from");
        }
        return ErrorCode.INVALID_SQL.exception(
                clause + " reads " + Token.excerpt(name) + ", which must be in GROUP BY or inside an aggregate");
    }

    private static boolean readsOutside(Expr expr, Expr.ColumnRef column, Predicate<Expr> isKey) {
        if (isKey.test(expr)) {
            return false;
        }
        for (Expr child : expr.children()) {
            if (readsOutside(child, column, isKey)) {
                return true;
            }
        }
        return expr.equals(column);
    }

    private int add(Cell cell, boolean written) {
        if (keys.size() == MAX_KEYS) {
            throw ErrorCode.NEEDS_REREAD.exception("the query has more than " + MAX_KEYS + " GROUP BY values");
        }
        int position = scope.binding().newCells(1);
        Cell settled = cell.settled(rules);
        keys.put(position, new Key(settled, rules.aggregates().key(settled.value()), written));
        // A truth that is shown as a number is no longer one.
        if (cell.value().kind() != TypeKind.BOOLEAN || settled.value().kind() == TypeKind.BOOLEAN) {
            keyByNumber.putIfAbsent(numbers.of(cell.expr()), position);
        }
        keyByNumber.put(numbers.of(settled.expr()), position);
        exactKeys.add(numbers.of(settled.expr()));
        if (cell.expr() instanceof Expr.Junction junction) {
            junctionKeys.add(junction);
        }
        return position;
    }
}

package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Doubt;
import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Node;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Computes a plan in the plainest way, from the rows that the database returns for its scans. Checks each step's key. */
final class PlanInterpreter implements Relation.Visitor<List<Object[]>> {

    /** The rows of a scan, by its position in the plan. */
    interface Scans {
        List<List<String>> read(int scan, List<Integer> columns);
    }

    private final ValueRules values;
    private final Object[] binds;
    private final Scans scans;
    private final Map<Expr, Node> programs = new IdentityHashMap<>();
    private int nextScan;

    PlanInterpreter(ValueRules values, Object[] binds, Scans scans) {
        this.values = values;
        this.binds = binds;
        this.scans = scans;
    }

    /** As the database prints them. */
    List<List<String>> result(RetainPlan plan) {
        return rows(plan.relation()).stream()
                .map(row -> plan.outputs().stream()
                        .map(SelectPlan.Output::value)
                        .map(output -> print(output.type(), value(output, row)))
                        .toList())
                .toList();
    }

    @Override
    public List<Object[]> scan(Relation.Scan scan) {
        List<Object[]> rows = new ArrayList<>();
        List<SqlType> types = scan.types();
        for (List<String> texts : scans.read(nextScan++, scan.columns())) {
            Object[] row = new Object[types.size()];
            // A cell that the plan does not say it reads is of no type's class.
            Arrays.fill(row, this);
            for (int i = 0; i < scan.columns().size(); i++) {
                int column = scan.columns().get(i);
                row[column] = texts.get(i) == null ? null : values.parse(types.get(column), texts.get(i));
            }
            if (scan.table().key().isEmpty()) {
                row[row.length - 1] = rows.size();
            }
            rows.add(row);
        }
        return passing(rows, scan.filter());
    }

    @Override
    public List<Object[]> filter(Relation.Filter filter) {
        return passing(rows(filter.input()), filter.condition());
    }

    @Override
    public List<Object[]> extend(Relation.Extend extend) {
        return rows(extend.input()).stream()
                .map(row -> both(row, cells(extend.cells(), row)))
                .toList();
    }

    /** Only windows of a fixed length over zoneless times. */
    @Override
    public List<Object[]> window(Relation.Window window) {
        long hop = window.windows().hop();
        long size = window.windows().size();
        List<Object[]> rows = new ArrayList<>();
        for (Object[] row : rows(window.input())) {
            if (value(window.time(), row) instanceof LocalDateTime time) {
                long second = time.toEpochSecond(ZoneOffset.UTC);
                for (long start = Math.floorDiv(second, hop) * hop; start + size > second; start -= hop) {
                    LocalDateTime from = LocalDateTime.ofEpochSecond(start, 0, ZoneOffset.UTC);
                    rows.add(both(row, new Object[] {from, from.plusSeconds(size)}));
                }
            }
        }
        return rows;
    }

    @Override
    public List<Object[]> join(Relation.Join join) {
        List<Object[]> lefts = rows(join.left());
        List<Object[]> rights = rows(join.right());
        List<Object[]> rows = new ArrayList<>();
        for (Object[] left : lefts) {
            List<Object[]> pairs = passing(
                    rights.stream()
                            .filter(right -> join.equalities().stream().allMatch(equal -> holds(equal, left, right)))
                            .map(right -> both(left, right))
                            .toList(),
                    join.condition());
            if (join.kind().pairs()) {
                rows.addAll(pairs);
            }
            if (join.kind() == Relation.Join.Kind.LEFT && pairs.isEmpty()) {
                rows.add(both(left, new Object[join.right().types().size()]));
            } else if (join.kind() == (pairs.isEmpty() ? Relation.Join.Kind.ANTI : Relation.Join.Kind.SEMI)) {
                rows.add(left);
            }
        }
        return rows;
    }

    @Override
    public List<Object[]> group(Relation.Group group) {
        int keys = group.keys().size();
        Map<List<Object>, List<Object[]>> groups = new LinkedHashMap<>();
        if (keys == 0) {
            groups.put(List.of(), new ArrayList<>());
        }
        for (Object[] row : rows(group.input())) {
            Object[] cells = cells(group.cells(), row);
            groups.computeIfAbsent(Arrays.asList(cells).subList(0, keys), key -> new ArrayList<>())
                    .add(cells);
        }
        List<Object[]> rows = new ArrayList<>();
        groups.forEach((key, members) -> rows.add(both(
                key.toArray(),
                group.aggregates().stream()
                        .map(aggregate -> total(aggregate, members))
                        .toArray())));
        return rows;
    }

    @Override
    public List<Object[]> top(Relation.Top top) {
        Comparator<Object[]> order = (one, other) -> 0;
        for (Relation.Top.Sort sort : top.order()) {
            Comparator<Object> direction = sort.descending() ? sort.ordering().reversed() : sort.ordering();
            order = order.thenComparing(
                    row -> row[sort.cell()],
                    sort.nullsFirst() ? Comparator.nullsFirst(direction) : Comparator.nullsLast(direction));
        }
        return rows(top.input()).stream()
                .sorted(order)
                .skip(count(top.offset(), 0))
                .limit(count(top.limit(), Long.MAX_VALUE))
                .toList();
    }

    private List<Object[]> rows(Relation relation) {
        List<Object[]> rows = relation.accept(this);
        assertThat(rows.stream()
                        .map(row ->
                                relation.key().stream().map(cell -> row[cell]).toList()))
                .as("the keys of a " + relation.getClass().getSimpleName())
                .doesNotHaveDuplicates();
        return rows;
    }

    private Object total(Aggregate aggregate, List<Object[]> members) {
        if (aggregate.input() == Aggregate.ROWS) {
            return (long) members.size();
        }
        Stream<Object> all = members.stream().map(row -> row[aggregate.input()]).filter(Objects::nonNull);
        List<Object> inputs = (aggregate.distinct() ? all.distinct() : all).toList();
        if (aggregate.statistic() == Aggregate.Statistic.COUNT) {
            return (long) inputs.size();
        }
        if (inputs.isEmpty()) {
            return null;
        }
        return switch (aggregate.statistic()) {
            case MIN -> Collections.min(inputs, aggregate.ordering());
            case MAX -> Collections.max(inputs, aggregate.ordering());
            case AVG -> aggregate.digits().average(sum(inputs), inputs.size());
            default -> values.parse(aggregate.type(), sum(inputs).toPlainString());
        };
    }

    private static BigDecimal sum(List<Object> numbers) {
        return numbers.stream()
                .map(number -> new BigDecimal(number.toString()))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private long count(Expr count, long absent) {
        Object value = count == null ? null : value(count, new Object[0]);
        return value == null ? absent : (Long) value;
    }

    private boolean holds(Relation.Join.Equality equal, Object[] left, Object[] right) {
        Object one = value(equal.left(), left);
        Object other = value(equal.right(), right);
        return one != null
                && other != null
                && equal.ordering().equalityKey(one).equals(equal.ordering().equalityKey(other));
    }

    private List<Object[]> passing(List<Object[]> rows, Expr condition) {
        return rows.stream()
                .filter(row -> Boolean.TRUE.equals(value(condition, row)))
                .toList();
    }

    private Object[] cells(List<Expr> exprs, Object[] row) {
        return exprs.stream().map(expr -> value(expr, row)).toArray();
    }

    private Object value(Expr expr, Object[] row) {
        Object value = programs.computeIfAbsent(expr, unseen -> Node.compile(bound(expr)))
                .cell(new Frame().on(row, Binds.NONE));
        if (value instanceof Doubt || value == this) {
            throw new AssertionError("No value for " + expr + ": " + value);
        }
        return value;
    }

    private Expr bound(Expr expr) {
        if (expr instanceof Expr.Bind bind) {
            Object given = binds[bind.index()];
            return new Expr.Constant(given == null ? null : values.convert(bind.type(), given), bind.type(), false);
        }
        return expr.withChildren(expr.children().stream().map(this::bound).toList());
    }

    private String print(SqlType type, Object value) {
        return value == null ? null : values.format(type, value);
    }

    private static Object[] both(Object[] first, Object[] second) {
        return Stream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
    }
}

package io.rowcast.internal.sql.layout;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.sql.bind.CellRefs;
import io.rowcast.internal.sql.bind.Conjunct;
import io.rowcast.internal.sql.bind.Groups;
import io.rowcast.internal.sql.bind.Lists;
import io.rowcast.internal.sql.bind.Nulls;
import io.rowcast.internal.sql.bind.PlanSize;
import io.rowcast.internal.sql.bind.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Moves each condition as near to its table as it can go, and orders inner joins so that each has an equality. Each method
 * gives a step's rows that meet the conjuncts from above it.
 */
final class Pushdown implements Step.Visitor<List<Conjunct>, Step> {

    private final PlanSize size = new PlanSize();

    private Pushdown() {}

    static Step of(Step step) {
        return step.accept(new Pushdown(), List.of());
    }

    @Override
    public Step table(Step.Table table, List<Conjunct> above) {
        return table.where(above);
    }

    @Override
    public Step where(Step.Where where, List<Conjunct> above) {
        return where.input().accept(this, Lists.concat(telling(where.conjuncts()), above));
    }

    @Override
    public Step computed(Step.Computed computed, List<Conjunct> above) {
        return new Step.Computed(computed.input().accept(this, expanded(above, computed.values())), computed.values());
    }

    @Override
    public Step window(Step.Window window, List<Conjunct> above) {
        List<Conjunct> rest = new ArrayList<>(above);
        Step input = window.input().accept(this, Lists.take(rest, conjunct -> !window.isReadBy(conjunct)));
        return filtered(new Step.Window(input, window.time(), window.plan(), window.first(), window.depth()), rest);
    }

    /** A condition on keys holds for all the rows of a group or for none, unless it can tell 1.0 from 1.00. */
    @Override
    public Step grouped(Step.Grouped grouped, List<Conjunct> above) {
        Groups groups = grouped.groups();
        BitSet plainKeys = new BitSet();
        groups.keys()
                .forEach((cell, key) -> plainKeys.set(cell, key.comparison().equality() == null));
        List<Conjunct> rest = new ArrayList<>(above);
        List<Conjunct> onKeys = Lists.take(rest, conjunct -> !groups.keys().isEmpty() && conjunct.readsOnly(plainKeys));
        Step input = grouped.input().accept(this, expanded(onKeys, groups.keyValues()));
        return filtered(new Step.Grouped(input, groups, grouped.distinct()), rest);
    }

    @Override
    public Step top(Step.Top top, List<Conjunct> above) {
        return filtered(
                new Step.Top(top.input().accept(this, List.of()), top.order(), top.offset(), top.limit()), above);
    }

    @Override
    public Step join(Step.Join join, List<Conjunct> above) {
        return isInner(join, above) ? inner(join, above) : oneSided(join, above);
    }

    private static boolean isInner(Step.Join join, List<Conjunct> above) {
        return join.kind() == Relation.Join.Kind.INNER
                || (join.kind() == Relation.Join.Kind.LEFT
                        && Nulls.areRejected(join.right().cells()::get, above));
    }

    private Step inner(Step.Join join, List<Conjunct> above) {
        List<Step> members = new ArrayList<>();
        List<Conjunct> conjuncts = new ArrayList<>(above);
        gather(join, members, conjuncts);
        List<Conjunct> known = new ArrayList<>(conjuncts);
        members.forEach(member -> known.addAll(member.facts()));
        conjuncts.addAll(FixedCells.impliedBy(known));
        members.replaceAll(member -> member.accept(this, within(member, conjuncts)));
        Step joined = members.remove(0);
        while (!members.isEmpty()) {
            Step next = members.remove(next(joined, members, conjuncts));
            Step pairs = new Step.Join(Relation.Join.Kind.INNER, joined, next, List.of());
            joined = new Step.Join(Relation.Join.Kind.INNER, joined, next, within(pairs, conjuncts));
        }
        return filtered(joined, conjuncts);
    }

    /** Inner conditions come first, since they may guard the outer ones against errors. */
    private static void gather(Step step, List<Step> members, List<Conjunct> conjuncts) {
        if (step instanceof Step.Where where) {
            conjuncts.addAll(0, telling(where.conjuncts()));
            gather(where.input(), members, conjuncts);
        } else if (step instanceof Step.Join join && isInner(join, conjuncts)) {
            conjuncts.addAll(0, telling(join.on()));
            gather(join.left(), members, conjuncts);
            gather(join.right(), members, conjuncts);
        } else {
            members.add(step);
        }
    }

    private static int next(Step joined, List<Step> members, List<Conjunct> conjuncts) {
        return IntStream.range(0, members.size())
                .filter(i -> hasEquality(joined, members.get(i), conjuncts))
                .findFirst()
                .orElseGet(() -> IntStream.range(0, members.size())
                        .filter(i -> isOneRow(joined) || isOneRow(members.get(i)))
                        .findFirst()
                        .orElseThrow(Pushdown::withoutEquality));
    }

    /** A LEFT, SEMI or ANTI join. */
    private Step oneSided(Step.Join join, List<Conjunct> above) {
        List<Conjunct> rest = new ArrayList<>(above);
        List<Conjunct> onLeft = new ArrayList<>(within(join.left(), rest));
        List<Conjunct> on = new ArrayList<>(telling(join.on()));
        on.addAll(FixedCells.impliedBy(
                Stream.of(onLeft, join.left().facts(), on, join.right().facts())
                        .flatMap(List::stream)
                        .toList()));
        Step right = join.right().accept(this, within(join.right(), on));
        if (join.kind() == Relation.Join.Kind.SEMI) {
            onLeft.addAll(within(join.left(), on));
        }
        Step left = join.left().accept(this, onLeft);
        on.removeIf(Conjunct::implied);
        boolean asksOnlyForAnyRow = !join.kind().pairs() && on.isEmpty();
        if (!asksOnlyForAnyRow && !hasEquality(left, right, on) && !isOneRow(left) && !isOneRow(right)) {
            throw withoutEquality();
        }
        return filtered(new Step.Join(join.kind(), left, right, on), rest);
    }

    private static boolean hasEquality(Step left, Step right, List<Conjunct> conjuncts) {
        BitSet one = left.cells();
        BitSet other = right.cells();
        return conjuncts.stream().anyMatch(conjunct -> conjunct.equality(one, other) != null);
    }

    /** Whether it never has more than one. */
    private static boolean isOneRow(Step step) {
        if (step instanceof Step.Where where && where.input() instanceof Step.Table table) {
            return FixedCells.fixKeyOf(table, where.conjuncts());
        }
        if ((step instanceof Step.Grouped grouped && grouped.groups().keys().isEmpty())
                || (step instanceof Step.Top top && top.writtenLimit().orElse(2) <= 1)) {
            return true;
        }
        if (step instanceof Step.Join join) {
            return isOneRow(join.left()) && (!join.kind().pairs() || isOneRow(join.right()));
        }
        return step instanceof Step.Unary unary && !(step instanceof Step.Window) && isOneRow(unary.input());
    }

    private static RowcastException withoutEquality() {
        return ErrorCode.NEEDS_REREAD.exception(
                "the query joins tables without an equality between them, and both sides may have many rows");
    }

    /** Takes the conjuncts that read nothing else. */
    private static List<Conjunct> within(Step step, List<Conjunct> conjuncts) {
        BitSet cells = step.cells();
        return Lists.take(conjuncts, conjunct -> conjunct.readsOnly(cells));
    }

    private static List<Conjunct> telling(List<Conjunct> conjuncts) {
        return conjuncts.stream()
                .filter(conjunct -> !conjunct.expr().equals(Expr.Constant.TRUE))
                .toList();
    }

    /** An implied conjunct is only worth its cost at a table. */
    private static Step filtered(Step step, List<Conjunct> conjuncts) {
        return step.where(
                conjuncts.stream().filter(conjunct -> !conjunct.implied()).toList());
    }

    private List<Conjunct> expanded(List<Conjunct> conjuncts, Map<Integer, Expr> values) {
        return conjuncts.stream()
                .map(conjunct -> conjunct.withExpr(CellRefs.expand(conjunct.expr(), values, size)))
                .toList();
    }
}

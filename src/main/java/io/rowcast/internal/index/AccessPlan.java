package io.rowcast.internal.index;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.template.Templates;
import io.rowcast.internal.vm.Binds;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The postings of one filter. Only the OR or IN that narrows the search most is expanded, into one posting a branch,
 * so their number is linear in the filter's size. Planning is deterministic: removal plans again to find the postings.
 */
final class AccessPlan {

    /** Every branch repeats the conditions around it, so past this many the VM judges them. */
    private static final int MAX_REPEATED = 24;

    private static final int NARROW_KEY_BITS = 10;

    private final List<Access> accesses = new ArrayList<>(2);
    private final boolean derivedProbes;
    private boolean overlapping;

    /** Without {@code derivedProbes}, only whole columns are probed. */
    AccessPlan(Term filter, Binds binds, boolean derivedProbes) {
        this.derivedProbes = derivedProbes;
        expand(new GuardBuilder(binds, derivedProbes).build(filter), List.of(), false);
    }

    /** Empty if the filter is never true. */
    List<Access> accesses() {
        return accesses;
    }

    /** Whether one row may reach the filter through several postings. */
    boolean isOverlapping() {
        return overlapping;
    }

    Set<Probe> derivedProbes() {
        Set<Probe> derived = new HashSet<>();
        for (Access access : accesses) {
            for (Guard.Atom atom : access.atoms()) {
                if (atom.probe().isDerived()) {
                    derived.add(atom.probe());
                }
            }
        }
        return derived;
    }

    /** For people: {@code equality on status, range on total}. */
    String describe(TableDefinition table) {
        if (accesses.isEmpty()) {
            return "none: the filter is never true";
        }
        return accesses.stream()
                .map(access -> describe(access, table))
                .distinct()
                .collect(Collectors.joining("; or "));
    }

    private static String describe(Access access, TableDefinition table) {
        Set<String> parts = new LinkedHashSet<>();
        for (Guard.Atom key : access.keys) {
            String kind = switch (key.probe().encoding()) {
                case NULLNESS -> "IS NULL on ";
                case PREFIX_HASH -> "prefix of ";
                default -> "equality on ";
            };
            parts.add(kind + name(key.probe().operand(), table));
        }
        if (access.lead != null && access.lead.role() != Guard.Role.CHECK) {
            parts.add("range on " + name(access.lead.probe().operand(), table));
        }
        return parts.isEmpty() ? "fallback" : String.join(", ", parts);
    }

    private static String name(Operand operand, TableDefinition table) {
        String columns = Templates.leaves(operand.template(), Expr.ColumnRef.class).stream()
                .map(column -> table.columns().get(column.position()).name())
                .distinct()
                .collect(Collectors.joining(" and "));
        return operand.column() >= 0 ? columns : "an expression of " + columns;
    }

    private void expand(Guard guard, List<Guard> around, boolean partial) {
        List<Guard> own = guard instanceof Guard.AllOf all ? all.parts() : List.of(guard);
        List<Guard> conjuncts = new ArrayList<>(own);
        conjuncts.addAll(around);
        int anchor = chooseAnchor(conjuncts, own.size());
        if (anchor < 0) {
            accesses.add(new Access(conjuncts, partial, derivedProbes));
            return;
        }
        Guard.AnyOf branches = (Guard.AnyOf) conjuncts.remove(anchor);
        overlapping |= !branches.disjoint();
        boolean cut = conjuncts.size() > MAX_REPEATED;
        for (Guard branch : branches.parts()) {
            expand(branch, cut ? conjuncts.subList(0, MAX_REPEATED) : conjuncts, partial || cut);
        }
    }

    /** The position, among the first {@code candidates} conjuncts, of the OR to expand; or -1. */
    private static int chooseAnchor(List<Guard> conjuncts, int candidates) {
        int keyBits = 0;
        int leadBits = 0;
        for (Guard conjunct : conjuncts) {
            if (conjunct instanceof Guard.Atom atom && atom.role() == Guard.Role.KEY) {
                keyBits += Selectivity.of(atom);
            } else if (conjunct instanceof Guard.Atom atom) {
                leadBits = Math.max(leadBits, Selectivity.of(atom));
            }
        }
        int best = -1;
        // Expanding multiplies the postings, so it must add more when the rest already narrows the search well.
        int bestBits = keyBits >= NARROW_KEY_BITS ? NARROW_KEY_BITS / 2 : Math.min(keyBits + leadBits, 1);
        for (int i = 0; i < candidates; i++) {
            int bits = conjuncts.get(i) instanceof Guard.AnyOf any ? Selectivity.of(any) : 0;
            if (bits > bestBits) {
                best = i;
                bestBits = bits;
            }
        }
        return best;
    }
}

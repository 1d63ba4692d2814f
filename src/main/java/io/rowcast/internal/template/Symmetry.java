package io.rowcast.internal.template;

import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.type.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Operands of one AND or OR that have the same template, as in {@code a = ? OR a = ?}. Only their constants tell them
 * apart, so those are sorted, and the order in which they were written stops mattering.
 *
 * @param first the first parameter of the first operand
 * @param width how many parameters each operand has
 */
record Symmetry(int first, int width, int operands) {

    /** All of a template's, inner ones first. */
    static List<Symmetry> in(Expr template) {
        List<Symmetry> found = new ArrayList<>();
        find(template, 0, found);
        return found;
    }

    void sort(@Nullable Object[] values) {
        List<@Nullable Object[]> groups = new ArrayList<>(operands);
        for (int i = 0; i < operands; i++) {
            groups.add(Arrays.copyOfRange(values, first + i * width, first + (i + 1) * width));
        }
        groups.sort(Comparator.<Object[]>comparingInt(Cells::hashAll).thenComparing(Arrays::deepToString));
        for (int i = 0; i < operands; i++) {
            System.arraycopy(groups.get(i), 0, values, first + i * width, width);
        }
    }

    /** Returns the number of the parameter after this part's last. */
    private static int find(Expr template, int first, List<Symmetry> found) {
        if (template instanceof Expr.Bind) {
            return first + 1;
        }
        List<Expr> children = template.children();
        int next = first;
        int runFirst = first;
        int runLength = 0;
        for (int i = 0; i < children.size(); i++) {
            next = find(children.get(i), next, found);
            runLength++;
            if (i + 1 == children.size() || !children.get(i).equals(children.get(i + 1))) {
                if (template instanceof Expr.Junction && runLength > 1 && next > runFirst) {
                    found.add(new Symmetry(runFirst, (next - runFirst) / runLength, runLength));
                }
                runFirst = next;
                runLength = 0;
            }
        }
        return next;
    }
}

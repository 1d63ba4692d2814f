package io.rowcast.internal.retain;

import io.rowcast.internal.operator.Bound;
import io.rowcast.internal.operator.Selection;
import io.rowcast.internal.plan.Relation;
import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.util.AbstractCollection;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins two {@link Index indexes}, and holds nothing itself. Both have taken the round already, so what a bucket held before
 * is worked out from what it holds now. A change costs as much as the pairs that it makes or breaks.
 */
public final class Join extends Node {
    private static final Round UNTOUCHED = new Round();

    private final Relation.Join.Kind kind;
    private final Index left;
    private final Index right;
    private final @Nullable Selection condition;
    /** Of each pair that has equal values, if those must be gone through. That bounds its work too. */
    private final long pairWeight;

    private Join(Form form, List<Node> inputs, On on) {
        super(form, inputs);
        this.kind = on.kind();
        this.left = (Index) inputs.get(0);
        this.right = (Index) inputs.get(1);
        this.condition = on.condition() == null ? null : new Selection(on.condition());
        this.pairWeight = makesPairs() ? Weights.ofPointers(left.form.width + right.form.width) : 0;
    }

    @Override
    void fill() {
        left.buckets.forEach((values, lefts) ->
                charged += pairWeight * lefts.size() * matching(values).size());
        requireRoom();
        if (condition != null) {
            forEachRow(1, row -> {});
        }
    }

    @Override
    void advance() {
        left.touched.forEach(
                (values, changes) -> advance(values, changes, right.touched.getOrDefault(values, UNTOUCHED)));
        right.touched.forEach((values, changes) -> {
            if (!left.touched.containsKey(values)) {
                advance(values, UNTOUCHED, changes);
            }
        });
    }

    @Override
    void forEachRow(Consumer<@Nullable Object[]> rows) {
        forEachRow(0, rows);
    }

    private void forEachRow(int sign, Consumer<@Nullable Object[]> rows) {
        left.buckets.forEach((values, lefts) -> {
            Collection<@Nullable Object[]> rights = matching(values);
            lefts.forEach(row -> join(row, rights, sign, rows));
        });
    }

    private void advance(Object values, Round leftChanges, Round allRightChanges) {
        Round rightChanges = values == Index.WITH_NULL ? UNTOUCHED : allRightChanges;
        Collection<@Nullable Object[]> lefts = left.buckets.get(values);
        Collection<@Nullable Object[]> rights = matching(values);
        Collection<@Nullable Object[]> formerRights =
                rightChanges.isEmpty() ? rights : new Former(rights, rightChanges);
        long formerLefts = (long) lefts.size() - leftChanges.added.size() + leftChanges.removed.size();
        charged += pairWeight * ((long) lefts.size() * rights.size() - formerLefts * formerRights.size());
        requireRoom();
        for (@Nullable Object[] row : leftChanges.removed) {
            join(row, formerRights, -1, round.removed::add);
        }
        for (@Nullable Object[] row : leftChanges.added) {
            join(row, rights, 1, round.added::add);
        }
        if (!rightChanges.isEmpty() && (makesPairs() || formerRights.isEmpty() != rights.isEmpty())) {
            staying(lefts, leftChanges).forEach(row -> rejoin(row, rightChanges, formerRights, rights));
        }
    }

    /** All that a left row gives. */
    private void join(
            @Nullable Object[] row,
            Collection<@Nullable Object[]> rights,
            int sign,
            Consumer<@Nullable Object[]> output) {
        alone(row, pair(row, rights, sign, output), output);
    }

    /** What the changes of the right side do to a left row that stays. */
    private void rejoin(
            @Nullable Object[] row,
            Round changes,
            Collection<@Nullable Object[]> formerRights,
            Collection<@Nullable Object[]> rights) {
        boolean lost = pair(row, changes.removed, -1, round.removed::add);
        boolean won = pair(row, changes.added, 1, round.added::add);
        if (kind != Relation.Join.Kind.INNER && lost != won && !matchesAny(row, won ? formerRights : rights)) {
            alone(row, lost, round.removed::add);
            alone(row, won, round.added::add);
        }
    }

    /** Returns whether the row matches any. */
    private boolean pair(
            @Nullable Object[] row,
            Collection<@Nullable Object[]> rights,
            int sign,
            Consumer<@Nullable Object[]> output) {
        if (!makesPairs()) {
            return !rights.isEmpty();
        }
        boolean matched = false;
        for (@Nullable Object[] other : rights) {
            @Nullable Object[] both = Step.joined(row, other);
            if (condition == null || Step.holds(condition, both, this, sign)) {
                matched = true;
                if (kind.pairs()) {
                    output.accept(both);
                }
            }
        }
        return matched;
    }

    private boolean matchesAny(@Nullable Object[] row, Collection<@Nullable Object[]> rights) {
        Selection test = condition;
        return test == null
                ? !rights.isEmpty()
                : rights.stream().anyMatch(other -> Step.holds(test, Step.joined(row, other), this, 0));
    }

    /** What a left row gives beside its pairs. */
    private void alone(@Nullable Object[] row, boolean matched, Consumer<@Nullable Object[]> output) {
        if (kind != Relation.Join.Kind.INNER && matched == (kind == Relation.Join.Kind.SEMI)) {
            output.accept(kind.pairs() ? Arrays.copyOf(row, form.width) : row);
        }
    }

    private boolean makesPairs() {
        return kind.pairs() || condition != null;
    }

    private Collection<@Nullable Object[]> matching(Object values) {
        return values == Index.WITH_NULL ? List.of() : right.buckets.get(values);
    }

    /** The rows of a bucket that the round has not added. */
    private static Stream<@Nullable Object[]> staying(Collection<@Nullable Object[]> bucket, Round changes) {
        if (changes.added.isEmpty()) {
            return bucket.stream();
        }
        Set<@Nullable Object[]> added = new ObjectOpenHashSet<>(changes.added);
        return bucket.stream().filter(row -> !added.contains(row));
    }

    /** A bucket as it was before the round. Mostly only its size is asked for. */
    private static final class Former extends AbstractCollection<@Nullable Object[]> {
        private final Collection<@Nullable Object[]> bucket;
        private final Round changes;

        Former(Collection<@Nullable Object[]> bucket, Round changes) {
            this.bucket = bucket;
            this.changes = changes;
        }

        @Override
        public Stream<@Nullable Object[]> stream() {
            return Stream.concat(staying(bucket, changes), changes.removed.stream());
        }

        @Override
        public Iterator<@Nullable Object[]> iterator() {
            return stream().iterator();
        }

        @Override
        public int size() {
            return bucket.size() - changes.added.size() + changes.removed.size();
        }
    }

    /** The condition reads a left row followed by a right one. It is null if equal values are enough. */
    public record On(Relation.Join.Kind kind, @Nullable Bound condition) implements Operation {
        @Override
        public Node create(Form form, List<Node> inputs) {
            return new Join(form, inputs, this);
        }
    }
}

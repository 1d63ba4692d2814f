package io.rowcast.spring.test;

import io.rowcast.Change;
import io.rowcast.Change.Cause;
import io.rowcast.Change.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ListAssert;
import org.assertj.core.presentation.StandardRepresentation;
import org.jspecify.annotations.Nullable;

/**
 * AssertJ assertions on changes, from {@link TestSubscription#assertChanges}. Rows are compared with {@code equals}, so {@linkplain
 * #mapping map} an entity or a {@link io.rowcast.Row} to a value first.
 *
 * <pre>{@code
 * paid.assertChanges().mapping(Order::getId).hasInserted(7L).hasDeleted(3L).hasNoOthers();
 * }</pre>
 *
 * @param <T> the type of a result row
 */
public final class ChangesAssert<T> extends AbstractAssert<ChangesAssert<T>, List<Change<?>>> {

    private static final int MOST_SHOWN = 50;

    /** Of each change, after any mapping. */
    private final List<T> rows;

    private final BitSet accounted;

    private ChangesAssert(List<Change<?>> changes, List<T> rows, BitSet accounted) {
        super(changes, ChangesAssert.class);
        this.rows = rows;
        this.accounted = accounted;
    }

    static <T> ChangesAssert<T> of(List<Change<T>> changes) {
        return new ChangesAssert<>(
                List.copyOf(changes), changes.stream().map(Change::row).toList(), new BitSet());
    }

    /** Nothing has changed. */
    public void isEmpty() {
        require(actual.isEmpty(), "no change");
    }

    /** The changes are of exactly these kinds, in this order. */
    public ChangesAssert<T> hasKinds(Kind... kinds) {
        return require(
                actual.stream().map(Change::kind).toList().equals(List.of(kinds)), "the kinds " + List.of(kinds));
    }

    /** Exactly these rows have entered the result, in any order. Those of a snapshot count. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public final ChangesAssert<T> hasInserted(@Nullable T... expected) {
        return has("INSERTED", change -> change.kind() == Kind.INSERTED, expected);
    }

    /** Exactly these rows have changed within the result, in any order. Give their new values. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final ChangesAssert<T> hasUpdated(@Nullable T... expected) {
        return has("UPDATED", change -> change.kind() == Kind.UPDATED, expected);
    }

    /** Exactly these rows have left the result other than by expiring, in any order. Give them as they last stood in it. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final ChangesAssert<T> hasDeleted(@Nullable T... expected) {
        return has("DELETED", change -> change.kind() == Kind.DELETED && change.cause() != Cause.EXPIRED, expected);
    }

    /** Exactly these rows have left because their windows passed their retention, in any order. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final ChangesAssert<T> hasExpired(@Nullable T... expected) {
        return has("EXPIRED", change -> change.cause() == Cause.EXPIRED, expected);
    }

    /** There is a {@link Kind#RESET}, such as the one that begins a snapshot. */
    public ChangesAssert<T> hasReset() {
        List<Integer> resets = where(change -> change.kind() == Kind.RESET);
        resets.forEach(accounted::set);
        return require(!resets.isEmpty(), "a RESET");
    }

    /** There is no change beside those that {@link #hasInserted} and its like have named in this chain. */
    public void hasNoOthers() {
        int other = accounted.nextClearBit(0);
        if (other < actual.size()) {
            throw unexpected("no other change, such as " + line(other) + ",");
        }
    }

    /** Goes on with a value for each row, such as its id. The function gets neither a RESET nor a row that is null. */
    public <R> ChangesAssert<R> mapping(Function<? super T, ? extends @Nullable R> mapper) {
        List<R> mapped = rows.stream()
                .<R>map(row -> row == null ? null : mapper.apply(row))
                .toList();
        return new ChangesAssert<>(actual, mapped, (BitSet) accounted.clone()).as("%s", descriptionText());
    }

    /** Goes on with AssertJ's assertions on the row of each change but a RESET, in order. */
    public ListAssert<T> rows() {
        return Assertions.assertThat(where(change -> change.kind() != Kind.RESET).stream()
                        .map(rows::get)
                        .toList())
                .as("%s", descriptionText());
    }

    private ChangesAssert<T> has(String what, Predicate<Change<?>> test, @Nullable Object[] expected) {
        List<Integer> found = where(test);
        List<Integer> unmatched = new ArrayList<>(found);
        for (Object row : expected) {
            unmatched.stream()
                    .filter(index -> java.util.Objects.deepEquals(row, rows.get(index)))
                    .findFirst()
                    .ifPresent(unmatched::remove);
        }
        found.forEach(accounted::set);
        return require(
                found.size() == expected.length && unmatched.isEmpty(),
                what + " to be exactly " + text(Arrays.asList(expected)));
    }

    private List<Integer> where(Predicate<Change<?>> test) {
        return IntStream.range(0, actual.size())
                .filter(index -> test.test(actual.get(index)))
                .boxed()
                .toList();
    }

    private ChangesAssert<T> require(boolean holds, String expectation) {
        if (!holds) {
            throw unexpected(expectation);
        }
        return this;
    }

    private AssertionError unexpected(String expectation) {
        String shown = IntStream.range(0, Math.min(actual.size(), MOST_SHOWN))
                .mapToObj(index -> System.lineSeparator() + "  " + line(index))
                .collect(Collectors.joining());
        String more = actual.size() > MOST_SHOWN ? "%n  and %d more".formatted(actual.size() - MOST_SHOWN) : "";
        return failure(
                "%nExpecting %s%nbut %s",
                expectation, actual.isEmpty() ? "nothing has changed" : "the changes are:" + shown + more);
    }

    private String line(int index) {
        Change<?> change = actual.get(index);
        return change.kind()
                + (change.kind() == Kind.RESET ? "" : " " + text(rows.get(index)))
                + (change.cause() == Cause.WRITE ? "" : " (" + change.cause() + ")");
    }

    /** An entity's {@code toString} may touch an association, which a detached one cannot load. */
    private static String text(@Nullable Object value) {
        try {
            return String.valueOf(StandardRepresentation.STANDARD_REPRESENTATION.toStringOf(value));
        } catch (RuntimeException e) {
            return "<toString() threw " + e.getClass().getSimpleName() + ">";
        }
    }
}

package io.rowcast.engine;

import io.rowcast.Tier;
import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.index.Hits;
import io.rowcast.internal.match.Result;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.vm.Doubt;
import io.rowcast.internal.vm.Frame;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result and its subscribers, of whom it has at least one while it is registered. */
final class SharedResult extends Result {

    final Table table;

    /** Newest first. */
    @Nullable
    Subscriber first;

    SharedResult(CompiledQuery query, Table table, @Nullable Viewer viewer) {
        super(query, viewer);
        this.table = table;
    }

    /** Null for the application's own. */
    @Nullable
    Viewer viewer() {
        return (Viewer) owner();
    }

    /** How it is kept, if the source's changes have all that it needs. */
    Tier tier() {
        FoldProgram fold = pipeline().fold();
        return fold == null ? Tier.MATCH : fold.holdsRows() ? Tier.RETAIN : Tier.FOLD;
    }

    /**
     * Gives what a complete row of its table makes: rows of the result, or inputs of its fold.
     *
     * @throws RowcastException if the database would raise for the row
     */
    void select(@Nullable Object[] row, Consumer<@Nullable Object[]> rows) {
        Hits hits = new Hits();
        judge(row, new Frame(), hits);
        if (hits.count() > 0) {
            pipeline().apply(Delta.certain(null, row).inDoubt(null, hits.doubt(slot())), delta -> {
                @Nullable Object[] cells = Objects.requireNonNull(delta.added());
                requireNoFailure(delta.addedDoubt());
                Arrays.stream(cells).forEach(this::requireNoFailure);
                rows.accept(cells);
            });
        }
    }

    /** Without the triggers. */
    List<Subscriber> subscriptions() {
        return subscribers().stream().filter(one -> !(one instanceof Trigger)).toList();
    }

    List<Subscriber> subscribers() {
        return Stream.iterate(first, Objects::nonNull, one -> one.nextOfResult).toList();
    }

    private void requireNoFailure(@Nullable Object cell) {
        if (cell instanceof Doubt.Failure failure) {
            throw ErrorCode.EVALUATION_FAILED.exception("for a row of " + table + ": " + failure.message());
        }
    }
}

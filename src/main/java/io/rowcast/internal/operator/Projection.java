package io.rowcast.internal.operator;

import io.rowcast.internal.type.Cells;
import io.rowcast.internal.vm.Binds;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A select list. It computes a row's cells once, however many of the results that share it the row matches. */
public final class Projection implements Operator {

    private final Programs programs;
    private final Binds binds;
    private final int @Nullable [] columns;
    private final boolean wholeRow;

    private Delta lastInput = Delta.RESET;
    private Delta lastOutput = Delta.RESET;

    public Projection(Bound cells, int inputWidth) {
        this.programs = cells.programs();
        this.binds = cells.binds();
        this.columns = programs.columns();
        this.wholeRow = inputWidth >= 0
                && Arrays.equals(columns, IntStream.range(0, inputWidth).toArray());
    }

    @Override
    public void apply(Delta input, DeltaSink output) {
        if (wholeRow) {
            output.accept(input);
            return;
        }
        if (columns != null && input.isCertain()) {
            output.accept(Delta.certain(copy(input.removed(), columns), copy(input.added(), columns)));
            return;
        }
        if (input != lastInput) {
            @Nullable Object[] removed = input.removed();
            @Nullable Object[] added = input.added();
            lastOutput = new Delta(
                            removed == null ? null : programs.cells(removed, binds),
                            added == null ? null : programs.cells(added, binds))
                    .inDoubt(input.removedDoubt(), input.addedDoubt());
            lastInput = input;
        }
        output.accept(lastOutput);
    }

    /** For a row that has all its cells. One that fails is a {@link Doubt}. */
    public @Nullable Object[] of(@Nullable Object[] row) {
        if (columns == null) {
            return programs.cells(row, binds);
        }
        return wholeRow ? row : Cells.pick(row, columns);
    }

    /** Where each of its cells is in the row, if it only picks some, so that none can fail. Not to be changed. */
    public int @Nullable [] columns() {
        return columns;
    }

    private static @Nullable Object @Nullable [] copy(@Nullable Object @Nullable [] row, int[] positions) {
        return row == null ? null : Cells.pick(row, positions);
    }
}

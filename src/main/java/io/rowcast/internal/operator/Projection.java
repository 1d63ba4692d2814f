package io.rowcast.internal.operator;

import io.rowcast.internal.vm.Binds;
import org.jspecify.annotations.Nullable;

/** A select list. It projects a row once, however many of the results that share it the row matches. */
public final class Projection implements Operator {

    private final Programs programs;
    private final Binds binds;
    private final boolean wholeRow;

    private Delta lastInput = Delta.RESET;
    private Delta lastOutput = Delta.RESET;

    public Projection(Bound cells, int inputWidth) {
        this.programs = cells.programs();
        this.binds = cells.binds();
        this.wholeRow = programs.copiesRow(inputWidth);
    }

    @Override
    public void apply(Delta input, DeltaSink output) {
        if (wholeRow) {
            output.accept(input);
            return;
        }
        if (input != lastInput) {
            @Nullable Object[] removed = input.removed();
            @Nullable Object[] added = input.added();
            lastOutput = new Delta(removed == null ? null : of(removed), added == null ? null : of(added))
                    .inDoubt(input.removedDoubt(), input.addedDoubt());
            lastInput = input;
        }
        output.accept(lastOutput);
    }

    /** A cell without an answer is a {@link Doubt}. */
    public @Nullable Object[] of(@Nullable Object[] row) {
        return wholeRow ? row : programs.cells(row, binds);
    }

    /** Whether every row stays as it is, so that no cell can fail. */
    public boolean isWholeRow() {
        return wholeRow;
    }
}

package io.rowcast.engine;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Doubt;
import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Node;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Computes the cells of one table's generated columns, for a source that leaves them out. Thread-safe. */
final class GeneratedCells {

    /** By position; null for a column that is not generated, or that only the database can compute. */
    private final @Nullable Node[] programs;

    private final Frame frame = new Frame();

    private GeneratedCells(@Nullable Node[] programs) {
        this.programs = programs;
    }

    /** Null if the table has no column that can be computed. */
    static @Nullable GeneratedCells of(TableDefinition table, Analyzer analyzer) {
        @Nullable Node[] programs = new Node[table.columns().size()];
        for (int i = 0; i < programs.length; i++) {
            programs[i] = analyzer.generation(table, i).map(Node::compile).orElse(null);
        }
        return Arrays.stream(programs).allMatch(Objects::isNull) ? null : new GeneratedCells(programs);
    }

    boolean computes(int position) {
        return programs[position] != null;
    }

    /** Fills in the missing cells that the row's other cells decide. */
    void complete(@Nullable Object[] row) {
        for (int i = 0; i < row.length; i++) {
            Node program = programs[i];
            if (program != null && Cells.isMissing(row[i])) {
                row[i] = evaluate(program, row);
            }
        }
    }

    /** Programs keep scratch state. They also remember results by the row's identity, and this row may yet change. */
    private synchronized @Nullable Object evaluate(Node program, @Nullable Object[] row) {
        Object cell = program.cell(frame.on(row.clone(), Binds.NONE));
        return cell instanceof Doubt ? Cells.MISSING : cell;
    }
}

package io.rowcast.engine;

import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.type.Cells;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ChangeEncoder} took, for a catalog that may be older or newer than the writer's. */
final class ChangeDecoder {
    private ChangeDecoder() {}

    static List<RowChange> readAll(DataInputStream in, Catalog catalog, StoredFormat format) throws IOException {
        Bytes.requireVersion(in, StoredFormat.VERSION);
        List<Shape> shapes = new ArrayList<>(2);
        List<RowChange> changes = new ArrayList<>();
        while (in.available() > 0) {
            int number = in.readUnsignedShort();
            if (number == shapes.size()) {
                shapes.add(new Shape(in, catalog, format));
            }
            Shape shape = shapes.get(number);
            shape.hasWithheld = false;
            @Nullable Object[] removed = shape.arrange((Object[]) CellCodec.readCell(in));
            @Nullable Object[] added = shape.arrange((Object[]) CellCodec.readCell(in));
            if (shape.table != null && shape.hasWithheld && removed != null && added != null) {
                // In an update, a missing cell would say that it has not changed.
                changes.add(new RowChange(shape.table, removed, null));
                changes.add(new RowChange(shape.table, null, added));
            } else if (shape.table != null) {
                changes.add(new RowChange(shape.table, removed, added));
            }
        }
        return changes;
    }

    /** Where the writer's cells of one table go. */
    private static final class Shape {
        final @Nullable Table table;
        private final List<Column> columns;

        /** For each of the writer's columns, the position of the one with its name and kind, or -1. */
        private final int[] positions;

        private boolean hasNamesake;

        /** Whether a column has gone without the cell that was written under its name. */
        boolean hasWithheld;

        Shape(DataInputStream in, Catalog catalog, StoredFormat format) throws IOException {
            table = catalog.findTable(in.readUTF(), in.readUTF()).orElse(null);
            columns = table == null ? List.of() : table.columns();
            positions = new int[in.readUnsignedShort()];
            for (int i = 0; i < positions.length; i++) {
                String name = in.readUTF();
                String type = in.readUTF();
                int position = i < columns.size() && columns.get(i).name().equals(name) ? i : find(name);
                boolean same = table != null
                        && position >= 0
                        && format.kindOf(table, position).equals(type);
                positions[i] = same ? position : -1;
                hasNamesake |= position >= 0 && !same;
            }
        }

        private int find(String name) {
            return columns.stream().map(Column::name).toList().indexOf(name);
        }

        @Nullable
        Object @Nullable [] arrange(@Nullable Object @Nullable [] written) {
            if (written == null) {
                return null;
            }
            @Nullable Object[] cells = new @Nullable Object[columns.size()];
            Arrays.fill(cells, Cells.MISSING);
            hasWithheld |= hasNamesake;
            for (int i = 0; i < positions.length; i++) {
                int position = positions[i];
                if (position >= 0 && isKnown(written[i], columns.get(position).labels())) {
                    cells[position] = written[i];
                } else if (position >= 0) {
                    hasWithheld = true;
                }
            }
            return cells;
        }

        /** A label that was added after the catalog was read has no place in its enum's order. */
        private static boolean isKnown(@Nullable Object cell, List<String> labels) {
            if (labels.isEmpty()) {
                return true;
            }
            if (cell instanceof List<?> elements) {
                return elements.stream().allMatch(element -> isKnown(element, labels));
            }
            return !(cell instanceof String label) || labels.contains(label);
        }
    }
}

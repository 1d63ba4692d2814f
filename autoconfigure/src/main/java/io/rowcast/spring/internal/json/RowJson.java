package io.rowcast.spring.internal.json;

import io.rowcast.Row;
import io.rowcast.engine.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JsonGenerator;

/** Writes the rows of one result as objects, with a member for each column. Immutable. */
final class RowJson {

    private static final Set<String> JSON_TYPES = Set.of("json", "jsonb", "json[]", "jsonb[]");

    private final List<String> names;
    private final boolean[] json;

    RowJson(List<Column> columns) {
        this.names = distinct(columns.stream().map(Column::name).toList());
        this.json = new boolean[columns.size()];
        for (int i = 0; i < json.length; i++) {
            json[i] = JSON_TYPES.contains(columns.get(i).type());
        }
    }

    List<String> names() {
        return names;
    }

    /** Whether it is an old row of which the source did not send every cell. */
    boolean isPartial(Row row) {
        return row.columns().size() < names.size();
    }

    void write(JsonGenerator out, Row row) {
        boolean partial = isPartial(row);
        out.writeStartObject();
        for (int i = 0; i < json.length; i++) {
            if (!partial || has(row, i)) {
                out.writeName(names.get(i));
                ValueJson.write(out, row.get(i), json[i]);
            }
        }
        out.writeEndObject();
    }

    /** Writes a row with columns of its own, such as a key. */
    static void writeOther(JsonGenerator out, Row row) {
        List<String> names = distinct(row.columns());
        out.writeStartObject();
        for (int i = 0; i < names.size(); i++) {
            out.writeName(names.get(i));
            ValueJson.write(out, row.get(i), false);
        }
        out.writeEndObject();
    }

    /** By position, since the names of the cells that were sent do not tell equally named columns apart. */
    static boolean has(Row row, int position) {
        try {
            row.get(position);
            return true;
        } catch (IllegalArgumentException notSent) {
            return false;
        }
    }

    /** A parser keeps one member of a name, so a second {@code id} becomes {@code id_2}, or the next that is free. */
    private static List<String> distinct(List<String> names) {
        if (names.size() < 2) {
            return names;
        }
        Set<String> taken = new HashSet<>(names);
        Set<String> seen = new HashSet<>();
        List<String> distinct = new ArrayList<>();
        for (String name : names) {
            if (seen.add(name)) {
                distinct.add(name);
                continue;
            }
            int suffix = 2;
            while (!taken.add(name + "_" + suffix)) {
                suffix++;
            }
            distinct.add(name + "_" + suffix);
        }
        return List.copyOf(distinct);
    }
}

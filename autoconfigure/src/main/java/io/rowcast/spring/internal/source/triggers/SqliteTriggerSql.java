package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SqlSession;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the triggers of one SQLite table. A REPLACE deletes the rows in its way without firing a trigger. So before each
 * insert or update, the rows that it conflicts with are noted in a table of their own; and after it, those of them that
 * are gone are recorded as removed.
 */
final class SqliteTriggerSql {

    private final OwnNames names;
    private final Table table;
    private final int id;
    private final List<SqliteIndex> indexes;
    private final List<SqliteIndex.Part> identity;
    private final String watched;
    private final String noted;
    private final String record;

    SqliteTriggerSql(OwnNames names, Table table, int id, List<SqliteIndex> indexes) {
        this.names = names;
        this.table = table;
        this.id = id;
        this.indexes = indexes;
        this.identity = indexes.get(0).parts();
        this.watched = SqlSession.quote(table.name());
        this.noted = SqlSession.quote(names.trigger(id, "conflicts"));
        this.record = "insert into " + names.table(OwnNames.CHANGES) + " (table_id, weight, row_key, image) ";
    }

    List<String> statements() {
        String isOld = each(i -> noted + ".k" + i + " = old." + identity.get(i).sql(), " and ");
        String forget = "delete from " + noted + " where " + isOld;
        // A foreign key's action may change a noted row before it is deleted.
        String refresh = "update " + noted + " set (row_key, image) = (" + SqliteImages.sql(table, "new") + ") where "
                + isOld + " and image = " + SqliteImages.image(table, "old");
        return List.of(
                "create table " + noted + " (event, row_key, image, " + each(i -> "k" + i, ", ") + ")",
                trigger("before", "insert", clear("insert"), note("insert", "1")),
                trigger("before", "update", clear("update"), note("update", "not (" + is("old") + ")")),
                trigger("after", "insert", recordGone("insert"), clear("insert"), record(1, "new")),
                trigger(
                        "after",
                        "update",
                        recordGone("update"),
                        clear("update"),
                        refresh,
                        record(-1, "old"),
                        record(1, "new")),
                trigger("after", "delete", forget, record(-1, "old")));
    }

    private String trigger(String time, String event, String... body) {
        return "create trigger " + SqlSession.quote(names.trigger(id, time + "_" + event)) + " " + time + " " + event
                + " on " + watched + " begin\n" + String.join(";\n", body) + ";\nend";
    }

    private String record(int weight, String row) {
        return record + "values (" + id + ", " + weight + ", " + SqliteImages.sql(table, row) + ")";
    }

    private String clear(String event) {
        return "delete from " + noted + " where event = '" + event + "'";
    }

    /** It may note too many, such as the row whose rowid is the -1 of an insert that has none yet. */
    private String note(String event, String condition) {
        return indexes.stream()
                .map(index -> "select '" + event + "', " + SqliteImages.sql(table, watched) + ", "
                        + each(i -> identity.get(i).sql(), ", ") + " from " + watched + " where " + condition + " and ("
                        + index.condition() + ") and "
                        + index.parts().stream()
                                .map(part -> part.equalTo(inNewRow(part)))
                                .collect(Collectors.joining(" and ")))
                .collect(Collectors.joining("\nunion ", "insert into " + noted + " ", ""));
    }

    /** Naming every column also has SQLite load them all, which it needs for a generated one. */
    private String inNewRow(SqliteIndex.Part part) {
        boolean generated = table.columns().stream()
                .anyMatch(column ->
                        column.generated() && SqlSession.quote(column.name()).equalsIgnoreCase(part.sql()));
        if (!part.computed() && !generated) {
            return "new." + part.sql();
        }
        return table.columns().stream()
                .map(column -> SqlSession.quote(column.name()))
                .map(name -> "new." + name + " as " + name)
                .collect(Collectors.joining(", ", "(select " + part.sql() + " from (select ", "))"));
    }

    private String recordGone(String event) {
        return record + "select " + id + ", -1, row_key, image from " + noted + " where event = '" + event
                + "' and not exists (select 1 from " + watched + " where "
                + each(i -> identity.get(i).equalTo(noted + ".k" + i), " and ") + " and not (" + is("new") + "))";
    }

    /** Whether the table's row in scope is the trigger's old or new one. */
    private String is(String row) {
        return each(i -> identity.get(i).equalTo(row + "." + identity.get(i).sql()), " and ");
    }

    private String each(IntFunction<String> ofIdentityPart, String separator) {
        return IntStream.range(0, identity.size()).mapToObj(ofIdentityPart).collect(Collectors.joining(separator));
    }
}

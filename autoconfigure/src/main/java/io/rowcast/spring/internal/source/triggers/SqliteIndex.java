package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Something that two rows of a SQLite table cannot have in common: the rowid, or a unique index.
 *
 * @param condition of a partial index; else true
 */
record SqliteIndex(List<Part> parts, String condition) {

    /** Strings, quoted names and comments, which hide punctuation; and any other character. */
    private static final Pattern TOKEN = Pattern.compile(
            "'[^']*+'|\"[^\"]*+\"|`[^`]*+`|\\[[^\\]]*+]|--[^\\n]*+|/\\*.*?(?:\\*/|\\z)|.", Pattern.DOTALL);

    /** The first is what identifies a row: the rowid, or else the primary key. */
    static List<SqliteIndex> of(SqlSession session, Table table) throws SQLException {
        List<SqliteIndex> indexes = new ArrayList<>();
        if (session.returnsRows("select 1 from pragma_table_list(?) where schema = 'main' and not wr", table.name())) {
            indexes.add(new SqliteIndex(List.of(new Part(rowid(table), false, "binary")), "1"));
        }
        for (String name : session.texts(
                "select name from pragma_index_list(?, 'main') where \"unique\" order by origin <> 'pk', name",
                table.name())) {
            indexes.add(read(session, name));
        }
        return indexes;
    }

    private static String rowid(Table table) {
        return Stream.of("_rowid_", "rowid", "oid")
                .filter(name -> table.columns().stream()
                        .noneMatch(column -> column.name().equalsIgnoreCase(name)))
                .findFirst()
                .orElseThrow(() -> new SetupException(
                        "Table " + table + " cannot be watched: its columns hide all the names of the rowid.",
                        "Rename one of _rowid_, rowid and oid."));
    }

    private static SqliteIndex read(SqlSession session, String name) throws SQLException {
        // One that a constraint has made has no text, and only columns.
        List<String> pieces = session.first(
                        "select sql from main.sqlite_master where type = 'index' and name = ? and sql is not null",
                        (row, number) -> pieces(row.getString(1)),
                        name)
                .orElse(List.of(""));
        List<Part> parts = session.list(
                "select name, coll from pragma_index_xinfo(?, 'main') where key order by seqno",
                (row, number) -> row.getString(1) != null
                        ? new Part(SqlSession.quote(row.getString(1)), false, row.getString(2))
                        : new Part(pieces.get(number).replaceFirst("(?i)\\b(asc|desc)$", ""), true, row.getString(2)),
                name);
        String rest = pieces.get(pieces.size() - 1);
        return new SqliteIndex(parts, rest.isEmpty() ? "1" : rest.substring("where".length()));
    }

    /** Each term in the parentheses of a CREATE INDEX, and then what follows them. */
    private static List<String> pieces(String sql) {
        List<String> pieces = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        int depth = 0;
        boolean listed = false;
        for (Matcher tokens = TOKEN.matcher(sql); tokens.find(); ) {
            String token = tokens.group();
            boolean ends = !listed && depth == 1 && (token.equals(",") || token.equals(")"));
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            if (ends) {
                pieces.add(piece.toString().strip());
                piece.setLength(0);
                listed = depth == 0;
            } else if (!listed && depth == 1 && token.equals("(")) {
                piece.setLength(0);
            } else {
                piece.append(token.startsWith("--") || token.startsWith("/*") ? " " : token);
            }
        }
        pieces.add(piece.toString().strip());
        return pieces;
    }

    /** @param sql a column's quoted name, or an expression over the columns */
    record Part(String sql, boolean computed, String collation) {

        String equalTo(String other) {
            return "(" + sql + ") collate " + SqlSession.quote(collation) + " = " + other;
        }
    }
}

package io.rowcast.internal.dialect.mysql.catalog;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.dialect.mysql.value.TextRules;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column as it is declared. */
final class DraftColumn {

    private static final Map<String, String> SYNONYMS = new HashMap<>();

    static {
        for (String entry : List.of(
                "tinyint bool boolean int1",
                "smallint int2",
                "mediumint int3 middleint",
                "int integer int4",
                "bigint int8 serial",
                "decimal dec numeric fixed",
                "float float4",
                "double real float8",
                "char character nchar",
                "varchar nvarchar",
                "mediumtext long")) {
            String[] names = entry.split(" ", -1);
            Arrays.stream(names).forEach(name -> SYNONYMS.put(name, names[0]));
        }
    }

    final String name;
    boolean notNull;
    boolean primary;
    boolean invisible;

    /** Whether a foreign key of its own changes rows. */
    boolean cascades;

    boolean first;

    @Nullable
    String after;

    private final String label;
    private final Encoding encoding = new Encoding();
    private final List<Integer> numbers = new ArrayList<>();
    private final List<String> labels = new ArrayList<>();
    private String type;
    private String sign = "";

    DraftColumn(Cursor cursor) {
        this.label = cursor.name();
        this.name = Names.lower(label);
        boolean national = cursor.takes("national");
        String written = Names.lower(cursor.name());
        this.type = SYNONYMS.getOrDefault(written, written);
        if (national || written.equals("nchar") || written.equals("nvarchar")) {
            encoding.setCharset("utf8mb3");
        }
        if (written.equals("serial")) {
            sign = " unsigned";
            notNull = true;
        }
        cursor.takes("precision");
        if (cursor.takes("varying")) {
            type = "varchar";
        } else if (written.equals("long") && cursor.takes("varbinary")) {
            type = "mediumblob";
        }
        cursor.list().forEach(this::modifier);
        while (!cursor.isDone()) {
            attribute(cursor);
        }
    }

    /** Moves past an action of a foreign key that changes rows, if one comes next. */
    static boolean takesCascade(Cursor cursor) {
        return Stream.of("on delete ", "on update ")
                .anyMatch(event -> cursor.takes(event + "cascade") || cursor.takes(event + "set"));
    }

    ColumnDefinition definition(String tablesCollation, String ofUtf8mb4, boolean mariaDb) {
        boolean jsonAsText = mariaDb && type.equals("json");
        SqlType declared = type.equals("enum") || type.equals("set")
                ? MySqlTypes.labelled(type, labels)
                : MySqlTypes.of(jsonAsText ? "longtext" : type, sign, numbers);
        if (declared.kind().isText()) {
            String collation = jsonAsText ? "utf8mb4_bin" : encoding.collation(tablesCollation, ofUtf8mb4);
            declared = collation.equals("binary") && labels.isEmpty()
                    ? MySqlTypes.of(type.replace("char", "binary").replace("text", "blob"), "", numbers)
                    : declared.withCollation(TextRules.collation(collation));
        }
        // The binary log has the values of generated columns, so they are as any other.
        return new ColumnDefinition(
                name, notNull ? MySqlTypes.notNull(declared) : declared, !notNull, false, null, label);
    }

    private void modifier(Cursor item) {
        Token token = item.peek();
        if (token.kind() == Token.Kind.STRING) {
            labels.add(token.text().stripTrailing());
        } else if (token.text().matches("\\d{1,9}")) {
            numbers.add(Integer.valueOf(token.text()));
        } else {
            throw item.error("a type takes numbers or labels in its parentheses");
        }
    }

    private void attribute(Cursor cursor) {
        if (cursor.takes("zerofill")) {
            sign = " unsigned zerofill";
        } else if (cursor.takes("unsigned")) {
            sign = sign.isEmpty() ? " unsigned" : sign;
        } else if (cursor.takes("binary")) {
            encoding.setBinary();
        } else if (cursor.takes("not null")) {
            notNull = true;
        } else if (cursor.takes("primary key") || cursor.takes("key")) {
            primary = true;
        } else if (cursor.takes("invisible")) {
            invisible = true;
        } else if (cursor.takes("first")) {
            first = true;
        } else if (cursor.takes("after")) {
            after = Names.lower(cursor.name());
        } else if (takesCascade(cursor)) {
            cascades = true;
        } else if (!encoding.read(cursor) && !cursor.takes("unique key")) {
            cursor.skip();
        }
    }
}

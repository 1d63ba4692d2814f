package io.rowcast.internal.dialect.h2.catalog;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.dialect.h2.typing.H2Syntax;
import io.rowcast.internal.dialect.h2.value.H2Settings;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads migration scripts, Hibernate's schema scripts and the output of {@code SCRIPT NODATA}, under H2's default settings. */
public final class DdlCatalog {

    private final Map<QualifiedName, DraftTable> tables = new LinkedHashMap<>();
    private final Map<QualifiedName, SqlType> domains = new HashMap<>();
    private final Map<QualifiedName, DraftTable> primaryKeys = new HashMap<>();
    private final Map<String, String> settings = new HashMap<>();
    private final Set<String> functions = new HashSet<>();
    private String schema = "PUBLIC";
    private boolean ignoreCase;

    private DdlCatalog() {}

    public static DatabaseSchema read(String ddl) {
        DdlCatalog catalog = new DdlCatalog();
        for (List<Token> statement : PlainLexer.statements(H2Syntax.GRAMMAR, ddl)) {
            DdlWords words = new DdlWords(ddl, H2Syntax.respelled(statement));
            if (words.takes("create")) {
                catalog.create(words);
            } else if (words.takes("alter table")) {
                catalog.alter(words);
            } else if (words.takes("drop")) {
                catalog.drop(words);
            } else if (words.takes("set")) {
                catalog.set(words);
            }
        }
        return DraftTable.schema(
                catalog.tables, new H2Settings(catalog.settings), catalog.functions, List.of("PUBLIC"), ZoneOffset.UTC);
    }

    private void set(DdlWords words) {
        words.takes("database");
        String name = words.value();
        words.takes("=", "to");
        if (name.equals("SCHEMA")) {
            schema = words.value();
        } else if (name.equals("IGNORECASE")) {
            ignoreCase = Set.of("TRUE", "1", "ON").contains(words.value());
        } else if (H2Settings.NAMES.contains(name)) {
            settings.put(name, words.value());
        }
    }

    private void create(DdlWords words) {
        words.takes("or replace");
        words.takes("force", "memory", "cached");
        if (words.takes("domain", "type", "datatype")) {
            words.takes("if not exists");
            QualifiedName name = words.qualified(schema);
            words.takes("as");
            domains.put(name, type(words));
        } else if (words.takes("alias", "aggregate")) {
            words.takes("if not exists");
            functions.add(words.qualified(schema).name().toLowerCase(Locale.ROOT));
        } else if (words.sees("view") || words.sees("materialized view") || words.sees("linked table")) {
            boolean view = words.takes("view");
            words.takes("materialized view", "linked table");
            words.takes("if not exists");
            tables.put(words.qualified(schema), new DraftTable(view ? DraftTable.VIEW : DraftTable.ELSEWHERE));
        } else if (words.takes("table")) {
            createTable(words);
        } else if (words.takes("primary key") && words.skipsTo("on")) {
            primaryKey(table(words, words.qualified(schema)), words);
        }
    }

    private void createTable(DdlWords words) {
        boolean unlessThere = words.takes("if not exists");
        QualifiedName name = words.qualified(schema);
        if (tables.containsKey(name)) {
            if (unlessThere) {
                return;
            }
            throw words.refusal("the table " + name + " is created twice");
        }
        if (words.takes("comment is", "comment")) {
            words.value();
        }
        if (words.sees("as")) {
            throw words.refusal("the columns of " + name + " come from a query. List them with their types");
        }
        DraftTable table = new DraftTable(null);
        // A constraint may stand before the columns that it names.
        List<DdlWords> elements = words.list();
        Map<Boolean, List<DdlWords>> constraints = elements.stream()
                .collect(Collectors.partitioningBy(
                        element -> element.sees("constraint") || element.sees("primary key")));
        Stream.of(false, true).map(constraints::get).flatMap(List::stream).forEach(element -> element(table, element));
        tables.put(name, table);
    }

    private void element(DraftTable table, DdlWords words) {
        QualifiedName constraint = null;
        if (words.takes("constraint")) {
            words.takes("if not exists");
            constraint = words.qualified(schema);
        }
        if (words.has("primary key") && (constraint != null || words.sees("primary key"))) {
            words.skipsTo("primary key");
            words.takes("hash");
            primaryKey(table, words);
            if (constraint != null) {
                primaryKeys.put(constraint, table);
            }
        } else if (constraint == null && !words.takes("unique", "foreign key", "check")) {
            column(table, words);
        }
    }

    private static void primaryKey(DraftTable table, DdlWords words) {
        table.key.clear();
        for (DdlWords part : words.list()) {
            String name = part.name();
            position(table, name, part);
            table.key.add(name);
        }
    }

    private void column(DraftTable table, DdlWords words) {
        String name = words.name();
        if (table.positionOf(name) >= 0) {
            throw words.refusal("the column " + name + " is defined twice");
        }
        SqlType type = type(words);
        boolean identity = words.has("identity") || words.has("auto_increment");
        boolean generated = !identity && words.has("as");
        table.columns.add(new ColumnDefinition(name, type, !identity && !words.has("not null"), generated, null));
        if (words.has("invisible")) {
            table.invisible.add(name);
        }
        if (words.has("primary key")) {
            table.key.add(name);
        }
    }

    private SqlType type(DdlWords words) {
        boolean sensitive = words.sees("varchar_casesensitive");
        SqlType type = words.builtInType(new H2Settings(settings));
        if (type == null) {
            QualifiedName name = words.qualified(schema);
            type = domains.get(name);
            if (type == null) {
                throw words.refusal("there is no type " + name.name());
            }
            return words.takes("array") ? SqlType.arrayOf(type) : type;
        }
        return ignoreCase && !sensitive && type.kind() == TypeKind.VARCHAR
                ? H2Types.IGNORING_CASE.withModifiers(type.precision(), 0)
                : type;
    }

    private void alter(DdlWords words) {
        boolean optional = words.takes("if exists");
        QualifiedName name = words.qualified(schema);
        if (optional && !tables.containsKey(name)) {
            return;
        }
        DraftTable table = table(words, name);
        if (words.takes("add")) {
            add(table, words);
        } else if (words.takes("rename to")) {
            tables.remove(name);
            tables.put(words.qualified(name.schema()), table);
        } else if (words.takes("rename column")) {
            int position = position(table, words.name(), words);
            words.takes("to");
            rename(table, position, words.name());
        } else if (words.takes("drop")) {
            dropFrom(table, words);
        } else if (words.takes("alter column", "alter")) {
            alterColumn(table, words);
        } else if (!words.takes("set referential_integrity", "rename constraint")) {
            throw words.refusal("it is not clear what this ALTER TABLE does");
        }
    }

    private void add(DraftTable table, DdlWords words) {
        words.takes("column");
        boolean unlessThere = words.takes("if not exists");
        int first = table.columns.size();
        if (words.sees("(")) {
            words.list().forEach(element -> element(table, element));
        } else if (!unlessThere || table.positionOf(words.rest().name()) < 0) {
            element(table, words);
        }
        int position = words.has("first") ? 0 : first;
        boolean after = words.skipsTo("after");
        if (after || words.skipsTo("before")) {
            position = position(table, words.name(), words) + (after ? 1 : 0);
        }
        Collections.rotate(table.columns.subList(position, table.columns.size()), table.columns.size() - first);
    }

    private void dropFrom(DraftTable table, DdlWords words) {
        if (words.takes("constraint")) {
            words.takes("if exists");
            DraftTable keyed = primaryKeys.remove(words.qualified(schema));
            if (keyed != null) {
                keyed.key.clear();
            }
        } else if (words.takes("primary key")) {
            table.key.clear();
        } else if (!words.takes("foreign key", "index")) {
            words.takes("column");
            boolean optional = words.takes("if exists");
            for (DdlWords item : words.sees("(") ? words.list() : List.of(words)) {
                do {
                    String name = item.name();
                    if (!optional || table.positionOf(name) >= 0) {
                        table.columns.remove(position(table, name, item));
                    }
                    if (table.key.contains(name)) {
                        table.key.clear();
                    }
                } while (item.takes(","));
            }
        }
    }

    private void alterColumn(DraftTable table, DdlWords words) {
        boolean optional = words.takes("if exists");
        String name = words.name();
        if (optional && table.positionOf(name) < 0) {
            return;
        }
        int position = position(table, name, words);
        ColumnDefinition old = table.columns.get(position);
        boolean nullable =
                words.has("drop not null") || words.has("set null") || (old.nullable() && !words.has("not null"));
        SqlType type = old.type();
        if (words.takes("rename to")) {
            rename(table, position, words.name());
            return;
        } else if (words.takes("set invisible")) {
            table.invisible.add(name);
        } else if (words.takes("set visible")) {
            table.invisible.remove(name);
        } else if (words.takes("set data type", "type") || !words.takes("set", "drop", "restart", "selectivity")) {
            type = type(words);
        }
        table.columns.set(position, new ColumnDefinition(name, type, nullable, old.generated(), null));
    }

    private static void rename(DraftTable table, int position, String name) {
        ColumnDefinition old = table.columns.get(position);
        table.columns.set(position, new ColumnDefinition(name, old.type(), old.nullable(), old.generated(), null));
        Collections.replaceAll(table.key, old.name(), name);
        if (table.invisible.remove(old.name())) {
            table.invisible.add(name);
        }
    }

    private void drop(DdlWords words) {
        if (words.takes("all objects")) {
            tables.clear();
            domains.clear();
        } else if (words.takes("schema")) {
            words.takes("if exists");
            String dropped = words.name();
            tables.keySet().removeIf(name -> name.schema().equals(dropped));
        } else if (words.takes("table", "view", "materialized view")) {
            words.takes("if exists");
            do {
                tables.remove(words.qualified(schema));
            } while (words.takes(","));
        }
    }

    private DraftTable table(DdlWords words, QualifiedName name) {
        DraftTable table = tables.get(name);
        if (table == null) {
            throw words.refusal("there is no table " + name);
        }
        return table;
    }

    private static int position(DraftTable table, String column, DdlWords words) {
        int position = table.positionOf(column);
        if (position < 0) {
            throw words.refusal("there is no column " + column);
        }
        return position;
    }
}

package io.rowcast.internal.dialect.mysql.catalog;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.ReplicaIdentity;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table as the statements so far have made it. */
final class DraftTable {

    private static final Set<String> CONSTRAINTS =
            Set.of("constraint", "primary", "unique", "key", "index", "fulltext", "spatial", "foreign", "check");

    /** Changes that leave its columns and its key as they are. */
    private static final Set<String> HARMLESS = Set.of(
            "disable", "enable", "auto_increment", "comment", "algorithm", "lock", "row_format", "alter", "force");

    private final List<DraftColumn> columns = new ArrayList<>();
    private final Encoding encoding = new Encoding();
    private final String databasesCollation;

    /** The foreign keys that change its rows. */
    private final Set<String> cascades = new LinkedHashSet<>();

    private List<String> key = List.of();
    private String engine = "innodb";
    private boolean versioned;

    /** Reads what follows the name in CREATE TABLE. */
    DraftTable(Cursor cursor, String databasesCollation) {
        this.databasesCollation = databasesCollation;
        List<Cursor> elements = cursor.list();
        if (elements.isEmpty()
                || elements.get(0).peek().is("like")
                || elements.get(0).peek().is("select")) {
            throw cursor.error("CREATE TABLE must list the columns");
        }
        elements.forEach(this::add);
        while (!cursor.isDone() && !cursor.takes("partition by")) {
            if (cursor.peek().is("select")) {
                throw cursor.error("CREATE TABLE must list all the columns, and not select them");
            } else if (cursor.takes("engine")) {
                engine = cursor.option();
            } else if (cursor.takes("system versioning")) {
                versioned = true;
            } else if (!encoding.read(cursor)) {
                cursor.skip();
            }
        }
    }

    /** One of the changes of an ALTER TABLE. */
    void alter(Cursor change) {
        if (change.takes("add column") || change.takes("add")) {
            (change.peek().is("(") ? change.list() : List.of(change)).forEach(this::add);
        } else if (change.takes("modify column") || change.takes("modify")) {
            replace(Names.lower(Names.unquoted(change.peek().text())), change);
        } else if (change.takes("change column") || change.takes("change")) {
            replace(Names.lower(change.name()), change);
        } else if (change.takes("drop primary key")) {
            key = List.of();
        } else if (change.takes("drop foreign key")) {
            cascades.remove(change.name());
        } else if (change.takes("engine")) {
            engine = change.option();
        } else if (change.takes("drop index") || change.takes("drop key") || change.takes("drop check")) {
            change.skip();
        } else if (change.takes("drop column") || change.takes("drop")) {
            String name = columns.remove(positionOf(Names.lower(change.name()), change)).name;
            key = key.stream().filter(part -> !part.equals(name)).toList();
        } else if (!HARMLESS.contains(change.peek().keyword())) {
            throw change.error("this form of ALTER TABLE is not read. Give the output of mysqldump --no-data");
        }
    }

    /** An invisible column is left out, as {@code *} leaves it out. */
    TableDefinition definition(QualifiedName name, Origin origin) {
        String collation = encoding.collation(databasesCollation, origin.utf8mb4Collation());
        List<ColumnDefinition> visible = columns.stream()
                .filter(column -> !column.invisible)
                .map(column -> column.definition(
                        collation, origin.utf8mb4Collation(), origin.server().mariaDb()))
                .toList();
        List<Integer> positions = key.stream()
                .map(visible.stream().map(ColumnDefinition::name).toList()::indexOf)
                .toList();
        return new TableDefinition(
                name,
                visible,
                positions.contains(-1) ? List.of() : positions,
                null,
                null,
                ReplicaIdentity.FULL,
                obstacle(name, origin));
    }

    private @Nullable String obstacle(QualifiedName name, Origin origin) {
        if (!cascades.isEmpty() && !origin.logsCascades()) {
            return "the foreign key " + cascades.iterator().next() + " changes rows of " + name
                    + ", and only MySQL 9.6 and later write such changes to the binary log";
        }
        if (versioned) {
            return name + " is system-versioned, so the binary log mixes its rows with their history";
        }
        return origin.live() && !engine.equals("innodb")
                ? name + " has the storage engine " + engine + ", which gives a read no snapshot. Use InnoDB"
                : null;
    }

    private void add(Cursor element) {
        if (CONSTRAINTS.contains(element.peek().keyword())
                || element.takes("period for")
                || element.takes("vector key")) {
            constraint(element);
            return;
        }
        DraftColumn column = new DraftColumn(element);
        if (columns.stream().anyMatch(other -> other.name.equals(column.name))) {
            throw element.error("there are two columns " + Token.excerpt(column.name));
        }
        place(column, columns.size(), element);
    }

    private void replace(String name, Cursor definition) {
        int position = positionOf(name, definition);
        columns.remove(position);
        DraftColumn column = new DraftColumn(definition);
        key = key.stream().map(part -> part.equals(name) ? column.name : part).toList();
        place(column, position, definition);
    }

    private void place(DraftColumn column, int otherwise, Cursor cursor) {
        String after = column.after;
        columns.add(column.first ? 0 : after == null ? otherwise : positionOf(after, cursor) + 1, column);
        key = column.primary ? List.of(column.name) : key;
        column.notNull |= key.contains(column.name);
        if (column.cascades) {
            cascades.add("of " + column.name);
        }
    }

    private void constraint(Cursor cursor) {
        String name = cursor.takes("constraint")
                        && !CONSTRAINTS.contains(cursor.peek().keyword())
                ? cursor.name()
                : null;
        boolean primary = cursor.takes("primary key");
        if (!primary && !cursor.takes("foreign key")) {
            return;
        }
        while (!cursor.isDone() && !cursor.peek().is("(")) {
            cursor.skip();
        }
        List<String> parts =
                cursor.list().stream().map(part -> Names.lower(part.name())).toList();
        if (primary) {
            key = parts;
            columns.forEach(column -> column.notNull |= parts.contains(column.name));
        }
        for (; !cursor.isDone(); cursor.skip()) {
            if (DraftColumn.takesCascade(cursor)) {
                cascades.add(name == null ? "of " + String.join(", ", parts) : name);
            }
        }
    }

    private int positionOf(String name, Cursor cursor) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).name.equals(name))
                .findFirst()
                .orElseThrow(() -> cursor.error("there is no column " + Token.excerpt(name)));
    }
}

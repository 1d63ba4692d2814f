package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.RelationKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Follows the statements that create tables, views and unique indexes. */
final class CreateTable {

    private final DraftSchema schema;

    CreateTable(DraftSchema schema) {
        this.schema = schema;
    }

    /** Reads from after the word TABLE or VIEW. */
    void create(RelationKind kind, boolean temporary, DdlCursor tokens) {
        boolean ifNotExists = tokens.accept("if not exists");
        QualifiedName name = temporary
                ? new QualifiedName(
                        Namespace.TEMPORARY_SCHEMA, tokens.qualifiedName().name())
                : schema.newName(tokens);
        Optional<DraftTable> present = schema.tables.find(name).filter(old -> !old.given);
        if (ifNotExists && present.isPresent()) {
            return;
        }
        // What a CASCADE or a commit took with it is not tracked, so these may be created again.
        present.filter(old -> temporary || old.kind.isView()).ifPresent(schema::dropTable);
        DraftTable table = new DraftTable(name, kind);
        schema.tables.add(table, tokens);
        if (kind.isView() || (temporary && tokens.has("as"))) {
            return;
        }
        if (tokens.has("as") || tokens.at("of")) {
            throw tokens.cannotFollow(tokens.at("of") ? "CREATE TABLE OF" : "CREATE TABLE AS");
        }
        table.partitioned = tokens.has("partition by");
        if (tokens.accept("partition of")) {
            DraftTable parent = inherit(table, tokens);
            table.copyKey(parent, tokens);
            readElements(table, tokens.at("(") ? tokens.group().items() : List.of(), true);
        } else {
            List<DdlCursor> elements = tokens.group().items();
            if (tokens.accept("inherits")) {
                tokens.group().items().forEach(parent -> inherit(table, parent));
            }
            readElements(table, elements, false);
        }
        if (tokens.has("create") || tokens.has("alter")) {
            throw tokens.expected("';' before the next statement");
        }
    }

    /** Reads from after CREATE UNIQUE INDEX. */
    void createUniqueIndex(DdlCursor tokens) {
        tokens.accept("concurrently");
        tokens.accept("if not exists");
        if (tokens.at("on")) {
            return;
        }
        String index = tokens.name();
        tokens.expect("on");
        tokens.accept("only");
        Optional<DraftTable> table = schema.tables.find(tokens.qualifiedName());
        if (tokens.accept("using")) {
            tokens.skip();
        }
        List<DdlCursor> items = tokens.group().items();
        table.ifPresent(indexed -> {
            List<DraftColumn> columns = items.stream()
                    .flatMap(item -> indexed.findColumn(item.next().text()).stream())
                    .toList();
            if (columns.size() == items.size()) {
                indexed.uniqueIndexes.put(index, columns);
            }
        });
    }

    private DraftTable inherit(DraftTable table, DdlCursor tokens) {
        DraftTable parent = schema.table(tokens.qualifiedName(), tokens);
        table.attachTo(parent, tokens);
        parent.columns.forEach(column -> table.merge(column.copy(false)));
        return parent;
    }

    private void readElements(DraftTable table, List<DdlCursor> elements, boolean partition) {
        TableElements reader = new TableElements(schema, table, true);
        List<DdlCursor> constraints = new ArrayList<>();
        for (DdlCursor element : elements) {
            if (TableElements.atConstraint(element)) {
                constraints.add(element);
            } else if (element.accept("like")) {
                copy(table, element);
            } else if (partition) {
                reader.readClauses(element.name(), element);
            } else {
                reader.addColumn(element.name(), element);
            }
        }
        // A constraint may come before the columns that it names.
        constraints.forEach(reader::addConstraint);
    }

    private void copy(DraftTable table, DdlCursor like) {
        DraftTable source = schema.table(like.qualifiedName(), like);
        boolean indexes = false;
        boolean generated = false;
        while (!like.atEnd()) {
            boolean including = like.accept("including");
            if (!including) {
                like.expect("excluding");
            }
            String option = like.name();
            indexes = (option.equals("all") || option.equals("indexes")) ? including : indexes;
            generated = (option.equals("all") || option.equals("generated")) ? including : generated;
        }
        for (DraftColumn column : List.copyOf(source.columns)) {
            DraftColumn copy = column.copy(true);
            if (!generated) {
                copy.generation = null;
            }
            table.merge(copy);
        }
        if (indexes) {
            table.copyKey(source, like);
        }
    }
}

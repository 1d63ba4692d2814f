package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.ReplicaIdentity;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.DdlToken;
import io.rowcast.internal.dialect.postgres.catalog.RelationKind;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Follows one ALTER TABLE. The table need only be known for an action that changes what the catalog holds. */
final class AlterTable {

    private static final String[] HARMLESS_ACTIONS = {
        "owner to",
        "enable",
        "disable",
        "force row",
        "no force row",
        "cluster on",
        "set without",
        "set (",
        "reset (",
        "set tablespace",
        "set access method",
        "validate constraint",
        "alter constraint",
        "options",
        "of",
        "not of"
    };

    private static final String[] HARMLESS_COLUMN_ACTIONS = {
        "set default",
        "drop default",
        "set statistics",
        "set storage",
        "set compression",
        "set (",
        "reset (",
        "options",
        "add generated",
        "set generated",
        "drop identity",
        "restart",
        "set start",
        "set increment",
        "set minvalue",
        "set maxvalue",
        "set no",
        "set cache",
        "set cycle",
        "set sequence name"
    };

    private final DraftSchema schema;
    private final DdlCursor statement;
    private final WrittenName name;
    private final boolean only;

    private AlterTable(DraftSchema schema, DdlCursor statement) {
        this.schema = schema;
        this.statement = statement;
        this.only = statement.accept("only");
        this.name = statement.qualifiedName();
        statement.accept("*");
    }

    /** Reads from after ALTER TABLE. */
    static void follow(DraftSchema schema, DdlCursor tokens) {
        if (tokens.at("all in tablespace")) {
            return;
        }
        boolean ifExists = tokens.accept("if exists");
        AlterTable alter = new AlterTable(schema, tokens);
        Optional<DraftTable> table = schema.tables.find(alter.name);
        if ((ifExists && table.isEmpty())
                || schema.tables.acceptRenaming(alter.name, tokens)
                || table.filter(found -> found.kind.isView()).isPresent()) {
            return;
        }
        // PostgreSQL runs a statement's drops first, wherever they are written.
        tokens.items().stream()
                .sorted(Comparator.comparing(action -> !action.at("drop")))
                .forEachOrdered(alter::apply);
    }

    private void apply(DdlCursor action) {
        if (action.atAny(HARMLESS_ACTIONS)) {
            return;
        }
        if (action.accept("add")) {
            add(action);
        } else if (action.accept("drop constraint")) {
            action.accept("if exists");
            String constraint = action.name();
            schema.tables.find(name).ifPresent(table -> table.dropConstraint(constraint));
        } else if (action.accept("drop column", "drop")) {
            dropColumn(action);
        } else if (action.accept("alter column", "alter")) {
            alterColumn(action.name(), action);
        } else if (action.accept("rename constraint")) {
            String from = action.name();
            action.expect("to");
            table().renameConstraint(from, action.name());
        } else if (action.accept("rename column", "rename")) {
            renameColumn(action);
        } else if (action.atAny("set logged", "set unlogged")) {
            if (!table().partitioned) {
                table().kind = action.at("set logged") ? RelationKind.TABLE : RelationKind.UNLOGGED;
            }
        } else if (action.accept("replica identity")) {
            ReplicaIdentity identity = action.at("full")
                    ? ReplicaIdentity.FULL
                    : action.at("default") ? ReplicaIdentity.PRIMARY_KEY : ReplicaIdentity.OTHER;
            schema.tables.find(name).ifPresent(table -> table.identity = identity);
        } else if (action.accept("attach partition")) {
            DraftTable partition = other(action);
            partition.attachTo(table(), action);
            partition.copyKey(table(), action);
        } else if (action.accept("detach partition")) {
            other(action).detachFrom(table());
        } else if (action.accept("inherit")) {
            table().attachTo(other(action), action);
        } else if (action.accept("no inherit")) {
            table().detachFrom(other(action));
        } else {
            throw unknown(action);
        }
    }

    private void add(DdlCursor action) {
        if (TableElements.atConstraint(action)) {
            if (TableElements.matters(action)) {
                elements().addConstraint(action);
            }
            return;
        }
        action.accept("column");
        boolean ifNotExists = action.accept("if not exists");
        String column = action.name();
        if (!ifNotExists || table().findColumn(column).isEmpty()) {
            elements().addColumn(column, action);
        }
    }

    private void dropColumn(DdlCursor action) {
        boolean ifExists = action.accept("if exists");
        String column = action.name();
        DraftTable table = table();
        if (ifExists && table.findColumn(column).isEmpty()) {
            return;
        }
        if (action.at("cascade") && table.columns.stream().anyMatch(other -> other.isGeneratedFrom(column))) {
            throw action.cannotFollow("dropping '" + column + "', which a generated column may use,");
        }
        table.dropColumn(table.column(column, action), only);
    }

    private void alterColumn(String column, DdlCursor action) {
        if (action.atAny(HARMLESS_COLUMN_ACTIONS)) {
            return;
        }
        List<DraftColumn> columns = elements().columns(column, action);
        if (action.accept("set data type", "type")) {
            TypeUse plain = schema.readType(action);
            TypeUse type = action.accept("collate") ? plain.collate(schema.readCollation(action)) : plain;
            columns.forEach(each -> each.type = type);
        } else if (action.atAny("set not null", "drop not null")) {
            columns.forEach(each -> each.notNull = action.at("set"));
        } else if (action.at("drop expression")) {
            columns.forEach(each -> each.generation = null);
        } else if (action.accept("set expression as")) {
            Generation generation = Generation.read(action);
            columns.forEach(each -> each.generation = generation);
        } else {
            throw unknown(action);
        }
    }

    private void renameColumn(DdlCursor action) {
        String from = action.name();
        action.expect("to");
        String to = action.name();
        if (table().findColumn(to).isPresent()) {
            throw action.error(name + " already has a column '" + to + "'");
        }
        elements().columns(from, action).forEach(column -> column.name = to);
        for (DraftTable member : table().family()) {
            for (DraftColumn column : member.columns) {
                if (column.generation != null) {
                    column.generation = column.generation.withColumnRenamed(from, to);
                }
            }
        }
    }

    private RowcastException unknown(DdlCursor action) {
        String words = action.remaining().stream().limit(2).map(DdlToken::text).collect(Collectors.joining(" "));
        return action.cannotFollow("'" + words + "' in ALTER TABLE " + name);
    }

    private DraftTable table() {
        return schema.table(name, statement);
    }

    private DraftTable other(DdlCursor action) {
        return schema.table(action.qualifiedName(), action);
    }

    private TableElements elements() {
        return new TableElements(schema, table(), only);
    }
}

package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.postgres.catalog.BuiltInTypes;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.DdlScanner;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import io.rowcast.internal.dialect.postgres.catalog.RelationKind;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import io.rowcast.internal.dialect.postgres.catalog.WrittenType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The tables and the search path as they are at each statement of a script, for a reader of something else in it. */
public final class DdlTables {

    private final DdlCatalog catalog = new DdlCatalog();
    private final DraftSchema schema = catalog.schema;

    private DdlTables(Collection<TableDefinition> given) {
        for (TableDefinition definition : given) {
            boolean view = RelationKind.isView(definition);
            DraftTable table = new DraftTable(definition.name(), view ? RelationKind.VIEW : RelationKind.TABLE);
            table.given = true;
            for (ColumnDefinition column : view ? List.<ColumnDefinition>of() : definition.columns()) {
                table.columns.add(new DraftColumn(column.name(), new TypeUse(column.type(), null, false, null)));
            }
            schema.tables.add(table, new DdlCursor(List.of(), 1));
        }
    }

    /** Before the first statement. There are those of the database's tables that the script does not create. */
    public static DdlTables before(String ddl, DatabaseSchema database) {
        DdlTables rehearsal = new DdlTables(database.tables().values());
        DdlScanner scanner = new DdlScanner(ddl);
        for (DdlCursor statement = scanner.nextStatement(); statement != null; statement = scanner.nextStatement()) {
            rehearsal.follow(statement);
        }
        return new DdlTables(database.tables().values().stream()
                .filter(table -> rehearsal
                        .schema
                        .tables
                        .find(table.name())
                        .filter(last -> !last.given)
                        .isEmpty())
                .toList());
    }

    public void follow(DdlCursor statement) {
        catalog.follow(statement);
    }

    public List<DraftTable> all() {
        return schema.tables.all();
    }

    public Optional<DraftTable> find(WrittenName name) {
        return schema.tables.find(name);
    }

    /** Whether it has been neither dropped nor replaced. */
    public boolean has(DraftTable table) {
        return schema.tables.find(table.name).filter(table::equals).isPresent();
    }

    /** Without the schema that is named for the user. */
    public List<String> searchPath() {
        return schema.searchPath();
    }

    public boolean searchesUsersSchema() {
        return schema.searchesUsersSchema;
    }

    /** Reads the name of something that is being created. */
    public QualifiedName newName(DdlCursor tokens) {
        return schema.newName(tokens);
    }

    /** Reads a type, and spells it without modifiers, as a cast would name it. */
    public String readType(DdlCursor tokens) {
        WrittenType written = WrittenType.parse(tokens);
        WrittenName name = written.name();
        String spelled;
        if (BuiltInTypes.resolve(written, tokens).isPresent() && !name.name().equals("char")) {
            spelled = name.name();
        } else {
            String home =
                    schema.types.find(name).map(type -> type.name.schema()).orElse(name.schema());
            spelled = (home == null ? "" : PostgresNames.quoted(home) + ".") + PostgresNames.quoted(name.name());
        }
        return written.array() ? spelled + "[]" : spelled;
    }
}

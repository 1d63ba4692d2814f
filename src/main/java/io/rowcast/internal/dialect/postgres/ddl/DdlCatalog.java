package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.DdlScanner;
import io.rowcast.internal.dialect.postgres.catalog.RelationKind;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import io.rowcast.internal.type.TypeKind;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads DDL by following its statements in order. It is no validator: a statement that cannot change a table or type is
 * passed over unread, and one that can but is not understood is refused.
 */
public final class DdlCatalog {

    private static final Pattern DDL_IN_CODE = Pattern.compile(
            "\\b(?:create|alter|drop)\\s++(?:(?:unlogged|foreign)\\s++)?(?:table|type|domain|collation)\\b",
            Pattern.CASE_INSENSITIVE);

    final DraftSchema schema = new DraftSchema();
    private final CreateTable tables = new CreateTable(schema);
    private final TypeStatements types = new TypeStatements(schema);

    DdlCatalog() {}

    /**
     * The database that the script leaves behind.
     *
     * @throws RowcastException with the code {@code INVALID_DDL} and the line
     */
    public static DatabaseSchema read(String ddl) {
        DdlCatalog catalog = new DdlCatalog();
        DdlScanner scanner = new DdlScanner(ddl);
        for (DdlCursor statement = scanner.nextStatement(); statement != null; statement = scanner.nextStatement()) {
            catalog.follow(statement);
        }
        return catalog.schema.build();
    }

    void follow(DdlCursor tokens) {
        if (tokens.accept("create or replace", "create")) {
            create(tokens);
        } else if (tokens.accept("alter")) {
            alter(tokens);
        } else if (tokens.accept("drop")) {
            drop(tokens);
        } else if (tokens.accept("set session", "set local", "set")) {
            set(tokens);
        } else if (tokens.atAny("reset search_path", "reset all")) {
            schema.resetSearchPath();
        } else if (tokens.accept("select pg_catalog . set_config", "select set_config")) {
            setConfig(tokens.group());
        } else {
            refuseHiddenChange(tokens);
        }
    }

    private void create(DdlCursor tokens) {
        tokens.accept("global", "local");
        boolean temporary = tokens.accept("temporary", "temp");
        if (tokens.accept("table")) {
            tables.create(RelationKind.TABLE, temporary, tokens);
        } else if (tokens.accept("unlogged table")) {
            tables.create(RelationKind.UNLOGGED, false, tokens);
        } else if (tokens.accept("foreign table")) {
            tables.create(RelationKind.FOREIGN, false, tokens);
        } else if (tokens.accept("view", "recursive view")) {
            tables.create(RelationKind.VIEW, temporary, tokens);
        } else if (tokens.accept("materialized view")) {
            tables.create(RelationKind.MATERIALIZED_VIEW, false, tokens);
        } else if (tokens.accept("unique index")) {
            tables.createUniqueIndex(tokens);
        } else if (tokens.accept("type")) {
            types.createType(tokens);
        } else if (tokens.accept("domain")) {
            types.createDomain(tokens);
        } else if (tokens.accept("collation")) {
            types.createCollation(tokens);
        } else if (tokens.at("schema") && tokens.has("create")) {
            throw tokens.cannotFollow("CREATE SCHEMA with statements inside it");
        }
    }

    private void alter(DdlCursor tokens) {
        if (tokens.accept("table", "foreign table")) {
            AlterTable.follow(schema, tokens);
        } else if (tokens.accept("view", "materialized view")) {
            tokens.accept("if exists");
            schema.tables.acceptRenaming(tokens.qualifiedName(), tokens);
        } else if (tokens.accept("type", "domain")) {
            types.alterType(tokens);
        } else if (tokens.accept("collation")) {
            schema.collations.acceptRenaming(tokens.qualifiedName(), tokens);
        } else if (tokens.has("rename to") && tokens.accept("index")) {
            renameIndex(tokens);
        } else if (tokens.has("rename to") && tokens.accept("schema")) {
            String from = tokens.name();
            tokens.expect("rename to");
            String to = tokens.name();
            Stream.of(schema.tables, schema.types, schema.collations)
                    .forEach(namespace -> namespace.renameSchema(from, to, tokens));
        }
    }

    private void renameIndex(DdlCursor tokens) {
        tokens.accept("if exists");
        QualifiedName index = schema.newName(tokens);
        tokens.expect("rename to");
        String to = tokens.name();
        schema.tables.inSchema(index.schema()).forEach(table -> table.renameConstraint(index.name(), to));
    }

    /** Dropping what is not known changes nothing, so a dump made with {@code --clean} reads too. */
    private void drop(DdlCursor tokens) {
        boolean cascade = tokens.has("cascade");
        if (tokens.accept("table", "foreign table", "view", "materialized view")) {
            names(tokens).forEach(name -> schema.tables.find(name).ifPresent(schema::dropTable));
        } else if (tokens.accept("type", "domain")) {
            names(tokens).forEach(name -> schema.types.find(name).ifPresent(schema::dropUsersOf));
        } else if (tokens.accept("collation")) {
            names(tokens).forEach(name -> schema.collations.find(name).ifPresent(this::dropCollation));
        } else if (tokens.accept("schema")) {
            for (WrittenName name : names(tokens)) {
                schema.tables.inSchema(name.name()).forEach(schema::dropTable);
                schema.types.inSchema(name.name()).forEach(schema::dropUsersOf);
                schema.collations.inSchema(name.name()).forEach(this::dropCollation);
            }
        } else if (tokens.at("owned") && !schema.tables.all().isEmpty()) {
            throw tokens.cannotFollow("DROP OWNED");
        } else if (cascade && tokens.accept("function", "routine")) {
            for (WrittenName name : names(tokens)) {
                refuseIfAnyColumn(column -> column.isGeneratedFrom(name.name()), "DROP FUNCTION … CASCADE", tokens);
            }
        } else if (cascade && tokens.at("extension")) {
            refuseIfAnyColumn(
                    column -> column.type.build().kind() == TypeKind.OTHER || column.generation != null,
                    "DROP EXTENSION … CASCADE",
                    tokens);
        }
    }

    private void dropCollation(DraftCollation collation) {
        schema.dropUsersOf(collation);
        schema.collations.remove(collation);
    }

    private void refuseIfAnyColumn(Predicate<DraftColumn> mayBeDropped, String statement, DdlCursor source) {
        if (schema.tables.all().stream()
                .flatMap(table -> table.columns.stream())
                .anyMatch(mayBeDropped)) {
            throw source.cannotFollow(statement);
        }
    }

    private static List<WrittenName> names(DdlCursor tokens) {
        tokens.accept("if exists");
        return tokens.items().stream().map(DdlCursor::qualifiedName).toList();
    }

    private void set(DdlCursor tokens) {
        if (tokens.atAny("search_path to default", "search_path = default")) {
            schema.resetSearchPath();
        } else if (tokens.accept("search_path to", "search_path =", "schema")) {
            setSearchPath(tokens);
        }
    }

    private void setConfig(DdlCursor arguments) {
        if (arguments.next().text().equalsIgnoreCase("search_path")) {
            arguments.expect(",");
            DdlCursor path =
                    new DdlScanner(arguments.string().replaceAll("(?<!\")\\$user", "\"\\$user\"")).nextStatement();
            arguments.expect(",");
            setSearchPath(path == null ? new DdlCursor(List.of(), 1) : path);
        }
    }

    private void setSearchPath(DdlCursor path) {
        schema.setSearchPath(
                path.items().stream().map(item -> item.next().text()).toList());
    }

    private static void refuseHiddenChange(DdlCursor tokens) {
        if (tokens.atAny("rollback", "abort", "import foreign schema")) {
            throw tokens.cannotFollow(tokens.at("import") ? "IMPORT FOREIGN SCHEMA" : "ROLLBACK");
        }
        if (tokens.atAny("select", "with")
                && tokens.has("into")
                && Stream.of("insert into", "merge into", "into temp", "into temporary")
                        .noneMatch(tokens::has)) {
            throw tokens.cannotFollow("SELECT INTO");
        }
        if (tokens.at("do")
                && tokens.remaining().stream()
                        .anyMatch(token -> DDL_IN_CODE.matcher(token.text()).find())) {
            throw tokens.cannotFollow("a DO block with DDL in it");
        }
    }
}

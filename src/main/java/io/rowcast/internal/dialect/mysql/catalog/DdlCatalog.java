package io.rowcast.internal.dialect.mysql.catalog;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.ReplicaIdentity;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.dialect.mysql.typing.MySqlSyntax;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.dialect.mysql.value.TextRules;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads tables and views from DDL, such as {@code mysqldump --no-data} writes. Other statements are passed over. */
public final class DdlCatalog {

    /** The database of tables for which the DDL names none. */
    public static final String UNNAMED = "default";

    /** Ends the reason why a view is read again. */
    private static final String IS_VIEW = " is a view";

    private static final Set<String> OBJECTS = Set.of(
            "table",
            "view",
            "database",
            "schema",
            "function",
            "procedure",
            "trigger",
            "event",
            "index",
            "sequence",
            "temporary");

    private final Origin origin;
    private final Map<QualifiedName, DraftTable> tables = new LinkedHashMap<>();
    private final Map<QualifiedName, List<String>> views = new LinkedHashMap<>();
    private final Map<String, String> collations = new HashMap<>();
    private final Set<String> functions = new HashSet<>();
    private String database = UNNAMED;

    DdlCatalog(Origin origin) {
        this.origin = origin;
    }

    /** The time zone is UTC. */
    public static DatabaseSchema read(String ddl) {
        Origin origin = Origin.ofDdl(ddl);
        DdlCatalog catalog = new DdlCatalog(origin);
        catalog.add(ddl);
        return catalog.schema(origin.utf8mb4Collation(), ZoneOffset.UTC, Map.of());
    }

    public static boolean isView(TableDefinition relation) {
        return (relation.name() + IS_VIEW).equals(relation.inexactReason());
    }

    void use(String name) {
        database = name;
    }

    void addView(String name, List<String> columns) {
        views.put(new QualifiedName(database, name), columns);
    }

    void addFunction(String name) {
        functions.add(Names.lower(name));
    }

    void add(String ddl) {
        String plain = Script.plain(ddl);
        for (List<Token> tokens :
                PlainLexer.statements(MySqlSyntax.grammar(origin.server().has("ANSI_QUOTES")), plain)) {
            Cursor statement = new Cursor(plain, tokens);
            if (statement.takes("use")) {
                use(statement.name());
            } else if (statement.takes("create")) {
                create(statement);
            } else if (statement.takes("alter table")) {
                QualifiedName name = name(statement);
                DraftTable table = tables.get(name);
                if (table == null) {
                    throw statement.error("there is no table " + name + " to alter");
                }
                statement.items().forEach(table::alter);
            } else if (statement.takes("drop table") || statement.takes("drop view")) {
                statement.takes("if exists");
                statement.items().stream().map(this::name).forEach(this::drop);
            } else if (statement.takes("rename table")) {
                throw statement.error("RENAME TABLE is not read. Give the output of mysqldump --no-data");
            }
        }
    }

    /** A bare name is looked for in the database that was chosen last, and then in the others. */
    DatabaseSchema schema(String connectionsCollation, ZoneId zone, Map<String, String> more) {
        List<QualifiedName> declared =
                Stream.concat(tables.keySet().stream(), views.keySet().stream()).toList();
        Names names = Names.declared(Stream.concat(
                        Stream.of(database), declared.stream().flatMap(name -> Stream.of(name.schema(), name.name())))
                .collect(Collectors.toSet()));
        Map<QualifiedName, TableDefinition> all = new LinkedHashMap<>();
        Set<String> path = new LinkedHashSet<>(List.of(names.stored(database)));
        for (QualifiedName name : declared) {
            QualifiedName stored = new QualifiedName(names.stored(name.schema()), names.stored(name.name()));
            DraftTable table = tables.get(name);
            all.put(
                    stored,
                    table == null
                            ? view(stored, views.getOrDefault(name, List.of()))
                            : table.definition(stored, origin));
            path.add(stored.schema());
        }
        Map<String, String> settings = new HashMap<>(more);
        settings.putAll(origin.server().settings());
        settings.putAll(names.settings());
        return new DatabaseSchema(
                all,
                Map.of(),
                Map.of(),
                TextRules.collation(connectionsCollation),
                functions,
                Set.of(),
                List.copyOf(path),
                zone,
                origin.major(),
                settings);
    }

    private void create(Cursor statement) {
        while (!statement.isDone() && !OBJECTS.contains(statement.peek().keyword())) {
            statement.skip();
        }
        String object = statement.peek().keyword();
        statement.skip();
        boolean unlessThere = statement.takes("if not exists");
        switch (object) {
            case "table" -> {
                QualifiedName name = name(statement);
                if (!unlessThere || !tables.containsKey(name)) {
                    tables.put(
                            name,
                            new DraftTable(
                                    statement, collations.getOrDefault(name.schema(), origin.utf8mb4Collation())));
                }
            }
            case "view" -> views.put(name(statement), columnsOfView(statement));
            case "database", "schema" -> createDatabase(statement);
            case "function" -> addFunction(name(statement).name());
            default -> {}
        }
    }

    private void createDatabase(Cursor statement) {
        String name = statement.name();
        Encoding encoding = new Encoding();
        while (!statement.isDone()) {
            if (!encoding.read(statement)) {
                statement.skip();
            }
        }
        collations.put(name, encoding.collation(origin.utf8mb4Collation(), origin.utf8mb4Collation()));
    }

    /** Those that it lists, or else those that its query names with AS, as a dump names all. */
    private static List<String> columnsOfView(Cursor statement) {
        List<String> columns =
                new ArrayList<>(statement.list().stream().map(Cursor::name).toList());
        boolean listed = !columns.isEmpty();
        while (!statement.isDone() && !statement.takes("select")) {
            statement.skip();
        }
        while (!listed && !statement.isDone() && !statement.takes("from")) {
            if (statement.takes("as")) {
                columns.add(statement.name());
            } else {
                statement.skip();
            }
        }
        return columns;
    }

    private static TableDefinition view(QualifiedName name, List<String> columns) {
        SqlType unknown = SqlType.of(TypeKind.OTHER, "unknown");
        List<ColumnDefinition> definitions = columns.stream()
                .map(column -> new ColumnDefinition(Names.lower(column), unknown, true, false, null, column))
                .toList();
        return new TableDefinition(name, definitions, List.of(), null, null, ReplicaIdentity.FULL, name + IS_VIEW);
    }

    private void drop(QualifiedName name) {
        tables.remove(name);
        views.remove(name);
    }

    private QualifiedName name(Cursor cursor) {
        String first = cursor.name();
        return cursor.takes(".") ? new QualifiedName(first, cursor.name()) : new QualifiedName(database, first);
    }
}

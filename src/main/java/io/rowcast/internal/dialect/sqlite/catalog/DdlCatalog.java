package io.rowcast.internal.dialect.sqlite.catalog;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.ReplicaIdentity;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.dialect.sqlite.typing.SqliteTokens;
import io.rowcast.internal.dialect.sqlite.value.StorageOrdering;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads what {@code .schema} and {@code .dump} write, and migration scripts. The time zone is UTC. */
public final class DdlCatalog {

    static final String MAIN = "main";

    /** The version that text is taken to be for. */
    private static final int NEWEST = 53;

    private static final String VIEW = " is a view";

    private final Map<String, DraftTable> tables = new LinkedHashMap<>();

    /** Why each relation that is no plain table cannot be followed. */
    private final Map<String, String> others = new LinkedHashMap<>();

    private String ddl = "";
    private List<Token> tokens = List.of();
    private int next;

    public static DatabaseSchema read(String ddl) {
        DdlCatalog catalog = new DdlCatalog();
        catalog.run(ddl);
        return schema(catalog.definitions(), Set.of(), ZoneOffset.UTC, NEWEST);
    }

    public static boolean isView(TableDefinition table) {
        return Objects.equals(table.inexactReason(), table.name().name() + VIEW);
    }

    static DatabaseSchema schema(List<TableDefinition> definitions, Set<String> functions, ZoneId zone, int version) {
        Map<QualifiedName, TableDefinition> byName = new LinkedHashMap<>();
        definitions.forEach(table -> byName.put(table.name(), table));
        return new DatabaseSchema(
                byName,
                Map.of(),
                Map.of(),
                StorageOrdering.collation("binary"),
                functions,
                Set.of(),
                List.of(MAIN),
                zone,
                version);
    }

    /** A string will do for a name. */
    static String name(String ddl, Token token) {
        return Ascii.lower(label(ddl, token));
    }

    /** A name in the case in which it is written. */
    static String label(String ddl, Token token) {
        if (!token.isName() && token.kind() != Token.Kind.STRING) {
            throw malformed("a name is missing", ddl, token);
        }
        return token.kind() == Token.Kind.QUOTED_NAME ? PlainLexer.unquoted(token.text()) : token.text();
    }

    static RowcastException malformed(String problem, String ddl, Token place) {
        int offset = place.offset() < 0 ? ddl.length() : place.offset();
        return Token.ddlError(problem, ddl, offset);
    }

    /** A trigger's body falls apart at its semicolons, but none of the pieces defines anything. */
    void run(String script) {
        ddl = script;
        for (List<Token> statement : PlainLexer.statements(SqliteTokens.GRAMMAR, script)) {
            tokens = statement;
            next = 0;
            if (takes("create")) {
                create();
            } else if (takes("alter table")) {
                alter();
            } else if (takes("drop table") || takes("drop view")) {
                takes("if exists");
                String name = relationName();
                tables.remove(name);
                others.remove(name);
            }
        }
    }

    List<TableDefinition> definitions() {
        List<TableDefinition> all = new ArrayList<>();
        tables.forEach((name, table) -> all.add(table.definition(new QualifiedName(MAIN, name))));
        others.forEach((name, reason) -> all.add(new TableDefinition(
                new QualifiedName(MAIN, name), List.of(), List.of(), null, null, ReplicaIdentity.FULL, name + reason)));
        all.removeIf(table ->
                table.name().name().startsWith("sqlite_") || table.name().name().contains("\0"));
        return all;
    }

    private void create() {
        boolean virtual = takes("virtual");
        boolean view = takes("view");
        if (!view && !takes("table")) {
            return;
        }
        boolean optional = takes("if not exists");
        Token place = peek();
        String name = relationName();
        if (tables.containsKey(name) || others.containsKey(name)) {
            if (!optional) {
                throw malformed("table " + name + " exists already", ddl, place);
            }
        } else if (view || virtual) {
            others.put(name, view ? VIEW : " is a virtual table, whose changes no trigger sees");
        } else if (peek().is("(")) {
            tables.put(name, new DraftTable(ddl, rest()));
        } else if (peek().is("as")) {
            others.put(name, " is made by a query, so the text does not tell its columns. Use the output of .schema");
        } else {
            throw malformed("the columns of " + name + " are missing", ddl, place);
        }
    }

    private void alter() {
        Token place = peek();
        String name = relationName();
        DraftTable table = tables.get(name);
        if (table == null && !others.containsKey(name)) {
            throw malformed("there is no table " + name, ddl, place);
        }
        if (takes("rename to")) {
            String newName = name(ddl, peek());
            if (table == null) {
                others.put(newName, others.remove(name));
            } else {
                tables.put(newName, tables.remove(name));
            }
        } else if (table != null) {
            alterColumn(table, place);
        }
    }

    private void alterColumn(DraftTable table, Token place) {
        String action = peek().keyword();
        next++;
        if (peek().is("constraint") || peek().is("check")) {
            return;
        }
        takes("column");
        switch (action) {
            case "add" -> table.add(rest(), Tokens.at(tokens, tokens.size()));
            case "drop" -> table.drop(peek());
            case "rename" -> table.rename(peek(), Tokens.at(tokens, next + 2));
            case "alter" -> table.setNotNull(peek(), Tokens.at(tokens, next + 1).is("set"));
            default -> throw malformed("ALTER TABLE needs ADD, DROP or RENAME", ddl, place);
        }
    }

    /** One in another database gets a name that no other can have, and is left out in the end. */
    private String relationName() {
        String first = name(ddl, peek());
        next++;
        if (!takes(".")) {
            return first;
        }
        String name = name(ddl, peek());
        next++;
        return first.equals(MAIN) ? name : first + "\0" + name;
    }

    private boolean takes(String phrase) {
        int length = Tokens.phraseAt(tokens, next, phrase);
        next += length;
        return length > 0;
    }

    private Token peek() {
        return Tokens.at(tokens, next);
    }

    private List<Token> rest() {
        return tokens.subList(Math.min(next, tokens.size()), tokens.size());
    }
}

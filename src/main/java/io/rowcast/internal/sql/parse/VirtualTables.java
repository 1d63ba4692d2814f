package io.rowcast.internal.sql.parse;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.common.TableNames;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns {@code SELECT ... INTO name} statements and shared views into the WITH clause of the query that uses them. */
public final class VirtualTables {

    private static final int MAX_PER_QUERY = 128;
    private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except");

    private final Dialect dialect;
    private final DatabaseSchema schema;
    private final SyntaxRules syntax;
    private final Map<String, VirtualTable> views;

    /** Each view is the text of a query, under its name as written in SQL. */
    public VirtualTables(Dialect dialect, DatabaseSchema schema, SyntaxRules syntax, Map<String, String> views) {
        this.dialect = dialect;
        this.schema = schema;
        this.syntax = syntax;
        this.views = SharedViews.read(views, dialect, schema, syntax);
    }

    /** The tokens of one statement, with the end mark. Placeholders keep their order and their tokens. */
    public List<Token> declareIn(String sql, List<Token> tokens) {
        if (into(tokens) < 0) {
            // What is no query at all is refused later, in its own words.
            return views.isEmpty()
                            || !StatementCheck.QUERIES.contains(
                                    tokens.get(start(tokens)).keyword())
                    ? tokens
                    : declare(sql, Map.of(), tokens);
        }
        List<List<Token>> statements = statements(tokens);
        Map<String, VirtualTable> named = new LinkedHashMap<>();
        Set<String> read = new HashSet<>();
        for (List<Token> statement : statements.subList(0, statements.size() - 1)) {
            VirtualTable table = define(sql, statement);
            read.addAll(table.reads());
            requireFree(table.name(), named.keySet(), read);
            named.put(table.name(), table);
        }
        List<Token> last = statements.get(statements.size() - 1);
        int into = into(last);
        if (into >= 0) {
            withoutInto(sql, last, into);
            throw ErrorCode.INVALID_SQL.exception("a subscription only reads, but the query writes: its last statement"
                    + " has INTO. That names a virtual table, so add a SELECT that reads it");
        }
        return declare(sql, named, StatementCheck.check(sql, last));
    }

    /** The position of the first INTO, or -1. */
    private static int into(List<Token> tokens) {
        for (int i = 1; i < tokens.size(); i++) {
            if (tokens.get(i).is("into") && !Tokens.keyword(tokens, i).isEmpty()) {
                return i;
            }
        }
        return -1;
    }

    /** Each with an end mark. Empty ones are left out. */
    private static List<List<Token>> statements(List<Token> tokens) {
        List<List<Token>> statements = new ArrayList<>();
        List<Token> statement = new ArrayList<>();
        for (Token token : tokens) {
            if (!token.is(";") && token.kind() != Token.Kind.END) {
                statement.add(token);
            } else if (!statement.isEmpty()) {
                statement.add(new Token(Token.Kind.END, "", token.offset()));
                statements.add(statement);
                statement = new ArrayList<>();
            }
            if (statements.size() > MAX_PER_QUERY + 1) {
                throw tooMany();
            }
        }
        return statements;
    }

    private VirtualTable define(String sql, List<Token> statement) {
        int into = into(statement);
        if (into < 0) {
            throw Token.syntaxError(
                    "only SELECT ... INTO name may come before the query, but a second statement follows",
                    sql,
                    statement.get(statement.size() - 1).offset());
        }
        List<Token> query = withoutInto(sql, statement, into);
        Token name = statement.get(into + 1);
        Token next = statement.get(Math.min(into + 2, statement.size() - 1));
        if (!name.isName() || !(next.is("from") || next.kind() == Token.Kind.END)) {
            throw Token.syntaxError("INTO takes one name, without a schema, before FROM", sql, name.offset());
        }
        if (depthAt(statement, into) != 0) {
            throw Token.syntaxError("INTO belongs to the outermost SELECT, but is in parentheses", sql, name.offset());
        }
        return new VirtualTable(
                dialect.storedName(name.text()), query, new FromItems(query, dialect, syntax).tables(), 0);
    }

    /** Refuses a statement that is more than a query even so, such as an INSERT. */
    private static List<Token> withoutInto(String sql, List<Token> statement, int into) {
        List<Token> query = new ArrayList<>(statement);
        query.subList(into, into + (statement.get(into + 1).isName() ? 2 : 1)).clear();
        return StatementCheck.check(sql, query).subList(0, query.size() - 1);
    }

    private void requireFree(String name, Set<String> named, Set<String> read) {
        if (named.contains(name)) {
            throw clash(name, "an earlier INTO");
        }
        if (views.containsKey(name)) {
            throw clash(name, "a shared view");
        }
        if (schema.table(null, name).isPresent()) {
            throw clash(name, "a table");
        }
        if (read.contains(name)) {
            throw ErrorCode.INVALID_SQL.exception(
                    "the virtual table " + Token.excerpt(name) + " is read before its INTO"
                            + " statement has ended. A statement may read only earlier ones, so that there is no cycle");
        }
    }

    private List<Token> declare(String sql, Map<String, VirtualTable> named, List<Token> query) {
        FromItems items = new FromItems(query, dialect, syntax);
        int with = ownWith(query);
        boolean recursive = with >= 0 && TableNames.isRecursive(query, with);
        List<VirtualTable> used = used(named, items.tables());
        requireUnhidden(used, named.keySet(), Set.copyOf(items.definedAt(with)), recursive);
        if (used.isEmpty()) {
            return query;
        }
        if (used.size() > MAX_PER_QUERY) {
            throw tooMany();
        }
        if (sql.length() + used.stream().mapToLong(VirtualTable::length).sum() > SharedViews.MAX_LENGTH) {
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    "the query and the views that it uses are longer than 1 MiB, which is the limit");
        }
        int rest = with < 0 ? 0 : with + (recursive ? 2 : 1);
        List<Token> declared = new ArrayList<>(query.subList(0, rest));
        if (with < 0) {
            declared.add(new Token(Token.Kind.WORD, "with", query.get(0).offset()));
        }
        used.forEach(table -> addDefinition(table, declared));
        if (with < 0) {
            declared.remove(declared.size() - 1);
        }
        declared.addAll(query.subList(rest, query.size()));
        return declared;
    }

    /** Each after those that it reads. One with a placeholder stays, so that the others keep their numbers. */
    private List<VirtualTable> used(Map<String, VirtualTable> named, Set<String> read) {
        List<VirtualTable> used = new ArrayList<>();
        if (named.isEmpty() && read.stream().noneMatch(views::containsKey)) {
            return used;
        }
        List<VirtualTable> all = new ArrayList<>(views.values());
        all.addAll(named.values());
        Set<String> wanted = new HashSet<>(read);
        for (int i = all.size() - 1; i >= 0; i--) {
            VirtualTable table = all.get(i);
            if (wanted.contains(table.name()) || (i >= views.size() && table.hasPlaceholder())) {
                used.add(table);
                wanted.addAll(table.reads());
            }
        }
        Collections.reverse(used);
        return used;
    }

    /** In one WITH clause no name may come twice, and with RECURSIVE each hides a table from all the other queries. */
    private void requireUnhidden(List<VirtualTable> used, Set<String> named, Set<String> own, boolean recursive) {
        for (String name : own) {
            if (named.contains(name)
                    || used.stream().anyMatch(table -> table.name().equals(name))) {
                throw clash(name, "a WITH query");
            }
        }
        for (VirtualTable table : recursive ? used : List.<VirtualTable>of()) {
            for (String name : table.reads()) {
                if (own.contains(name) || (views.containsKey(table.name()) && named.contains(name))) {
                    throw ErrorCode.INVALID_SQL.exception("WITH RECURSIVE makes the query's own " + Token.excerpt(name)
                            + " hide the one that " + Token.excerpt(table.name()) + " reads. Give it another name");
                }
            }
        }
    }

    /** A comma follows it. */
    private void addDefinition(VirtualTable table, List<Token> tokens) {
        int first = table.query().get(0).offset();
        int last = table.query().get(table.query().size() - 1).offset();
        tokens.add(new Token(Token.Kind.QUOTED_NAME, dialect.quote(table.name()), first));
        tokens.add(new Token(Token.Kind.WORD, "as", first));
        tokens.add(new Token(Token.Kind.PUNCTUATION, "(", last));
        tokens.addAll(table.query());
        tokens.add(new Token(Token.Kind.PUNCTUATION, ")", first));
        tokens.add(new Token(Token.Kind.PUNCTUATION, ",", last));
    }

    /** The position of the WITH that belongs to the whole query, even in parentheses; else -1. */
    private static int ownWith(List<Token> query) {
        int with = start(query);
        if (!query.get(with).is("with")) {
            return -1;
        }
        int depth = with;
        for (Token token : query.subList(with, query.size())) {
            depth += nesting(token);
            if (depth < with && SET_OPERATORS.contains(token.keyword())) {
                return -1;
            }
        }
        return with;
    }

    private static int start(List<Token> query) {
        int start = 0;
        while (query.get(start).is("(")) {
            start++;
        }
        return start;
    }

    private static int depthAt(List<Token> tokens, int position) {
        return tokens.stream().limit(position).mapToInt(VirtualTables::nesting).sum();
    }

    private static int nesting(Token token) {
        return token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }

    private static RowcastException clash(String name, String other) {
        return ErrorCode.INVALID_SQL.exception(
                "the virtual table " + Token.excerpt(name) + " has the same name as " + other + ". Rename one of them");
    }

    private static RowcastException tooMany() {
        return ErrorCode.LIMIT_EXCEEDED.exception(
                "the query has more than " + MAX_PER_QUERY + " INTO statements and views, which is the limit");
    }
}

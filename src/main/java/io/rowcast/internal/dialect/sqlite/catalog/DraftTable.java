package io.rowcast.internal.dialect.sqlite.catalog;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.ReplicaIdentity;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.dialect.sqlite.typing.SqliteTokens;
import io.rowcast.internal.dialect.sqlite.value.Affinity;
import io.rowcast.internal.dialect.sqlite.value.StorageOrdering;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table while its definition is read. */
final class DraftTable {

    private static final Set<String> OF_TABLE = Set.of("constraint", "primary", "unique", "check", "foreign");
    private static final Set<String> OF_COLUMN = Set.of(
            "constraint",
            "primary",
            "not",
            "null",
            "unique",
            "check",
            "default",
            "collate",
            "references",
            "generated",
            "as");

    private final String ddl;
    private final List<DraftColumn> columns = new ArrayList<>();
    private final List<DraftColumn> key = new ArrayList<>();
    private boolean strict;
    private boolean withoutRowid;

    /** {@code INTEGER PRIMARY KEY DESC} is the one spelling that does not make the column the rowid. */
    private boolean descending;

    /** Whether the key's index takes fewer values for equal than a comparison does. */
    private boolean recollated;

    /** @param body from the parenthesis after the name to the statement's end */
    DraftTable(String ddl, List<Token> body) {
        this.ddl = ddl;
        int end = closed(body, 0);
        for (List<Token> element : split(body.subList(1, end - 1))) {
            if (OF_TABLE.contains(Tokens.at(element, 0).keyword())) {
                constraints(element);
            } else {
                add(element, body.get(0));
            }
        }
        for (Token option : body.subList(end, body.size())) {
            strict |= option.is("strict");
            withoutRowid |= option.is("rowid");
            if (!Set.of("strict", "without", "rowid", ",").contains(option.keyword())) {
                throw DdlCatalog.malformed("unexpected " + Token.excerpt(option.text()), ddl, option);
            }
        }
        if (columns.isEmpty()) {
            throw DdlCatalog.malformed("a table needs a column", ddl, body.get(0));
        }
    }

    /** @param place for the error, if there are no tokens */
    void add(List<Token> tokens, Token place) {
        DraftColumn column = new DraftColumn(DdlCatalog.label(ddl, tokens.isEmpty() ? place : tokens.get(0)));
        if (columns.stream().anyMatch(other -> other.name.equals(column.name))) {
            throw DdlCatalog.malformed("the table has the column " + column.name + " twice", ddl, tokens.get(0));
        }
        int i = 1;
        while (i < tokens.size() && !OF_COLUMN.contains(tokens.get(i).keyword())) {
            Token word = tokens.get(i++);
            column.type = (column.type + " " + SqliteTokens.storedName(word.text())).strip();
        }
        for (; i < tokens.size(); i = after(tokens, i)) {
            Token next = Tokens.at(tokens, i + 1);
            switch (tokens.get(i).keyword()) {
                case "not" -> column.notNull |= next.is("null");
                case "collate" -> column.collation = DdlCatalog.name(ddl, next);
                case "primary" -> {
                    key.add(column);
                    descending = Tokens.at(tokens, i + 2).is("desc");
                }
                case "as" ->
                    column.expression = ddl.substring(
                            next.offset() + 1,
                            tokens.get(closed(tokens, i + 1) - 1).offset());
                default -> {}
            }
        }
        column.generated = column.expression != null;
        columns.add(column);
    }

    void drop(Token name) {
        columns.remove(column(name));
    }

    /** Expressions may have the old name, so the source must send their values from now on. */
    void rename(Token name, Token newName) {
        column(name).call(DdlCatalog.label(ddl, newName));
        columns.forEach(column -> column.expression = null);
    }

    void setNotNull(Token name, boolean notNull) {
        column(name).notNull = notNull;
    }

    TableDefinition definition(QualifiedName name) {
        boolean rowid = key.size() == 1 && key.get(0).type.equals("integer") && !withoutRowid && !descending;
        List<ColumnDefinition> definitions = new ArrayList<>();
        for (DraftColumn column : columns) {
            boolean inKey = key.contains(column);
            Affinity affinity = strict && column.type.equals("any") ? Affinity.BLOB : Affinity.declared(column.type);
            definitions.add(new ColumnDefinition(
                    column.name,
                    affinity.type().withCollation(inKey && rowid ? null : StorageOrdering.collation(column.collation)),
                    !column.notNull && !(inKey && (rowid || strict || withoutRowid)),
                    column.generated,
                    column.expression,
                    column.label));
        }
        List<Integer> positions = recollated
                ? List.of()
                : key.stream().distinct().map(columns::indexOf).toList();
        return new TableDefinition(name, definitions, positions, null, null, ReplicaIdentity.FULL, null);
    }

    /** The commas between a table's constraints may be left out. */
    private void constraints(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i = after(tokens, i)) {
            if (!tokens.get(i).is("primary")) {
                continue;
            }
            int end = closed(tokens, i + 2);
            for (List<Token> written : split(tokens.subList(i + 3, end - 1))) {
                List<Token> part = written.stream()
                        .filter(token -> !token.is("(") && !token.is(")"))
                        .toList();
                DraftColumn column = column(part.isEmpty() ? tokens.get(end - 1) : part.get(0));
                key.add(column);
                recollated |= Tokens.at(part, 1).is("collate")
                        && !column.collation.equals("binary")
                        && !column.collation.equals(DdlCatalog.name(ddl, Tokens.at(part, 2)));
            }
        }
    }

    private DraftColumn column(Token written) {
        String name = DdlCatalog.name(ddl, written);
        return columns.stream()
                .filter(column -> column.name.equals(name))
                .findFirst()
                .orElseThrow(() -> DdlCatalog.malformed("the table has no column " + name, ddl, written));
    }

    private List<List<Token>> split(List<Token> tokens) {
        List<List<Token>> parts = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < tokens.size(); i = after(tokens, i)) {
            if (tokens.get(i).is(",")) {
                parts.add(tokens.subList(start, i));
                start = i + 1;
            }
        }
        parts.add(tokens.subList(start, tokens.size()));
        return parts;
    }

    private int after(List<Token> tokens, int index) {
        return tokens.get(index).is("(") ? closed(tokens, index) : index + 1;
    }

    /** The position after the parenthesis that closes this one. Only those count, since a column may be called end. */
    private int closed(List<Token> tokens, int opening) {
        Token first = tokens.get(Math.min(opening, tokens.size() - 1));
        int depth = 0;
        for (int i = opening; first.is("(") && i < tokens.size(); i++) {
            depth += tokens.get(i).is("(") ? 1 : tokens.get(i).is(")") ? -1 : 0;
            if (depth == 0) {
                return i + 1;
            }
        }
        throw DdlCatalog.malformed(first.is("(") ? "unclosed '('" : "missing '('", ddl, first);
    }

    private static final class DraftColumn {
        String name = "";
        String label = "";
        String type = "";
        String collation = "binary";
        boolean notNull;
        boolean generated;

        @Nullable
        String expression;

        DraftColumn(String label) {
            call(label);
        }

        void call(String written) {
            label = written;
            name = Ascii.lower(written);
        }
    }
}

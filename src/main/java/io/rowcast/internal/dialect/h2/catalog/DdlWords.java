package io.rowcast.internal.dialect.h2.catalog;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.h2.value.H2Settings;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes through one statement of a script, or a part of it. */
final class DdlWords {

    private final String ddl;
    private final List<Token> tokens;
    private int next;

    DdlWords(String ddl, List<Token> tokens) {
        this.ddl = ddl;
        this.tokens = tokens;
    }

    /** Whether these words, with spaces between them, come next. */
    boolean sees(String phrase) {
        return Tokens.phraseAt(tokens, next, phrase) > 0;
    }

    /** Passes over the first of these phrases that comes next, and tells whether one did. */
    boolean takes(String... phrases) {
        for (String phrase : phrases) {
            int length = Tokens.phraseAt(tokens, next, phrase);
            if (length > 0) {
                next += length;
                return true;
            }
        }
        return false;
    }

    /** Passes over all up to and with a phrase outside parentheses, if there is one. */
    boolean skipsTo(String phrase) {
        int start = next;
        while (next < tokens.size()) {
            if (takes(phrase)) {
                return true;
            }
            next = Tokens.after(tokens, next);
        }
        next = start;
        return false;
    }

    /** Whether a phrase follows anywhere outside parentheses. */
    boolean has(String phrase) {
        return rest().skipsTo(phrase);
    }

    /** The same place, from which to look ahead. */
    DdlWords rest() {
        DdlWords ahead = new DdlWords(ddl, tokens);
        ahead.next = next;
        return ahead;
    }

    String name() {
        if (!Tokens.at(tokens, next).isName()) {
            throw refusal("a name is missing");
        }
        return H2Settings.DEFAULT.storedName(tokens.get(next++).text());
    }

    /** A setting's value. */
    String value() {
        return Tokens.at(tokens, next).isName()
                ? name()
                : Tokens.at(tokens, next++).text();
    }

    QualifiedName qualified(String currentSchema) {
        QualifiedName name = new QualifiedName(currentSchema, name());
        while (takes(".")) {
            name = new QualifiedName(name.name(), name());
        }
        return name;
    }

    /** The built-in type that comes next, if one does. */
    @Nullable
    SqlType builtInType(H2Settings settings) {
        if (next >= tokens.size()) {
            throw refusal("a type is missing");
        }
        int end = H2Types.end(tokens, next);
        SqlType type = H2Types.read(tokens.subList(next, end), settings);
        next = type == null ? next : end;
        return type;
    }

    /** The items of the list in parentheses that comes next. */
    List<DdlWords> list() {
        int end = Tokens.after(tokens, next);
        if (!sees("(") || !tokens.get(end - 1).is(")")) {
            throw refusal("a list in parentheses is missing, or is not closed");
        }
        List<Token> inside = tokens.subList(next + 1, end - 1);
        next = end;
        return Tokens.splitAtCommas(inside).stream()
                .filter(item -> !item.isEmpty())
                .map(item -> new DdlWords(ddl, item))
                .toList();
    }

    RowcastException refusal(String problem) {
        int offset = tokens.get(Math.min(next, tokens.size() - 1)).offset();
        return Token.ddlError(problem, ddl, offset);
    }
}

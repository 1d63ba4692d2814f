package io.rowcast.internal.dialect.postgres.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits a script into statements of tokens, as psql does. JSqlParser cannot serve here: it fails on parts of every
 * dump, and a reader of DDL must pass over statements whose grammar it does not know.
 */
public final class DdlScanner {

    private static final Pattern WORD = Pattern.compile("[A-Za-z_[^\\p{ASCII}]][\\w$[^\\p{ASCII}]]*+");
    private static final Pattern NUMBER = Pattern.compile("\\d++");
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?!\\d)[\\w[^\\p{ASCII}]]*+\\$");
    private static final Pattern REST_OF_LINE = Pattern.compile("[^\\r\\n]*+");
    private static final Pattern STRING_CONTINUES = Pattern.compile("[ \\t]*+[\\r\\n]\\s*+(?=')");
    private static final Pattern END_OF_COPY = Pattern.compile("^\\\\\\.$", Pattern.MULTILINE);
    private static final Pattern PSQL_THAT_RUNS_SQL =
            Pattern.compile("\\\\(i|ir|include|include_relative|if|g|gexec|gset|gx|q|quit|;)(?!\\w)");

    private final String text;
    private int position;
    private int line = 1;

    public DdlScanner(String text) {
        this.text = text;
    }

    /** The next statement that is not empty, or null after the last. */
    public @Nullable DdlCursor nextStatement() {
        List<DdlToken> tokens = new ArrayList<>();
        int depth = 0;
        int blocks = 0;
        for (DdlToken token = nextToken(); token != null; token = nextToken()) {
            if (token.is(";") && depth == 0 && blocks == 0) {
                if (tokens.isEmpty()) {
                    continue;
                }
                break;
            }
            // A function's BEGIN ATOMIC body holds semicolons, and CASE shares its END.
            boolean opensBody = token.is("atomic")
                    && !tokens.isEmpty()
                    && tokens.get(tokens.size() - 1).is("begin");
            if (opensBody || (blocks > 0 && token.is("case"))) {
                blocks++;
            } else if (blocks > 0 && token.is("end")) {
                blocks--;
            }
            depth += token.nesting();
            if (depth < 0) {
                throw DdlCursor.error(token.line(), "'" + token.text() + "' closes nothing");
            }
            tokens.add(token);
        }
        if (tokens.isEmpty()) {
            return null;
        }
        DdlCursor statement = new DdlCursor(tokens, line);
        if (depth > 0 || blocks > 0) {
            throw statement.error("the statement has a parenthesis, bracket or BEGIN that is never closed");
        }
        if (statement.at("copy") && statement.has("from stdin")) {
            Matcher end = END_OF_COPY.matcher(text);
            advanceTo(end.find(position) ? end.end() : text.length());
        }
        return statement;
    }

    private @Nullable DdlToken nextToken() {
        int previousEnd = position;
        skipBlanks();
        if (position == text.length()) {
            return null;
        }
        int first = position;
        int start = line;
        Lexeme lexeme = lexeme(start);
        String written = (first > previousEnd ? " " : "") + text.substring(first, position);
        return new DdlToken(lexeme.kind(), lexeme.text(), start, written);
    }

    private record Lexeme(DdlToken.Kind kind, String text) {}

    private Lexeme lexeme(int start) {
        boolean unicode = acceptPrefix("u&", '\'') || acceptPrefix("u&", '"');
        boolean cStyle = acceptPrefix("e", '\'');
        char first = text.charAt(position);
        if (first == '\'' || first == '"') {
            StringBuilder body = new StringBuilder(quoted(first, cStyle));
            while (first == '\'' && take(STRING_CONTINUES) != null) {
                body.append(quoted(first, cStyle));
            }
            String value = cStyle
                    ? Escapes.decodeCStyle(body.toString())
                            .orElseThrow(() -> DdlCursor.error(start, "invalid escape in a string"))
                    : body.toString();
            value = unicode
                    ? Escapes.decodeUnicode(value, '\\')
                            .orElseThrow(() -> DdlCursor.error(start, "invalid Unicode escape"))
                    : value;
            return first == '\''
                    ? new Lexeme(DdlToken.Kind.STRING, value)
                    : new Lexeme(DdlToken.Kind.QUOTED_NAME, PostgresNames.stored(PostgresNames.quoted(value)));
        }
        String tag = take(DOLLAR_TAG);
        if (tag != null) {
            int end = text.indexOf(tag, position);
            if (end < 0) {
                throw DdlCursor.error(start, tag + " is never closed");
            }
            String body = text.substring(position, end);
            advanceTo(end + tag.length());
            return new Lexeme(DdlToken.Kind.STRING, body);
        }
        String word = take(WORD);
        if (word != null) {
            return new Lexeme(DdlToken.Kind.WORD, PostgresNames.stored(word));
        }
        String number = take(NUMBER);
        if (number != null) {
            return new Lexeme(DdlToken.Kind.NUMBER, number);
        }
        position++;
        return new Lexeme(DdlToken.Kind.SYMBOL, String.valueOf(first));
    }

    private boolean acceptPrefix(String prefix, char quote) {
        boolean found = text.regionMatches(true, position, prefix + quote, 0, prefix.length() + 1);
        if (found) {
            position += prefix.length();
        }
        return found;
    }

    /** The text up to the closing quote, with doubled quotes made single. */
    private String quoted(char quote, boolean backslashEscapes) {
        StringBuilder body = new StringBuilder();
        int at = position + 1;
        while (at < text.length()) {
            char current = text.charAt(at++);
            boolean more = at < text.length();
            if (backslashEscapes && current == '\\' && more) {
                body.append(current).append(text.charAt(at++));
            } else if (current != quote) {
                body.append(current);
            } else if (more && text.charAt(at) == quote) {
                body.append(text.charAt(at++));
            } else {
                advanceTo(at);
                return body.toString();
            }
        }
        throw DdlCursor.error(line, quote + " is never closed");
    }

    private void skipBlanks() {
        while (position < text.length()) {
            char current = text.charAt(position);
            if (current <= ' ' || current == '\uFEFF') {
                advanceTo(position + 1);
            } else if (current == '\\' || text.startsWith("--", position)) {
                String command = take(PSQL_THAT_RUNS_SQL);
                if (command != null) {
                    throw new DdlCursor(List.of(), line).cannotFollow("psql's " + command);
                }
                take(REST_OF_LINE);
            } else if (text.startsWith("/*", position)) {
                skipNestedComment();
            } else {
                return;
            }
        }
    }

    private void skipNestedComment() {
        int depth = 0;
        int at = position;
        do {
            if (at >= text.length()) {
                throw DdlCursor.error(line, "/* is never closed");
            }
            boolean opens = text.startsWith("/*", at);
            if (opens || text.startsWith("*/", at)) {
                depth += opens ? 1 : -1;
                at++;
            }
            at++;
        } while (depth > 0);
        advanceTo(at);
    }

    private @Nullable String take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, text.length()).useTransparentBounds(true);
        if (!matcher.lookingAt()) {
            return null;
        }
        advanceTo(matcher.end());
        return matcher.group();
    }

    private void advanceTo(int end) {
        for (; position < end; position++) {
            if (text.charAt(position) == '\n') {
                line++;
            }
        }
    }
}

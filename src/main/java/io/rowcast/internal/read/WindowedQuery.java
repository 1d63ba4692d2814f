package io.rowcast.internal.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.sql.parse.FromItems;
import io.rowcast.internal.sql.parse.WindowCall;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query that may have TUMBLE or HOP, in two forms. For finding its key, triggers and calls, each is {@code MARK (input,
 * alias.column) alias}, which names only what the user did. For the database, each is a subquery.
 */
public final class WindowedQuery {

    /** No text gives such a token. */
    private static final String MARK = "windows of";

    /** These reserved words may follow a FROM item, and so are not its alias. */
    private static final Set<String> AFTER_ITEM = Set.of("""
            where group having window order limit offset fetch for union intersect except \
            join inner left right full cross natural on using with tablesample into""".split(" ", -1));

    private final Dialect dialect;
    private final SyntaxRules syntax;
    private final List<Token> marked = new ArrayList<>();
    private final Map<Token, WindowCall> calls = new HashMap<>();

    /** @throws RowcastException that names a bad argument */
    public WindowedQuery(List<Token> query, Dialect dialect, SyntaxRules syntax) {
        this.dialect = dialect;
        this.syntax = syntax;
        mark(query, 0, query.size(), new FromItems(query, dialect, syntax).windows());
    }

    static boolean isMark(Token token) {
        return token.kind() == Token.Kind.PUNCTUATION && token.text().equals(MARK);
    }

    /** What is in the place of the table, of the marked call that starts there. */
    static List<Token> input(List<Token> tokens, int mark) {
        return tokens.subList(
                mark + 2, Tokens.find(tokens, mark + 2, i -> tokens.get(i).is(",")));
    }

    /** The name of that call's time column. */
    static Token column(List<Token> tokens, int mark) {
        return tokens.get(mark + 5 + input(tokens, mark).size());
    }

    List<Token> marked() {
        return marked;
    }

    WindowCall call(Token mark) {
        return Objects.requireNonNull(calls.get(mark));
    }

    /** The query as the database runs it. */
    public List<Token> plainSql() {
        return plainSql(marked);
    }

    /** As {@link #plainSql()}, for tokens that were made from the {@link #marked} ones. */
    List<Token> plainSql(List<Token> tokens) {
        if (calls.isEmpty()) {
            return tokens;
        }
        List<Token> plain = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (!isMark(tokens.get(i))) {
                plain.add(tokens.get(i));
                continue;
            }
            List<Token> input = input(tokens, i);
            int afterInput = i + 2 + input.size();
            String alias = tokens.get(afterInput + 1).text();
            String time = alias + "." + column(tokens, i).text();
            List<String> around = around(alias, time, call(tokens.get(i)).windows());
            plain.addAll(own(around.get(0)));
            plain.addAll(plainSql(input));
            plain.addAll(own(around.get(1)));
            i = afterInput + 4;
        }
        return plain;
    }

    /** The SQL before and after a call's input. */
    private List<String> around(String alias, String time, Windows windows) {
        ReadRules rules = dialect.reads();
        if (rules.hasLateral()) {
            return List.of(
                    "(select * from",
                    "as " + alias + " cross join " + rules.windows(time, null, windows) + " as rowcast_window)");
        }
        ReadRules.InlineWindows inline = rules.inlineWindows(time, null, windows);
        return List.of(
                "(select %s.*, %s as %s, %s as %s from"
                        .formatted(alias, inline.start(), WindowPlan.START, inline.end(), WindowPlan.END),
                "as %s %s where %s)".formatted(alias, inline.from(), inline.condition()));
    }

    private void mark(List<Token> query, int start, int end, Map<Integer, WindowCall> found) {
        for (int i = start; i < end; i++) {
            WindowCall call = found.isEmpty() ? null : found.get(i);
            if (call == null) {
                marked.add(query.get(i));
                continue;
            }
            int offset = query.get(i).offset();
            Token mark = new Token(Token.Kind.PUNCTUATION, MARK, offset);
            calls.put(mark, call);
            marked.addAll(List.of(mark, query.get(i + 1)));
            if (call.name() == null) {
                mark(query, i + 2, i + 2 + call.input().size(), found);
            } else {
                marked.addAll(call.input());
            }
            String written = alias(query, call.end(), dialect);
            String alias = Objects.requireNonNullElse(
                    written, Objects.requireNonNullElse(call.name(), "windows " + calls.size()));
            Token closing = query.get(call.end() - 1);
            marked.addAll(List.of(
                    new Token(Token.Kind.PUNCTUATION, ",", offset),
                    quoted(alias, offset),
                    new Token(Token.Kind.PUNCTUATION, ".", offset),
                    quoted(call.column(), offset + 1),
                    closing));
            if (written == null) {
                marked.add(quoted(alias, closing.offset()));
            }
            i = call.end() - 1;
        }
    }

    /** The stored name of the alias that follows a FROM item, if one does. */
    static @Nullable String alias(List<Token> query, int afterItem, Dialect dialect) {
        boolean as = Tokens.at(query, afterItem).is("as");
        Token name = Tokens.at(query, as ? afterItem + 1 : afterItem);
        return name.isName() && (as || !AFTER_ITEM.contains(name.keyword())) ? dialect.storedName(name.text()) : null;
    }

    private Token quoted(String name, int offset) {
        return new Token(Token.Kind.QUOTED_NAME, dialect.quote(name), offset);
    }

    /** Real tokens, so that a check of the query sees all that is sent. */
    private List<Token> own(String sql) {
        return Tokens.own(syntax.tokensWithoutPlaceholders(sql));
    }
}

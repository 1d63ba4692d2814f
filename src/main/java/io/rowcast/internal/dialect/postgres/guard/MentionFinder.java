package io.rowcast.internal.dialect.postgres.guard;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import io.rowcast.internal.dialect.postgres.guard.Level.Place;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Finds the names in a query, in one pass and without recursion, and refuses what is not a plain read. It need only be
 * right for a text that the server's grammar accepts: any other is refused there before a name is looked up.
 */
final class MentionFinder {

    private final List<Token> tokens;

    /** Each token's keyword; empty after a dot or AS, where any word is a mere label. */
    private final String[] keywords;

    private final Mentions found = new Mentions();
    private final Deque<Level> outer = new ArrayDeque<>();

    /** How many WITH queries of each name are in scope. */
    private final Map<String, Integer> inScope = new HashMap<>();

    private Level level = new Level(0, Place.EXPRESSION);
    private int at;

    private MentionFinder(List<Token> tokens) {
        this.tokens = tokens;
        this.keywords = new String[tokens.size()];
        for (int i = 0; i < keywords.length; i++) {
            boolean label = tokens.get(i).isName() && (is(i - 1, ".") || is(i - 1, "as"));
            keywords[i] = label ? "" : tokens.get(i).keyword();
        }
    }

    static Mentions in(List<Token> tokens) {
        MentionFinder finder = new MentionFinder(tokens);
        finder.requireQuery();
        for (; finder.at < tokens.size(); finder.at++) {
            finder.step();
        }
        return finder.found;
    }

    private void requireQuery() {
        int first = 0;
        while (is(first, "(")) {
            first++;
        }
        if (token(first).isName() && !Grammar.QUERY_STARTS.contains(keyword(first))) {
            throw refusal("starts with " + Token.excerpt(token(first).text()) + ", but only a SELECT is allowed");
        }
    }

    private void step() {
        Token token = token(at);
        if (token.isName()) {
            refuseForbiddenWord();
            Grammar.operatorsBehind(keyword(at)).forEach(symbol -> found.operators.add(Name.bare(symbol)));
            if (!clauseKeyword()) {
                name();
            }
        } else if (token.kind() == Token.Kind.OPERATOR) {
            boolean star = token.is("*") && (is(at + 1, ")") || is(at + 1, ",") || is(at + 1, "from"));
            if (!star) {
                found.operators.add(Name.bare(token.text()));
            }
        } else if (token.kind() == Token.Kind.PUNCTUATION) {
            punctuation(token.text());
        } else if (token.kind() == Token.Kind.PLACEHOLDER) {
            bind();
        }
    }

    /** It may be sent in a cast, and that is valid in FROM, where a bind is not. */
    private void bind() {
        if (level.place == Place.BEFORE_ITEM || level.place == Place.FUNCTIONS) {
            throw refusal("has a bind where a table belongs");
        }
    }

    private void refuseForbiddenWord() {
        String word = keyword(at);
        boolean startsStatement = level.place == Place.WITH || (at == level.start && isWithBody(at - 1));
        if (word.equals("into") || (startsStatement && Grammar.WRITES.contains(word) && !definesWithQuery())) {
            throw refusal("writes, with " + word.toUpperCase(Locale.ROOT));
        }
        if (word.equals("for") && isLock()) {
            throw refusal("locks rows, with FOR UPDATE or FOR SHARE");
        }
        if (Grammar.SESSION_VALUES.contains(word)) {
            throw refusal("reads " + word + " of the session. If it is a name, put it in double quotes");
        }
        if (word.equals("tablesample") || token(at).is("setof")) {
            throw refusal("uses " + token(at).text().toUpperCase(Locale.ROOT));
        }
    }

    /** In {@code substring(a for key)} a name follows. */
    private boolean isLock() {
        boolean inCall = !level.selects && (is(level.start - 2, "substring") || is(level.start - 2, "overlay"));
        return !inCall && Grammar.LOCK_STRENGTHS.contains(keyword(at + 1));
    }

    private void punctuation(String symbol) {
        switch (symbol) {
            case "(", "[" -> open();
            case ")", "]" -> close();
            case "," -> level.place = level.inFromClause() ? Place.BEFORE_ITEM : level.place;
            case ";" -> {
                if (!is(at + 1, ";") && token(at + 1).kind() != Token.Kind.END) {
                    throw refusal("has a second statement");
                }
            }
            default -> {}
        }
    }

    private void open() {
        Place inside = Place.EXPRESSION;
        if (level.place == Place.BEFORE_ITEM) {
            inside = Place.BEFORE_ITEM;
            level.place = Place.AFTER_ITEM;
        } else if (level.place == Place.AFTER_ITEM || (level.place == Place.FUNCTIONS && is(at - 1, "as"))) {
            inside = Place.COLUMNS;
        }
        enter(inside);
    }

    private void enter(Place inside) {
        outer.push(level);
        level = new Level(at + 1, inside);
    }

    private void close() {
        if (outer.isEmpty()) {
            throw ErrorCode.INVALID_SQL.exception("unexpected '" + keyword(at) + "'");
        }
        level.defined.forEach(name -> inScope.merge(name, -1, Integer::sum));
        boolean body = isWithBody(level.start - 1);
        level = outer.pop();
        if (body && level.pending != null) {
            define(level.pending);
            level.pending = null;
        }
    }

    private boolean isWithBody(int parenthesis) {
        boolean afterOption = token(parenthesis - 1).is("materialized")
                && (is(parenthesis - 2, "as") || token(parenthesis - 2).is("not"));
        return !outer.isEmpty() && outer.element().place == Place.WITH && (afterOption || is(parenthesis - 1, "as"));
    }

    /** Follows the keywords that say where tables are named. */
    private boolean clauseKeyword() {
        String word = keyword(at);
        if (word.equals("select")) {
            level.selects = true;
            level.place = Place.EXPRESSION;
        } else if (word.equals("with") && at == level.start) {
            level.place = Place.WITH;
            level.recursive = is(at + 1, "recursive") && !is(at + 2, "as") && !is(at + 2, "(");
            at += level.recursive ? 1 : 0;
        } else if (word.equals("table")
                || (word.equals("from") && level.selects && !endsIsDistinctFrom())
                || (word.equals("join") && level.inFromClause())) {
            level.place = Place.BEFORE_ITEM;
        } else if (Grammar.AFTER_FROM.contains(word)
                || ((word.equals("group") || word.equals("order")) && is(at + 1, "by"))
                || (word.equals("values") && is(at + 1, "(") && !definesWithQuery())) {
            level.place = Place.EXPRESSION;
        } else if ((word.equals("on") || word.equals("using")) && level.inFromClause()) {
            level.place = Place.JOIN_CONDITION;
        } else if (word.equals("operator") && is(at + 1, "(")) {
            return qualifiedOperator();
        } else {
            return level.place == Place.BEFORE_ITEM && itemPrefix(word);
        }
        return true;
    }

    private boolean endsIsDistinctFrom() {
        return is(at - 1, "distinct") && (is(at - 2, "is") || (is(at - 2, "not") && is(at - 3, "is")));
    }

    private boolean itemPrefix(String word) {
        if (word.equals("rows") && is(at + 1, "from") && is(at + 2, "(")) {
            found.hasScalarAttributes = true;
            level.place = Place.AFTER_ITEM;
            at += 2;
            enter(Place.FUNCTIONS);
            return true;
        }
        return word.equals("lateral") || word.equals("only");
    }

    /** Reads {@code OPERATOR(schema.+)}, if that is what it is. */
    private boolean qualifiedOperator() {
        List<String> parts = new ArrayList<>();
        int next = at + 2;
        for (; token(next).isName() && is(next + 1, "."); next += 2) {
            parts.add(stored(next));
        }
        if (token(next).kind() != Token.Kind.OPERATOR || !is(next + 1, ")")) {
            return false;
        }
        parts.add(token(next).text());
        found.operators.add(Name.of(parts));
        at = next + 1;
        return true;
    }

    private boolean definesWithQuery() {
        return level.place == Place.WITH
                && (is(at - 1, ",") || at == level.start + (level.recursive ? 2 : 1))
                && isDefinition();
    }

    /** A comma in a WITH clause may also part the columns of SEARCH or CYCLE, but no AS or list follows those. */
    private boolean isDefinition() {
        return is(at + 1, "as") || is(at + 1, "(");
    }

    private void define(String name) {
        level.defined.add(name);
        inScope.merge(name, 1, Integer::sum);
    }

    /** Reads a name with all its dotted parts. */
    private void name() {
        if (definesWithQuery()) {
            if (level.recursive) {
                define(stored(at));
            } else {
                level.pending = stored(at);
            }
            return;
        }
        int first = at;
        List<String> parts = new ArrayList<>(List.of(stored(at)));
        while (is(at + 1, ".") && token(at + 2).isName()) {
            at += 2;
            parts.add(stored(at));
        }
        if (level.place == Place.BEFORE_ITEM) {
            item(parts);
        } else if (is(first - 1, ".")) {
            found.hasScalarAttributes = true;
            parts.forEach(part -> found.attributes.add(Name.bare(part)));
        } else {
            use(first, parts);
        }
    }

    private void item(List<String> parts) {
        level.place = Place.AFTER_ITEM;
        if (is(at + 1, "(")) {
            found.hasScalarAttributes = true;
            call(parts, false);
            at++;
            enter(Place.EXPRESSION);
        } else if (parts.size() > 1 || inScope.getOrDefault(parts.get(0), 0) == 0) {
            found.relations.add(Name.of(parts));
        }
    }

    private void use(int first, List<String> parts) {
        boolean cast = is(first - 1, "::")
                || is(first - 1, "returning")
                || (is(first - 1, "as") && !level.selects && is(level.start - 2, "cast"));
        boolean columnType = level.place == Place.COLUMNS && (first - 1 == level.start || is(first - 2, ","));
        found.hasCast |= cast;
        if (cast || (columnType && token(first - 1).isName()) || token(at + 1).kind() == Token.Kind.STRING) {
            (isKeyword(parts) ? found.possibleTypes : found.types).add(Name.of(parts));
        } else if (is(at + 1, "(")) {
            call(parts, level.place == Place.AFTER_ITEM);
        } else if (parts.size() > 1) {
            found.attributes.add(Name.bare(parts.get(parts.size() - 1)));
        }
    }

    private void call(List<String> parts, boolean alias) {
        (alias || isKeyword(parts) ? found.possibleCalls : found.calls).add(Name.of(parts));
    }

    private boolean isKeyword(List<String> parts) {
        String word = token(at).keyword();
        return parts.size() == 1 && (Grammar.CONSTRUCTS.contains(word) || Grammar.TYPE_WORDS.contains(word));
    }

    private String stored(int position) {
        return PostgresNames.stored(token(position).text());
    }

    /** The end where there is none. */
    private Token token(int position) {
        return tokens.get(position < 0 || position >= tokens.size() ? tokens.size() - 1 : position);
    }

    private String keyword(int position) {
        return position < 0 || position >= keywords.length ? "" : keywords[position];
    }

    private boolean is(int position, String keyword) {
        return keyword(position).equals(keyword);
    }

    private static RowcastException refusal(String deed) {
        return ErrorCode.NOT_ALLOWED.exception("the query " + deed);
    }
}

package io.rowcast.internal.read;

import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One item of a FROM clause, and how it is joined to those before it. With neither a name nor a subquery, nothing is known
 * of it.
 *
 * @param name the parts of a table's, view's or WITH query's name
 * @param alias the name by which expressions know it
 * @param using the columns of USING
 */
record Source(
        List<Token> name,
        List<Token> subquery,
        @Nullable Token alias,
        boolean lateral,
        Join join,
        boolean natural,
        List<Token> on,
        List<Token> using) {

    enum Join {
        /** It follows FROM or a comma. */
        NONE,
        INNER,
        LEFT,
        RIGHT,
        FULL
    }

    private static final Set<String> JOIN_WORDS =
            Set.of("join", "inner", "cross", "natural", "left", "right", "full", "outer");

    /** The items in order; null if joins nest without parentheses. */
    static @Nullable List<Source> parse(List<Token> from) {
        List<Source> sources = new ArrayList<>();
        for (List<Token> chain : Tokens.splitAtCommas(from)) {
            int start = 0;
            while (start < chain.size()) {
                List<String> words = new ArrayList<>();
                while (isJoinWord(chain, start)) {
                    words.add(chain.get(start++).keyword());
                }
                int end = Tokens.find(chain, start, i -> isJoinWord(chain, i));
                Source source = joined(words, chain.subList(start, end));
                if (source == null) {
                    return null;
                }
                sources.add(source);
                start = end;
            }
        }
        return sources;
    }

    private static boolean isJoinWord(List<Token> tokens, int index) {
        String word = Tokens.keyword(tokens, index);
        boolean function = (word.equals("left") || word.equals("right"))
                && Tokens.at(tokens, index + 1).is("(");
        return JOIN_WORDS.contains(word) && !function;
    }

    private static boolean isCondition(List<Token> tokens, int index) {
        String word = Tokens.keyword(tokens, index);
        return word.equals("on") || word.equals("using");
    }

    private static @Nullable Source joined(List<String> words, List<Token> tokens) {
        int condition = Tokens.find(tokens, 0, i -> isCondition(tokens, i));
        boolean conditional = condition < tokens.size();
        boolean natural = words.contains("natural");
        if (conditional == (words.isEmpty() || natural || words.contains("cross"))
                || Tokens.find(tokens, condition + 1, i -> isCondition(tokens, i)) < tokens.size()) {
            return null;
        }
        List<Token> rest = tokens.subList(Math.min(condition + 1, tokens.size()), tokens.size());
        boolean using = Tokens.at(tokens, condition).is("using");
        if (using && Tokens.after(rest, 0) < rest.size()) {
            return null;
        }
        List<Token> item = tokens.subList(0, condition);
        boolean lateral = Tokens.at(item, 0).is("lateral");
        int start = lateral || Tokens.at(item, 0).is("only") ? 1 : 0;
        int end = Tokens.after(item, start);
        while (Tokens.at(item, end).is(".")) {
            end += 2;
        }
        int aliasAt = Tokens.at(item, end).is("as") ? end + 1 : end;
        // Anything more is a function's arguments, new names for columns, or a sample.
        boolean plain = item.size() <= aliasAt + 1
                && (item.size() == end || Tokens.at(item, aliasAt).isName());
        List<Token> body = plain ? item.subList(start, end) : List.of();
        boolean named = Tokens.at(body, 0).isName();
        return new Source(
                named ? body.stream().filter(Token::isName).toList() : List.of(),
                named ? List.of() : body,
                plain && (named || item.size() > end) ? item.get(item.size() - 1) : null,
                lateral,
                join(words),
                natural,
                using ? List.of() : rest,
                using ? rest.stream().filter(Token::isName).toList() : List.of());
    }

    private static Join join(List<String> words) {
        if (words.isEmpty()) {
            return Join.NONE;
        }
        if (words.contains("full")) {
            return Join.FULL;
        }
        return words.contains("left") ? Join.LEFT : words.contains("right") ? Join.RIGHT : Join.INNER;
    }
}

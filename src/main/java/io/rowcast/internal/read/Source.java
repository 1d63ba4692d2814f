package io.rowcast.internal.read;

import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One item of a FROM clause, and how it is joined to those before it. With neither a name nor a subquery, nothing is known
 * of it.
 *
 * @param name the parts of a table's, view's or WITH query's name
 * @param time the time column, if the name or subquery is the input of a TUMBLE or HOP
 * @param alias the name by which expressions know it
 * @param using the columns of USING
 */
record Source(
        List<Token> name,
        List<Token> subquery,
        @Nullable Token time,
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
                sources.addAll(source.flattened());
                start = end;
            }
        }
        return sources;
    }

    /**
     * The members of a join in parentheses; else this source. On the right of another join, all but the first count as
     * left-joined. That claims less than is true of them, and keeps their conditions from the sources outside, whose
     * names those cannot see.
     */
    private List<Source> flattened() {
        boolean group =
                alias == null && !lateral && Tokens.at(subquery, 0).is("(") && !Tokens.opensSubquery(subquery, 0);
        List<Source> members = group ? parse(subquery.subList(1, subquery.size() - 1)) : null;
        if (members == null || members.size() < 2) {
            return List.of(this);
        }
        if (join == Join.NONE) {
            return members;
        }
        if (!isPlainJoin() || !members.stream().allMatch(Source::isPlainJoin)) {
            return List.of(this);
        }
        List<Source> flat = new ArrayList<>(List.of(members.get(0).joinedBy(join, on)));
        members.stream().skip(1).forEach(member -> flat.add(member.joinedBy(Join.LEFT, member.on)));
        return flat;
    }

    private boolean isPlainJoin() {
        return join != Join.RIGHT && join != Join.FULL && !natural && using.isEmpty();
    }

    private Source joinedBy(Join other, List<Token> condition) {
        return new Source(name, subquery, time, alias, lateral, other, false, condition, List.of());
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
        boolean windows = WindowedQuery.isMark(Tokens.at(item, start));
        int end = Tokens.after(item, windows ? start + 1 : start);
        while (Tokens.at(item, end).is(".")) {
            end += 2;
        }
        int aliasAt = Tokens.at(item, end).is("as") ? end + 1 : end;
        // Anything more is a function's arguments, new names for columns, or a sample.
        boolean plain = item.size() <= aliasAt + 1
                && (item.size() == end || Tokens.at(item, aliasAt).isName());
        List<Token> body = !plain ? List.of() : windows ? WindowedQuery.input(item, start) : item.subList(start, end);
        boolean named = Tokens.at(body, 0).isName();
        return new Source(
                named ? body.stream().filter(Token::isName).toList() : List.of(),
                named ? List.of() : body,
                plain && windows ? WindowedQuery.column(item, start) : null,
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

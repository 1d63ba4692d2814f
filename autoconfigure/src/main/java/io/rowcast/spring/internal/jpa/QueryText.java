package io.rowcast.spring.internal.jpa;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** SQL or JPQL as tokens, so that a part can be replaced while strings, quoted names and comments stay as they are. */
final class QueryText {

    private static final String WORD = "\\p{javaJavaIdentifierPart}++";
    private static final String PLAIN_STRING = "(?:'[^']*+')++";
    private static final String BLOCK_COMMENT = "/\\*.*?\\*/";
    private static final Pattern SQL = tokens(
            BLOCK_COMMENT + "|--[^\\n]*+",
            "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'",
            "(?<tag>\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$).*?\\k<tag>",
            "(?:\"[^\"]*+\")++");
    private static final Pattern JPQL =
            tokens(BLOCK_COMMENT, "[jJ]'(?:[^'\\\\]++|\\\\.)*+'", "\"(?:[^\"\\\\]++|\\\\.)*+\"", "`[^`]*+`");

    private final String text;
    private final List<MatchResult> tokens;
    private final List<Replacement> replacements = new ArrayList<>();

    private QueryText(String text, Pattern grammar) {
        this.text = text;
        this.tokens = grammar.matcher(text)
                .results()
                .filter(token -> token.group(1) == null)
                .toList();
    }

    static QueryText sql(String text) {
        return new QueryText(text, SQL);
    }

    static QueryText jpql(String text) {
        return new QueryText(text, JPQL);
    }

    int size() {
        return tokens.size();
    }

    /** Empty before the first token and after the last. */
    String token(int position) {
        return position < 0 || position >= size() ? "" : tokens.get(position).group();
    }

    boolean is(int position, String token) {
        return token(position).equalsIgnoreCase(token);
    }

    boolean isString(int position) {
        return token(position).length() > 1 && token(position).startsWith("'");
    }

    /** The text from one token to another, both included. */
    String between(int first, int last) {
        return text.substring(tokens.get(first).start(), tokens.get(last).end());
    }

    /** The parenthesis that closes the one that a position is in; -1 if there is none. */
    int closing(int position) {
        return unmatched(position, 1, "(", ")");
    }

    /** The parenthesis that opens the one that a position is in; -1 if there is none. */
    int opening(int position) {
        return unmatched(position, -1, ")", "(");
    }

    /** Notes a replacement of the tokens from one to another, both included. No two may overlap. */
    void replace(int first, int last, String replacement) {
        replacements.add(
                new Replacement(tokens.get(first).start(), tokens.get(last).end(), replacement));
    }

    String replaced() {
        StringBuilder result = new StringBuilder(text);
        replacements.stream()
                .sorted(Comparator.comparingInt(Replacement::start).reversed())
                .forEach(replacement -> result.replace(replacement.start(), replacement.end(), replacement.text()));
        return result.toString();
    }

    private int unmatched(int from, int step, String deeper, String wanted) {
        int depth = 0;
        for (int i = from; i >= 0 && i < size(); i += step) {
            if (is(i, deeper)) {
                depth++;
            } else if (is(i, wanted) && --depth < 0) {
                return i;
            }
        }
        return -1;
    }

    private static Pattern tokens(String comment, String... quoted) {
        return Pattern.compile(
                "(" + comment + ")|" + String.join("|", quoted) + "|" + PLAIN_STRING + "|" + WORD + "|\\S",
                Pattern.DOTALL);
    }

    private record Replacement(int start, int end, String text) {}
}

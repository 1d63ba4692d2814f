package io.rowcast.internal.sql.parse;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A TUMBLE or HOP in a FROM clause.
 *
 * @param input the tokens of a table's name, or of a subquery with its parentheses
 * @param name the stored name by which the query knows its rows, unless an alias follows; null for a subquery
 * @param column the stored name of the time column
 * @param end the position after its closing parenthesis
 */
public record WindowCall(List<Token> input, @Nullable String name, String column, Windows windows, int end) {

    private static final int MAX_WINDOWS = 10_000;
    private static final long MAX_YEARS = 1_000;
    private static final long SECONDS_PER_LONG_YEAR = 366 * 86_400;
    private static final Set<String> SUBQUERY_STARTS = Set.of("select", "with", "values", "table", "(");
    private static final Pattern LENGTH = Pattern.compile("\\s*+([+-]?)0*(\\d++)\\s*+([A-Za-z]++)\\s*+");

    private static final Map<String, Length> UNITS = Map.of(
            "second", new Length(false, 1),
            "minute", new Length(false, 60),
            "hour", new Length(false, 3600),
            "day", new Length(false, 86_400),
            "month", new Length(true, 1),
            "year", new Length(true, 12));

    /**
     * The call that starts at a position where a FROM item does; null if something else starts there.
     *
     * @throws RowcastException that names a bad argument, with a code that does not invite asking the database
     */
    public static @Nullable WindowCall at(List<Token> tokens, int start, Dialect dialect, SyntaxRules syntax) {
        Token name = Tokens.at(tokens, start);
        boolean called = (name.is("tumble") || name.is("hop"))
                && Tokens.at(tokens, start + 1).is("(");
        return called ? new Reader(name.is("hop"), dialect, syntax).read(tokens, start) : null;
    }

    private record Length(boolean inMonths, long amount) {}

    private record Reader(boolean hops, Dialect dialect, SyntaxRules syntax) {

        WindowCall read(List<Token> tokens, int start) {
            int closing = Tokens.find(tokens, start + 2, i -> tokens.get(i).is(")"));
            if (closing == tokens.size()) {
                throw bad("lacks its closing parenthesis");
            }
            if (tokens.get(closing - 1).is(",")) {
                throw bad("has nothing after its last comma");
            }
            List<List<Token>> arguments = Tokens.splitAtCommas(tokens.subList(start + 2, closing));
            int required = hops ? 4 : 3;
            if (arguments.size() < required || arguments.size() > required + 1) {
                throw bad("takes a table, a time column, " + (hops ? "a hop, " : "")
                        + "a size and an optional time zone, but has " + arguments.size()
                        + (arguments.size() == 1 ? " argument" : " arguments"));
            }
            List<Token> input = input(arguments.get(0));
            Token last = input.get(input.size() - 1);
            String column = column(arguments.get(1));
            Length hop = length(arguments.get(2), hops ? "hop" : "size");
            Length size = hops ? length(arguments.get(3), "size") : hop;
            if (hop.inMonths() != size.inMonths()) {
                throw bad("mixes MONTH or YEAR with a unit of fixed length. Give the hop and the size the same kind");
            }
            ZoneId zone = arguments.size() > required ? zone(arguments.get(required)) : null;
            Windows windows = new Windows(hop.inMonths(), hop.amount(), size.amount(), zone);
            if (windows.overlap() > MAX_WINDOWS) {
                throw tooLarge(String.format(
                        Locale.ROOT,
                        "puts a row in %,d windows, but the limit is %,d. Use a longer hop or a smaller size",
                        windows.overlap(),
                        MAX_WINDOWS));
            }
            return new WindowCall(
                    input, last.isName() ? dialect.storedName(last.text()) : null, column, windows, closing + 1);
        }

        private List<Token> input(List<Token> argument) {
            if (Tokens.at(argument, 0).is("(")
                    && SUBQUERY_STARTS.contains(Tokens.keyword(argument, 1))
                    && Tokens.after(argument, 0) == argument.size()) {
                return argument;
            }
            List<Token> name = name(argument, "table");
            if (name.isEmpty() || name.size() > 3) {
                throw expected("the name of a table, or a subquery in parentheses, as its table", argument);
            }
            return name;
        }

        private String column(List<Token> argument) {
            List<Token> name = name(argument, "time column");
            if (name.size() != 1) {
                throw expected("the name of a column, without its table, as its time column", argument);
            }
            return dialect.storedName(name.get(0).text());
        }

        /** Names with the dots between them; empty if it is anything else. A string holds them as SQL would. */
        private List<Token> name(List<Token> argument, String role) {
            refusePlaceholder(argument, role);
            List<Token> name = isString(argument) ? unquoted(argument.get(0)) : argument;
            for (int i = 0; i < name.size(); i++) {
                if (i % 2 == 0 ? !name.get(i).isName() : !name.get(i).is(".")) {
                    return List.of();
                }
            }
            return name.size() % 2 == 1 ? name : List.of();
        }

        private List<Token> unquoted(Token string) {
            List<Token> inside;
            try {
                inside = syntax.tokens(string.text());
            } catch (RowcastException noName) {
                return List.of();
            }
            List<Token> name = new ArrayList<>();
            for (Token token : inside.subList(0, inside.size() - 1)) {
                int offset = string.offset() + 1 + token.offset();
                // In quotes, since it may be a reserved word.
                name.add(
                        token.isName()
                                ? new Token(
                                        Token.Kind.QUOTED_NAME, dialect.quote(dialect.storedName(token.text())), offset)
                                : new Token(token.kind(), token.text(), offset));
            }
            return name;
        }

        private Length length(List<Token> argument, String role) {
            refusePlaceholder(argument, role);
            String text = lengthText(argument);
            Matcher parts = LENGTH.matcher(text);
            if (!parts.matches()) {
                throw expected("a whole number and a unit, such as '5 MINUTES', as its " + role, argument);
            }
            Length unit = UNITS.get(parts.group(3).toLowerCase(Locale.ROOT).replaceFirst("s$", ""));
            if (unit == null) {
                throw bad("has the unknown unit " + Token.excerpt(parts.group(3)) + " in its " + role
                        + ". Use SECOND, MINUTE, HOUR, DAY, MONTH or YEAR");
            }
            String digits = parts.group(2);
            if (parts.group(1).equals("-") || digits.equals("0")) {
                throw bad("needs a positive " + role + ", but has " + Token.excerpt(text));
            }
            long longest = MAX_YEARS * (unit.inMonths() ? 12 : SECONDS_PER_LONG_YEAR);
            if (digits.length() > 18 || Long.parseLong(digits) > longest / unit.amount()) {
                throw tooLarge("has the " + role + " " + Token.excerpt(text) + ", but the limit is 1,000 years");
            }
            return new Length(unit.inMonths(), Long.parseLong(digits) * unit.amount());
        }

        /** Of {@code '2 minutes'}, {@code interval '2 minutes'} or {@code interval '2' minute}; else empty. */
        private static String lengthText(List<Token> argument) {
            boolean interval = argument.size() > 1 && argument.get(0).is("interval");
            List<Token> rest = interval ? argument.subList(1, argument.size()) : argument;
            if (interval
                    && rest.size() == 2
                    && isString(rest.subList(0, 1))
                    && rest.get(1).kind() == Token.Kind.WORD) {
                return rest.get(0).text() + " " + rest.get(1).text();
            }
            return isString(rest) ? rest.get(0).text() : "";
        }

        private ZoneId zone(List<Token> argument) {
            refusePlaceholder(argument, "time zone");
            return (isString(argument) ? syntax.zone(argument.get(0).text()) : Optional.<ZoneId>empty())
                    .orElseThrow(() -> expected(
                            "'UTC' or a region such as 'Europe/Berlin', and no abbreviation or offset, as its time zone",
                            argument));
        }

        private void refusePlaceholder(List<Token> argument, String role) {
            if (argument.stream().anyMatch(token -> token.kind() == Token.Kind.PLACEHOLDER)) {
                throw bad("has a placeholder as its " + role + ", which must be written in the query");
            }
        }

        private static boolean isString(List<Token> argument) {
            return argument.size() == 1 && argument.get(0).kind() == Token.Kind.STRING;
        }

        private RowcastException expected(String what, List<Token> argument) {
            String written = argument.stream().limit(32).map(Token::text).collect(Collectors.joining(" "));
            return bad("needs " + what + ", but has " + (argument.isEmpty() ? "nothing" : Token.excerpt(written)));
        }

        private RowcastException bad(String problem) {
            return ErrorCode.INVALID_VALUE.exception(function() + " " + problem);
        }

        private RowcastException tooLarge(String problem) {
            return ErrorCode.LIMIT_EXCEEDED.exception(function() + " " + problem);
        }

        private String function() {
            return hops ? "HOP" : "TUMBLE";
        }
    }
}

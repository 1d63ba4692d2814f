package io.rowcast.spring.internal.source.binlog;

import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells from its text whether DDL may change a table's rows without logging them. In doubt it says so. */
final class Disruptions {

    private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.DOTALL;

    /**
     * What lies in a string or a comment is no keyword. The server runs a comment that starts with an exclamation mark. The group
     * is what may be a quoted name, which stays, and in which neither begins.
     */
    private static final Pattern NOT_CODE = Pattern.compile(
            "(`[^`]*+`|\"(?:[^\"\\\\]++|\\\\.)*+\")|'(?:[^'\\\\]++|\\\\.)*+'|/\\*(?!M?!).*?\\*/|(?:--(?=\\s)|#)[^\\n]*+",
            FLAGS);

    private static final Pattern ADDS_ONLY =
            Pattern.compile("\\s*(alter\\s|(create|drop)\\s+(\\w+\\s+)?index\\s).*", FLAGS);

    /** A new cascade changes no row yet, but has to be checked like one that was there at the start. */
    private static final Pattern REWRITES = Pattern.compile(
            "\\b(modify|change|convert|rename|exchange|truncate|discard|import|ignore|engine|cascade|set\\s+null|primary"
                    + "|drop\\s++(?!index|key|foreign|constraint|check|default))",
            FLAGS);

    /** These can take a table's rows away, and name it anywhere. */
    private static final Pattern MOVES =
            Pattern.compile("\\s*(drop\\s+table|rename\\s+table|alter\\s.*\\b(rename|exchange)\\b).*", FLAGS);

    private static final Pattern DROPS_DATABASE =
            Pattern.compile("\\s*(drop|create\\s+or\\s+replace)\\s+(database|schema)\\b.*", FLAGS);

    private static final String NAME = "(`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\"|[\\p{L}\\p{N}_$]++)";

    /** The word COLUMN, or at least nothing else that may be dropped. */
    private static final String COLUMN = "\\b\\s*+(?:column\\b\\s*+|(?!(?:index|key|foreign|constraint|check|default"
            + "|primary|partition|system|period|unique|fulltext|spatial)\\b))(?:if\\s+exists\\b\\s*+)?";

    /** The start of a clause that concerns one column. Its groups are the column's names. */
    private static final Pattern OF_A_COLUMN = Pattern.compile(
            "\\b(?:(?:modify|drop)" + COLUMN + NAME + "|change" + COLUMN + NAME + "\\s*+" + NAME
                    + "|rename\\s+column\\b\\s*+" + "(?:if\\s+exists\\b\\s*+)?" + NAME + "\\s*+to\\b\\s*+" + NAME + ")",
            FLAGS);

    private static final Pattern ADDS_A_COLUMN = Pattern.compile("\\badd" + COLUMN, FLAGS);

    private Disruptions() {}

    /** The columns whose values a statement on their table may change, by their old and new names in lower case. */
    static Set<String> columns(String sql) {
        return OF_A_COLUMN
                .matcher(codeOf(sql))
                .results()
                .flatMap(clause -> IntStream.rangeClosed(1, clause.groupCount()).mapToObj(clause::group))
                .filter(Objects::nonNull)
                .map(name -> unquoted(name).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    static boolean addsColumn(String sql) {
        return ADDS_A_COLUMN.matcher(codeOf(sql)).find();
    }

    /**
     * Whether it may do more to the table than to its {@link #columns}.
     *
     * @param named whether the statement is known to create or change this table
     */
    static boolean disrupts(String sql, String schema, String table, boolean named) {
        String code = codeOf(sql);
        if (named) {
            String rest = OF_A_COLUMN.matcher(code).replaceAll(" ");
            return !ADDS_ONLY.matcher(code).matches()
                    || REWRITES.matcher(rest.replaceAll("`[^`]*`", "``")).find();
        }
        return (MOVES.matcher(code).matches() && mentions(code, table))
                || (DROPS_DATABASE.matcher(code).matches() && mentions(code, schema));
    }

    private static String codeOf(String sql) {
        return NOT_CODE.matcher(sql).replaceAll(found -> found.group(1) == null ? " " : "$1");
    }

    private static String unquoted(String name) {
        String quote = name.substring(0, 1);
        return quote.equals("`") || quote.equals("\"")
                ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
                : name;
    }

    private static boolean mentions(String code, String name) {
        return Pattern.compile("(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])", FLAGS | Pattern.UNICODE_CASE)
                .matcher(code)
                .find();
    }
}

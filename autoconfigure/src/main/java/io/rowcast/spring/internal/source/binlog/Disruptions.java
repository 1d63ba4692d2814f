package io.rowcast.spring.internal.source.binlog;

import java.util.regex.Pattern;

/** Tells from its text whether DDL may change a table's rows without logging them. In doubt it says so. */
final class Disruptions {

    private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.DOTALL;

    /** What lies in a string or a comment is no keyword. The server runs a comment that starts with an exclamation mark. */
    private static final Pattern NOT_CODE =
            Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'|/\\*(?![!M]).*?\\*/|(?m:-- [^\\n]*)", FLAGS);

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

    private Disruptions() {}

    /** @param named whether the statement is known to create or change this table */
    static boolean disrupts(String sql, String schema, String table, boolean named) {
        String code = NOT_CODE.matcher(sql).replaceAll(" ");
        if (named) {
            return !ADDS_ONLY.matcher(code).matches()
                    || REWRITES.matcher(code.replaceAll("`[^`]*`", "``")).find();
        }
        return (MOVES.matcher(code).matches() && mentions(code, table))
                || (DROPS_DATABASE.matcher(code).matches() && mentions(code, schema));
    }

    private static boolean mentions(String code, String name) {
        return Pattern.compile("(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])", FLAGS | Pattern.UNICODE_CASE)
                .matcher(code)
                .find();
    }
}

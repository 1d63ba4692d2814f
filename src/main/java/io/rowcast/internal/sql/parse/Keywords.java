package io.rowcast.internal.sql.parse;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The reserved words: those that the parser is shown, and those that begin what the engine does not serve. */
public final class Keywords {

    /** An operand, or the end of one. */
    static final Set<String> CLOSING = Set.of("null", "true", "false", "end");

    /** An operand follows each of these. */
    static final Set<String> OPENING = Set.of(
            "select",
            "from",
            "where",
            "as",
            "and",
            "or",
            "not",
            "like",
            "ilike",
            "symmetric",
            "asymmetric",
            "case",
            "when",
            "then",
            "else",
            "cast",
            "for",
            "placing",
            "both",
            "leading",
            "trailing",
            "in");

    /** These are keywords only after a call. */
    static final Set<String> AFTER_CALL = Set.of("over", "filter", "within");

    /** Functions whose arguments are set apart by keywords. */
    static final Set<String> SPECIAL_FUNCTIONS = Set.of("extract", "substring", "position", "overlay", "trim");

    /** The clauses that the parser is shown on their own. */
    static final Set<String> CLAUSES = Set.of("on", "group", "having", "order", "limit", "offset", "fetch");

    static final String VALUES = "the query has a VALUES list";

    private static final Map<String, String> UNSERVED = new HashMap<>();

    static {
        unserved(
                "the query joins tables outside a FROM clause",
                "join",
                "cross",
                "natural",
                "inner",
                "full",
                "left",
                "right");
        unserved("the query uses LATERAL", "lateral");
        unserved("the query has GROUP BY or HAVING where the engine expects neither", "group", "having");
        unserved("the query has DISTINCT where the engine does not expect it", "distinct");
        unserved("the query has ORDER BY inside a call, or after a query in parentheses", "order");
        unserved("the query has LIMIT, OFFSET or FETCH after a query in parentheses", "limit", "offset", "fetch");
        unserved("the query combines queries with UNION, INTERSECT or EXCEPT", "union", "intersect", "except");
        unserved("the query has a WITH clause in an expression, or WITH ORDINALITY", "with");
        unserved("the query has a subquery in an expression", "select");
        unserved("the query uses the TABLE shorthand", "table");
        unserved("the query uses a window function", "window", "over");
        unserved("the query uses FILTER without (WHERE ...)", "filter");
        unserved("the query uses an aggregate function with WITHIN GROUP", "within");
        unserved("the query samples the table with TABLESAMPLE", "tablesample");
        unserved("the query leaves out child tables with ONLY", "only");
        unserved("the query locks rows, with FOR UPDATE or FOR SHARE", "for");
        unserved("the query uses SIMILAR TO", "similar");
        unserved("the query uses OVERLAPS", "overlaps");
        unserved("the query passes VARIADIC arguments", "variadic");
        for (String clock :
                List.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp")) {
            unserved(clock + " reads the clock, so the result changes without a write", clock);
        }
        for (String setting :
                List.of("user", "current_user", "session_user", "current_role", "current_schema", "current_catalog")) {
            unserved(setting + " depends on the session (a column of that name needs double quotes)", setting);
        }
    }

    private Keywords() {}

    /** Why a query with this keyword needs to be read again, if it does. */
    public static @Nullable String unservedReason(String keyword) {
        return UNSERVED.get(keyword);
    }

    /** Whether it cannot be a table's name or alias without quotes. */
    static boolean isReserved(String word) {
        return OPENING.contains(word)
                || CLOSING.contains(word)
                || (UNSERVED.containsKey(word) && !AFTER_CALL.contains(word));
    }

    /** For a token that stands where a SELECT should begin, or after one has ended. */
    public static RowcastException refusal(Token token, String sql) {
        String reason = token.is("values") ? VALUES : unservedReason(token.keyword());
        return reason == null ? token.unexpected(sql) : ErrorCode.NEEDS_REREAD.exception(reason);
    }

    private static void unserved(String reason, String... keywords) {
        for (String keyword : keywords) {
            UNSERVED.put(keyword, reason);
        }
    }
}

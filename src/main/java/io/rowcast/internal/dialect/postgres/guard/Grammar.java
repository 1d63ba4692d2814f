package io.rowcast.internal.dialect.postgres.guard;

import java.util.List;
import java.util.Set;

/** The keywords that matter when looking for names. */
final class Grammar {

    static final Set<String> QUERY_STARTS = words("select with table values");
    static final Set<String> WRITES = words("insert update delete merge");

    /** Reserved words that end a FROM clause. So do GROUP BY and ORDER BY. */
    static final Set<String> AFTER_FROM = words("where having window limit offset fetch union intersect except");

    static final Set<String> LOCK_STRENGTHS = words("update share no key");

    static final Set<String> SESSION_VALUES =
            words("user current_user session_user system_user current_role current_schema current_catalog");

    /** These may come before a parenthesis or a string without naming a function or type. */
    static final Set<String> CONSTRUCTS = words("""
            all and any array as asymmetric b between both by case cast coalesce cube current_time current_timestamp
            default distinct else escape except exists fetch filter first for from greatest group grouping groups having
            ilike in intersect join lateral leading least like limit localtime localtimestamp materialized n next
            normalize not nullif offset on only or over overlaps passing placing range rollup row rows select sets
            similar some symmetric then to trailing trim union using value values variadic when where x zone
            json_array json_arrayagg json_exists json_objectagg json_query json_scalar json_serialize json_value
            """);

    /** The words of the standard's names for built-in types. */
    static final Set<String> TYPE_WORDS = words("""
            bigint bit boolean char character dec decimal double float int integer interval national nchar numeric
            precision real second smallint time timestamp varchar varying
            """);

    private Grammar() {}

    /** The operators that the server looks up, along the search path, for a keyword. */
    static List<String> operatorsBehind(String keyword) {
        return switch (keyword) {
            case "in", "cycle" -> List.of("=", "<>");
            case "case", "distinct", "natural", "nullif", "using" -> List.of("=");
            case "between" -> List.of("<", "<=", ">", ">=");
            case "like" -> List.of("~~", "!~~");
            case "ilike" -> List.of("~~*", "!~~*");
            case "similar" -> List.of("~", "!~");
            default -> List.of();
        };
    }

    static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+", -1));
    }
}

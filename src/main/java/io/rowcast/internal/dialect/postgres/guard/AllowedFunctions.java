package io.rowcast.internal.dialect.postgres.guard;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The functions and operators that a client may use. Which overload a call picks is not worked out: all must pass. */
final class AllowedFunctions {

    /** Not immutable, but only because they read the clock, the time zone or a setting for formats and languages. */
    private static final Set<String> ALSO_ALLOWED = Grammar.words("""
            now clock_timestamp statement_timestamp transaction_timestamp timeofday
            age date date_add date_part date_subtract date_trunc extract generate_series make_timestamptz overlaps time
            timestamp timestamptz timetz timezone to_char to_date to_number to_timestamp
            array_to_string concat concat_ws convert_from convert_to format length money numeric quote_literal
            quote_nullable
            array_to_json row_to_json to_json to_jsonb json_build_array json_build_object jsonb_build_array
            jsonb_build_object json_to_record json_to_recordset jsonb_to_record jsonb_to_recordset json_strip_nulls
            jsonb_path_exists_tz jsonb_path_match_tz jsonb_path_query_tz jsonb_path_query_array_tz
            jsonb_path_query_first_tz
            to_tsvector json_to_tsvector jsonb_to_tsvector to_tsquery plainto_tsquery phraseto_tsquery
            websearch_to_tsquery ts_headline
            """);

    /** Some of these are marked immutable although they read the catalogs. */
    private static final String ABOUT_THE_SERVER = "pg_.*|satisfies_hash_partition";

    // SQL cannot call a function that takes the type "internal".
    private static final String FUNCTIONS = """
            select wanted.schema, wanted.name,
                   p.oid < %s and s.nspname = 'pg_catalog' as built_in,
                   p.provolatile = 'i' or p.prokind in ('a', 'w') as immutable,
                   not exists (select from pg_type t
                               where (t.oid = p.prorettype or t.oid = any (p.proargtypes))
                                 and t.typname ~ '%s') as plain,
                   p.pronargs >= 1 and p.pronargs - p.pronargdefaults <= 1 as takes_one,
                   %s as from_extension
            from %s
            join pg_proc p on p.proname = wanted.name
            join pg_namespace s on s.oid = p.pronamespace
            where %s and 'internal'::regtype::oid <> all (p.proargtypes)
            """.formatted(
                    Lookups.FIRST_USER_OID,
                    AllowedTypes.ABOUT_THE_SERVER,
                    Lookups.fromExtension("pg_proc", "p.oid"),
                    Lookups.WANTED,
                    Lookups.meant("pg_function_is_visible(p.oid)"));

    private static final String USERS_OPERATORS = """
            select wanted.schema, wanted.name
            from %s
            join pg_operator o on o.oprname = wanted.name and o.oid >= %s
            join pg_namespace s on s.oid = o.oprnamespace
            left join pg_proc p on p.oid = o.oprcode::oid
            where %s and not %s
            """.formatted(
                    Lookups.WANTED,
                    Lookups.FIRST_USER_OID,
                    Lookups.meant("pg_operator_is_visible(o.oid)"),
                    Lookups.fromExtension("pg_operator", "o.oid"));

    private final Lookups lookups;

    AllowedFunctions(Lookups lookups) {
        this.lookups = lookups;
    }

    /** @param casts the calls that name a type to which the query may cast */
    void check(Mentions mentions, Set<Name> casts) throws SQLException {
        Set<Name> names = new HashSet<>(mentions.calls);
        names.addAll(mentions.possibleCalls);
        names.addAll(mentions.attributes);
        Map<Name, List<Overload>> overloads = lookups
                .byName(
                        FUNCTIONS,
                        names,
                        row -> new Overload(
                                Lookups.wanted(row),
                                row.getBoolean("built_in"),
                                row.getBoolean("immutable"),
                                row.getBoolean("plain"),
                                row.getBoolean("takes_one"),
                                row.getBoolean("from_extension")))
                .stream()
                .collect(Collectors.groupingBy(Overload::name));
        for (Name call : mentions.calls) {
            if (overloads.containsKey(call) || !casts.contains(call)) {
                require(call, overloads.getOrDefault(call, List.of()), "calls ");
            }
        }
        for (Name call : mentions.possibleCalls) {
            if (overloads.containsKey(call)) {
                require(call, overloads.get(call), "may call ");
            }
        }
        for (Name attribute : mentions.attributes) {
            List<Overload> all = overloads.getOrDefault(attribute, List.of());
            if (all.stream().anyMatch(Overload::takesOne)) {
                require(attribute, all, "may, after a dot, call ");
            }
        }
        List<Name> operators = lookups.byName(USERS_OPERATORS, mentions.operators, Lookups::wanted);
        if (!operators.isEmpty()) {
            throw refusal("uses the operator " + operators.get(0) + ", which has a user-defined form");
        }
    }

    private static void require(Name name, List<Overload> overloads, String deed) {
        List<Overload> builtIn = overloads.stream().filter(Overload::builtIn).toList();
        boolean listed = ALSO_ALLOWED.contains(name.name()) || builtIn.stream().allMatch(Overload::immutable);
        if (!listed || name.name().matches(ABOUT_THE_SERVER) || builtIn.stream().noneMatch(Overload::plain)) {
            throw refusal(deed + name + ", which is not among the allowed functions");
        }
        if (!overloads.stream().allMatch(overload -> overload.builtIn() || overload.fromExtension())) {
            throw refusal(deed + name + ", which has a user-defined overload. Write pg_catalog." + name.name());
        }
    }

    private static RowcastException refusal(String deed) {
        return ErrorCode.NOT_ALLOWED.exception("the query " + deed);
    }

    private record Overload(
            Name name, boolean builtIn, boolean immutable, boolean plain, boolean takesOne, boolean fromExtension) {}
}

package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.internal.dialect.ReadSession.Calls;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks up by name what a query may call. Any overload counts, so a doubt costs a re-read and never misses one. */
final class CallFinder {

    private static final Set<String> TIMED_KEYWORDS =
            Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp", "tablesample");
    private static final Pattern MOVING_MOMENT =
            Pattern.compile("(?<![a-z])(now|today|tomorrow|yesterday)(?![a-z])", Pattern.CASE_INSENSITIVE);

    /** The stable built-ins that read the clock or the server's state. The others read only the session's settings. */
    private static final Pattern TIMED_THOUGH_STABLE = Pattern.compile("now|(transaction|statement)_timestamp"
            + "|current_setting|mxid_age|txid_.*|has_.*|.*_description|to_reg.*|pg_(?!typeof|column_size).*");

    private static final Pattern READS_TABLES =
            Pattern.compile("(query|cursor|table|schema|database)_to_xml.*|ts_stat|ts_rewrite");
    private static final Set<String> USES_SEQUENCE = Set.of("nextval", "setval", "currval", "lastval");

    // In turn: functions, where t.f may mean f(t); the operators that users made; and their casts.
    // An aggregate is always marked immutable, so its parts are asked. A stable operator in C, such as pg_trgm's %,
    // reads a setting, and would otherwise put every use of the built-in % on a timer.
    private static final String QUERY = """
            with given(called, fields, operators, names) as (
                select ?::pg_catalog.name[], ?::pg_catalog.name[], ?::pg_catalog.name[], ?::pg_catalog.name[])
            select p.proname, n.nspname = 'pg_catalog' and p.oid < 16384, p.prokind in ('a', 'w'), p.proretset,
                   greatest(p.provolatile::pg_catalog.text, (
                       select pg_catalog.max(part.provolatile::pg_catalog.text) from pg_catalog.pg_aggregate a
                       join pg_catalog.pg_proc part on part.oid in (a.aggtransfn, a.aggfinalfn, a.aggmtransfn)
                       where a.aggfnoid = p.oid and p.oid >= 16384))
            from given, pg_catalog.pg_proc p join pg_catalog.pg_namespace n on n.oid = p.pronamespace
            where p.proname = any(called || fields)
                and (n.nspname = any(names) or pg_catalog.pg_function_is_visible(p.oid))
                and (p.proname = any(called) or p.oid >= 16384 and p.pronargs - p.pronargdefaults <= 1 and exists(
                    select from pg_catalog.pg_type t where t.oid = p.proargtypes[0] and t.typtype in ('c', 'p')))
            union all
            select o.oprname, false, false, p.proretset,
                   case when p.provolatile = 's' and l.lanname in ('c', 'internal') then 'i'
                        else p.provolatile::pg_catalog.text end
            from given, pg_catalog.pg_operator o
            join pg_catalog.pg_proc p on p.oid = o.oprcode join pg_catalog.pg_language l on l.oid = p.prolang
            where o.oid >= 16384 and o.oprname = any(operators)
            union all
            select '', false, false, false, p.provolatile::pg_catalog.text
            from given, pg_catalog.pg_cast c
            join pg_catalog.pg_proc p on p.oid = c.castfunc join pg_catalog.pg_language l on l.oid = p.prolang
            where c.oid >= 16384 and l.lanname not in ('c', 'internal') and (c.castcontext = 'i' or '::' = any(operators))
            """;

    private final Set<String> called = new HashSet<>();
    private final Set<String> fields = new HashSet<>();
    private final Set<String> operators = new HashSet<>(Set.of("="));
    private final Set<String> qualifiers = new HashSet<>();
    private final Set<String> aggregates = new HashSet<>();
    private final Set<String> scalars = new HashSet<>();
    private final Set<String> setReturning = new HashSet<>();
    private boolean timed;
    private boolean readsUnknownTables;

    private CallFinder() {}

    static Calls find(Transactions transactions, List<List<Token>> texts, List<@Nullable String> binds)
            throws SQLException {
        CallFinder finder = new CallFinder();
        texts.forEach(finder::scan);
        finder.timed |= binds.stream().filter(Objects::nonNull).anyMatch(MOVING_MOMENT.asPredicate());
        List<@Nullable String> names =
                List.of(array(finder.called), array(finder.fields), array(finder.operators), array(finder.qualifiers));
        transactions
                .rows(
                        QUERY,
                        names,
                        row -> new Routine(
                                row.getString(1),
                                row.getBoolean(2),
                                row.getBoolean(3),
                                row.getBoolean(4),
                                row.getString(5)))
                .forEach(finder::judge);
        finder.aggregates.removeAll(finder.scalars);
        return new Calls(
                finder.aggregates,
                finder.setReturning,
                finder.timed || finder.readsUnknownTables,
                finder.readsUnknownTables);
    }

    private void scan(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.kind() == Token.Kind.STRING) {
                timed |= MOVING_MOMENT.matcher(token.text()).find();
            } else if (token.kind() == Token.Kind.OPERATOR || token.is("::")) {
                operators.add(token.text());
            } else if (token.is("cast")) {
                operators.add("::");
            } else if (token.isName()) {
                String name = PostgresNames.stored(token.text());
                String next = i + 1 < tokens.size() ? tokens.get(i + 1).keyword() : "";
                timed |= TIMED_KEYWORDS.contains(token.keyword());
                if (next.equals("(")) {
                    called.add(name);
                    timed |= name.equals("age") && hasOneArgument(tokens, i + 1);
                } else if (next.equals(".")) {
                    qualifiers.add(name);
                } else if (i > 0 && tokens.get(i - 1).is(".")) {
                    fields.add(name);
                }
            }
        }
    }

    private static boolean hasOneArgument(List<Token> tokens, int opening) {
        int depth = 0;
        for (Token token : tokens.subList(opening, tokens.size())) {
            depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
            if (depth == 0 || (depth == 1 && token.is(","))) {
                return depth == 0;
            }
        }
        return true;
    }

    private void judge(Routine routine) {
        String name = routine.name();
        (routine.aggregate() ? aggregates : scalars).add(name);
        if (routine.returnsSet()) {
            setReturning.add(name);
        }
        if (routine.volatility().equals("i")) {
            return;
        }
        if (routine.builtIn() && USES_SEQUENCE.contains(name)) {
            throw ErrorCode.INVALID_SQL.exception("a subscription only reads tables, but the query calls " + name);
        }
        readsUnknownTables |= !routine.builtIn() || READS_TABLES.matcher(name).matches();
        timed |= routine.volatility().equals("v")
                || TIMED_THOUGH_STABLE.matcher(name).matches();
    }

    private static String array(Set<String> names) {
        return names.stream()
                .map(name -> '"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(",", "{", "}"));
    }

    private record Routine(String name, boolean builtIn, boolean aggregate, boolean returnsSet, String volatility) {}
}

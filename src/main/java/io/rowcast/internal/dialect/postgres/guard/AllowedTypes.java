package io.rowcast.internal.dialect.postgres.guard;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The types that a client's query may name: built-in ones, and those that its tables are made of. So no other type can
 * occur in it, and only the casts and constraints of these can run.
 */
final class AllowedTypes {

    /** Built-in types that look names up in the catalogs, hold the server's own structures, or load XML. */
    static final String ABOUT_THE_SERVER =
            "^_?(reg(?!config$).*|pg_.*|aclitem|xml|cstring|refcursor|.*trigger|.*_handler)$";

    private static final String PARTS = """
            with recursive part(oid) as (
                select reltype from pg_class where oid = any (?::oid[])
                union
                select inner_type.oid
                from part join pg_type t on t.oid = part.oid, lateral (
                    select unnest(array[t.typelem, t.typbasetype, t.typarray])
                    union all
                    select atttypid from pg_attribute where attrelid = t.typrelid and attnum > 0
                    union all
                    select unnest(array[rngtypid, rngsubtype, rngmultitypid]) from pg_range
                    where t.oid in (rngtypid, rngmultitypid)) inner_type(oid)
                where inner_type.oid <> 0::oid)
            select oid from part
            """;

    private static final String NAMED = """
            select wanted.schema, wanted.name, t.oid, t.typtype = 'c' as composite, t.oid < %s as built_in,
                   s.nspname = 'pg_catalog' and t.typname !~ '%s' as plain
            from %s
            join pg_type t on t.typname = wanted.name
            join pg_namespace s on s.oid = t.typnamespace
            where %s
            """.formatted(
            Lookups.FIRST_USER_OID, ABOUT_THE_SERVER, Lookups.WANTED, Lookups.meant("pg_type_is_visible(t.oid)"));

    // The JSON builders apply a cast to json unasked. A domain's constraints run for a literal array of it.
    private static final String USERS_CODE = """
            with present(oid) as (select unnest(?::oid[]) union select oid from pg_type where oid < %1$s)
            select 'the cast from ' || c.castsource::regtype::text || ' to ' || c.casttarget::regtype::text as what,
                   c.castcontext = 'e' and c.casttarget::regtype::text not in ('json', 'jsonb') as needs_cast
            from pg_cast c join pg_proc p on p.oid = c.castfunc
            where c.oid >= %1$s and c.castsource in (table present) and c.casttarget in (table present) and not %2$s
            union all
            select 'a constraint of the domain ' || k.contypid::regtype::text, false
            from pg_constraint k
            join pg_depend d on d.classid = 'pg_constraint'::regclass and d.objid = k.oid
            left join pg_operator o on d.refclassid = 'pg_operator'::regclass and o.oid = d.refobjid
            join pg_proc p on p.oid = case when d.refclassid = 'pg_proc'::regclass then d.refobjid else o.oprcode::oid end
            where k.contypid in (table present) and p.oid >= %1$s and not %3$s
            union all
            select 'the ordering of ' || c.opcintype::regtype::text, false
            from pg_opclass c
            join pg_am m on m.oid = c.opcmethod and m.amname in ('btree', 'hash')
            join pg_amproc a on a.amprocfamily = c.opcfamily
            join pg_proc p on p.oid = a.amproc::oid
            where c.opcdefault and c.opcintype in (table present) and p.oid >= %1$s and not %3$s
            """.formatted(
                    Lookups.FIRST_USER_OID,
                    Lookups.fromExtension("pg_cast", "c.oid"),
                    Lookups.fromExtension("pg_proc", "p.oid"));

    private final Lookups lookups;

    AllowedTypes(Lookups lookups) {
        this.lookups = lookups;
    }

    /** Returns the names that mean an allowed type. */
    Set<Name> check(Mentions mentions, Collection<Long> relations) throws SQLException {
        Set<Long> parts = new HashSet<>(lookups.rows(PARTS, row -> row.getLong("oid"), relations));
        Set<Name> names = new LinkedHashSet<>(mentions.types);
        names.addAll(mentions.possibleTypes);
        names.addAll(mentions.calls);
        names.addAll(mentions.possibleCalls);
        names.addAll(mentions.hasScalarAttributes ? mentions.attributes : Set.of());
        Set<Name> allowed = new HashSet<>();
        List<Type> types = lookups.byName(
                NAMED,
                names,
                row -> new Type(
                        Lookups.wanted(row),
                        row.getBoolean("built_in") ? row.getBoolean("plain") : parts.contains(row.getLong("oid")),
                        row.getBoolean("composite")));
        for (Type type : types) {
            // The server never takes a call for a cast to a composite type, so a table may be named like a function.
            if (type.allowed() && (!type.composite() || mentions.types.contains(type.name()))) {
                allowed.add(type.name());
            } else if (!type.allowed() && (!type.composite() || mentions.possibleTypes.contains(type.name()))) {
                throw notAllowed(type.name());
            }
        }
        for (Name name : mentions.types) {
            if (!allowed.contains(name)) {
                throw notAllowed(name);
            }
        }
        refuseUsersCode(parts, mentions.hasCast);
        return allowed;
    }

    private void refuseUsersCode(Set<Long> types, boolean hasCast) throws SQLException {
        for (Code code :
                lookups.rows(USERS_CODE, row -> new Code(row.getString("what"), row.getBoolean("needs_cast")), types)) {
            if (hasCast || !code.needsCast()) {
                throw ErrorCode.NOT_ALLOWED.exception(
                        "the query may run " + code.what() + ", which calls a user-defined function");
            }
        }
    }

    private static RowcastException notAllowed(Name type) {
        return ErrorCode.NOT_ALLOWED.exception("the query uses the type " + type
                + ", which is neither an allowed built-in type nor that of a column of its tables");
    }

    private record Type(Name name, boolean allowed, boolean composite) {}

    private record Code(String what, boolean needsCast) {}
}

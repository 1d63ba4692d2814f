package io.rowcast.internal.dialect.postgres.access;

/**
 * The one statement, and so the one snapshot, that reads who may read what. It uses only catalogs that every role may
 * read. A row has a kind, the number of an object, its fields, and two lists. Roles are given by their numbers.
 */
final class AccessQuery {

    private static final String ROLES = """
            select 'role' as kind, r.oid as id,
                   array[r.rolname::pg_catalog.text, r.rolsuper::pg_catalog.text, r.rolbypassrls::pg_catalog.text,
                         r.rolinherit::pg_catalog.text, (r.oid = d.datdba)::pg_catalog.text] as fields,
                   m.inherits as roles, m.member_of as items
            from pg_catalog.pg_roles r
            join pg_catalog.pg_database d on d.datname = pg_catalog.current_database()
            left join (select member, pg_catalog.array_agg(roleid::pg_catalog.text) filter (where %s) as inherits,
                              pg_catalog.array_agg(roleid::pg_catalog.text) as member_of
                       from pg_catalog.pg_auth_members group by member) m on m.member = r.oid
            """;

    private static final String SCHEMAS =
            """
            select 'schema', oid, array[nspname::pg_catalog.text,
                                        (nspname = any(pg_catalog.current_schemas(true)))::pg_catalog.text], %s, null
            from pg_catalog.pg_namespace where nspname !~ '^pg_'
            """.formatted(grantees("coalesce(nspacl, pg_catalog.acldefault('n', nspowner))", "USAGE"));

    // A view's tree stands for its definition, because printing that would wait for locks on its tables.
    private static final String RELATIONS = """
            select 'relation', c.oid,
                   array[n.nspname::pg_catalog.text, c.relname::pg_catalog.text, c.relowner::pg_catalog.text,
                         c.relrowsecurity::pg_catalog.text, c.relforcerowsecurity::pg_catalog.text],
                   %s,
                   array(select attname::pg_catalog.text from pg_catalog.pg_attribute
                         where attrelid = c.oid and attnum > 0 and not attisdropped)
            from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
            where c.relkind in ('r', 'p', 'v', 'm', 'f') and n.nspname !~ '^pg_' and n.nspname <> 'information_schema'
            union all
            select 'column', attrelid, array[attname::pg_catalog.text], %s, null from pg_catalog.pg_attribute
            where attrelid >= 16384 and attacl is not null and attnum > 0 and not attisdropped
            union all
            select 'view', c.oid,
                   array[exists(select from pg_catalog.pg_options_to_table(c.reloptions)
                                where case when option_name = 'security_invoker' then option_value::pg_catalog.bool end
                               )::pg_catalog.text,
                         w.ev_action::pg_catalog.text],
                   null, array(select oid::pg_catalog.text from pg_catalog.pg_proc where proname = 'pg_has_role')
            from pg_catalog.pg_class c join pg_catalog.pg_rewrite w on w.ev_class = c.oid and w.ev_type = '1'
            where c.relkind = 'v' and c.oid >= 16384
            """.formatted(
                    grantees("coalesce(c.relacl, pg_catalog.acldefault('r', c.relowner))", "SELECT"),
                    grantees("attacl", "SELECT"));

    private static final String POLICIES = """
            select 'policy', p.polrelid,
                   array[p.polpermissive::pg_catalog.text, pg_catalog.pg_get_expr(p.polqual, p.polrelid),
                         p.polqual::pg_catalog.text],
                   p.polroles::pg_catalog.text[], null
            from pg_catalog.pg_policy p join pg_catalog.pg_class c on c.oid = p.polrelid
            where c.relrowsecurity and c.relpersistence <> 't' and p.polcmd in ('r', '*') and p.polqual is not null
            """;

    private static final String ROUTINES =
            """
            select 'routine', p.oid,
                   array[n.nspname::pg_catalog.text, p.proname::pg_catalog.text,
                         pg_catalog.oidvectortypes(p.proargtypes),
                         pg_catalog.pg_function_is_visible(p.oid)::pg_catalog.text,
                         (p.pronargs - p.pronargdefaults)::pg_catalog.text, p.pronargs::pg_catalog.text,
                         pg_catalog.format_type(p.prorettype, -1),
                         (l.lanname = 'sql' and p.prokind = 'f' and p.pronargs = 0 and p.proallargtypes is null
                             and p.proconfig is null and not p.proretset and t.typtype in ('b', 'e'))::pg_catalog.text,
                         (coalesce(p.proconfig::pg_catalog.text, '') ~ 'search_path=')::pg_catalog.text,
                         case when p.prosecdef then p.proowner::pg_catalog.text else '' end,
                         (p.prosqlbody is null)::pg_catalog.text,
                         case when p.prosqlbody is not null then pg_catalog.pg_get_function_sqlbody(p.oid)
                              when l.lanname in ('sql', 'plpgsql') then p.prosrc else '' end,
                         pg_catalog.concat_ws(' ', l.lanname, p.provolatile, p.proisstrict, p.proconfig, p.probin,
                             pg_catalog.pg_get_function_arguments(p.oid), pg_catalog.pg_get_function_result(p.oid),
                             case when l.lanname not in ('sql', 'plpgsql') then p.prosrc end, a.agginitval),
                         pg_catalog.concat(p.prosqlbody, p.proargdefaults, ' :funcid ', a.aggtransfn::pg_catalog.oid,
                             ' :funcid ', a.aggfinalfn::pg_catalog.oid)],
                   %s, null
            from pg_catalog.pg_proc p
            join pg_catalog.pg_namespace n on n.oid = p.pronamespace
            join pg_catalog.pg_language l on l.oid = p.prolang
            join pg_catalog.pg_type t on t.oid = p.prorettype
            left join pg_catalog.pg_aggregate a on a.aggfnoid::pg_catalog.oid = p.oid
            where p.oid >= 16384 and n.nspname !~ '^pg_(toast_)?temp_'
            """.formatted(grantees("coalesce(p.proacl, pg_catalog.acldefault('f', p.proowner))", "EXECUTE"));

    private static final String DEFAULTS = """
            select 'default', 0, array[name], null, null
            from pg_catalog.pg_db_role_setting s, pg_catalog.unnest(s.setconfig) setting,
                pg_catalog.lower(pg_catalog.split_part(setting, '=', 1) collate "C") name
            where name like '%.%'
                and s.setrole in (0, (select oid from pg_catalog.pg_roles where rolname = session_user))
                and s.setdatabase in (
                    0, (select oid from pg_catalog.pg_database where datname = pg_catalog.current_database()))
            """;

    private AccessQuery() {}

    static String sql(int majorVersion) {
        String inherited = majorVersion >= Role.INHERITS_BY_GRANT ? "inherit_option" : "true";
        return String.join("union all\n", ROLES.formatted(inherited), SCHEMAS, RELATIONS, POLICIES, ROUTINES, DEFAULTS);
    }

    /** An empty list can have no dimensions, which {@code aclexplode} refuses. */
    private static String grantees(String acl, String privilege) {
        return "array(select grantee::pg_catalog.text from pg_catalog.aclexplode(case when pg_catalog.cardinality("
                + acl + ") > 0 then " + acl + " end) where privilege_type = '" + privilege + "')";
    }
}

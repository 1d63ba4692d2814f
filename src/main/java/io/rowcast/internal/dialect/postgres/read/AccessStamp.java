package io.rowcast.internal.dialect.postgres.read;

/** Sums up the versions of the catalog rows from which access rules are read. It waits for no lock on a user's table. */
final class AccessStamp {

    private static final String RELATIONS =
            "pg_catalog.pg_class where oid >= 16384 and relpersistence <> 't' and relkind in ('r', 'p', 'v', 'm', 'f')";

    static final String SQL = "select pg_catalog.concat("
            + String.join(
                    ", ' ', ",
                    // Only a superuser may see the versions of roles.
                    sum("(rolname, rolsuper, rolbypassrls, rolinherit)", "oid", "pg_catalog.pg_roles"),
                    sum("xmin", "member", "pg_catalog.pg_auth_members"),
                    sum("xmin", "oid", "pg_catalog.pg_database where datname = pg_catalog.current_database()"),
                    sum("xmin", "oid", "pg_catalog.pg_namespace"),
                    sum("xmin", "oid", RELATIONS),
                    sum(
                            "xmin",
                            "attrelid",
                            "pg_catalog.pg_attribute where attrelid >= 16384 and attnum > 0"
                                    + " and attrelid in (select oid from " + RELATIONS + ")"),
                    sum("xmin", "oid", "pg_catalog.pg_policy"),
                    sum("xmin", "setrole", "pg_catalog.pg_db_role_setting"),
                    // The configuration may give a custom setting a value.
                    "pg_catalog.pg_conf_load_time()",
                    sum("xmin", "oid", "pg_catalog.pg_rewrite where oid >= 16384"),
                    sum("xmin", "oid", "pg_catalog.pg_proc where oid >= 16384"),
                    sum("xmin", "oid", "pg_catalog.pg_enum"))
            + ")";

    private AccessStamp() {}

    private static String sum(String version, String id, String rows) {
        return "(select pg_catalog.sum(pg_catalog.hashtextextended(" + version + "::pg_catalog.text, " + id
                + "::pg_catalog.int8)) from " + rows + ")";
    }
}

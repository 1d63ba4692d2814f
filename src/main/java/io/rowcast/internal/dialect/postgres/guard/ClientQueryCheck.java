package io.rowcast.internal.dialect.postgres.guard;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks one query, and the definitions of the views that it reads. */
public final class ClientQueryCheck {

    private static final String RELATION =
            """
            select c.oid, c.relkind = 'v' as view
            from %s
            join pg_class c on c.relname = wanted.name and c.oid >= %s
            join pg_namespace s on s.oid = c.relnamespace
            where %s
            """.formatted(Lookups.WANTED, Lookups.FIRST_USER_OID, Lookups.meant("pg_table_is_visible(c.oid)"));

    /** A table, the tables of which it is a partition, and all whose rows a read of it includes. */
    private static final String FAMILY = """
            with recursive own(oid) as (select unnest(?::oid[])),
            above(oid) as (
                table own
                union
                select i.inhparent from above a join pg_class c on c.oid = a.oid and c.relispartition
                join pg_inherits i on i.inhrelid = a.oid),
            below(oid) as (table own union select i.inhrelid from below b join pg_inherits i on i.inhparent = b.oid)
            select s.nspname, c.relname, c.oid in (table above) as holds_it, c.relispartition, c.relrowsecurity
            from (table above union table below) family
            join pg_class c on c.oid = family.oid
            join pg_namespace s on s.oid = c.relnamespace
            """;

    private static final String DEFINITION = "select coalesce(pg_get_viewdef((?::oid[])[1]), '') as definition";

    private final Lookups lookups;
    private final SyntaxRules syntax;
    private final Set<QualifiedName> readable;

    /** A view is among these but has not passed while it is being checked, which ends a cycle. */
    private final Set<Long> seen = new HashSet<>();

    private final Set<Long> passed = new HashSet<>();
    private @Nullable QualifiedName secured;

    private ClientQueryCheck(Connection connection, SyntaxRules syntax, Set<QualifiedName> readable) {
        this.lookups = new Lookups(connection);
        this.syntax = syntax;
        this.readable = readable;
    }

    /** The connection must have the search path under which the query will run. Returns a table with row security. */
    public static Optional<QualifiedName> run(
            Connection connection, SyntaxRules syntax, List<Token> query, Set<QualifiedName> readable)
            throws SQLException {
        ClientQueryCheck check = new ClientQueryCheck(connection, syntax, readable);
        check.check(MentionFinder.in(query));
        return Optional.ofNullable(check.secured);
    }

    private void check(Mentions mentions) throws SQLException {
        for (Name name : mentions.relations) {
            // One answer for all, so that it does not tell which other tables exist.
            if (!isReadable(name)) {
                throw ErrorCode.NOT_ALLOWED.exception("the query reads " + name
                        + ", which is not a watched table or an allowed view of watched tables");
            }
        }
        Set<Name> types = new AllowedTypes(lookups).check(mentions, passed);
        new AllowedFunctions(lookups).check(mentions, types);
    }

    private boolean isReadable(Name name) throws SQLException {
        List<Relation> found = lookups.byName(
                RELATION, List.of(name), row -> new Relation(row.getLong("oid"), row.getBoolean("view")));
        if (found.size() != 1) {
            return false;
        }
        Relation relation = found.get(0);
        if (seen.add(relation.oid())
                && (relation.view() ? isReadableView(relation.oid()) : isReadableTable(relation.oid()))) {
            passed.add(relation.oid());
        }
        return passed.contains(relation.oid());
    }

    private boolean isReadableTable(long oid) throws SQLException {
        List<Member> family = lookups.rows(
                FAMILY,
                row -> new Member(
                        new QualifiedName(row.getString("nspname"), row.getString("relname")),
                        row.getBoolean("holds_it"),
                        row.getBoolean("relispartition"),
                        row.getBoolean("relrowsecurity")),
                List.of(oid));
        QualifiedName watched = family.stream()
                .filter(member -> member.holdsIt() && readable.contains(member.name()))
                .map(Member::name)
                .findFirst()
                .orElse(null);
        if (watched != null && family.stream().anyMatch(Member::rowSecurity)) {
            secured = watched;
        }
        return watched != null
                && family.stream()
                        .allMatch(member -> member.holdsIt() || member.partition() || readable.contains(member.name()));
    }

    private boolean isReadableView(long oid) throws SQLException {
        String definition = lookups.rows(DEFINITION, row -> row.getString("definition"), List.of(oid))
                .get(0);
        try {
            Mentions mentions = MentionFinder.in(syntax.tokensWithoutPlaceholders(definition));
            check(mentions);
            // Otherwise it has data of its own.
            return !mentions.relations.isEmpty();
        } catch (RowcastException notForTheClientToKnow) {
            return false;
        }
    }

    private record Relation(long oid, boolean view) {}

    private record Member(QualifiedName name, boolean holdsIt, boolean partition, boolean rowSecurity) {}
}

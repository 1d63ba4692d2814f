package io.rowcast.benchmarks.rules;

import io.rowcast.throwaway.ThrowawayPostgres;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A help desk in PostgreSQL, from which the engine reads its rules, its memberships and its first rows. */
final class DeskDatabase {

    static final String ROLE = "desk_agent";

    private DeskDatabase() {}

    /** Returns its URL. */
    static String create(ThrowawayPostgres postgres, HelpDesk desk, String policy) {
        String database = postgres.createDatabase();
        String tickets = desk.tickets().stream()
                .map(row -> "(" + row.id() + "," + row.owner() + "," + row.team() + ",'" + row.status() + "',"
                        + row.amount() + ")")
                .collect(Collectors.joining(","));
        String members = IntStream.range(0, desk.people())
                .boxed()
                .flatMap(person -> desk.teamsOf(person).stream().map(team -> "(" + person + "," + team + ")"))
                .collect(Collectors.joining(","));
        postgres.execute(database, HelpDesk.TABLES + """
                insert into tickets values %s;
                insert into members values %s;
                create index on tickets (team);
                analyze;
                do $$ begin create role desk_agent; exception when duplicate_object then null; end $$;
                grant select on tickets, members to desk_agent;
                alter table tickets enable row level security;
                create policy visible on tickets using (%s)""".formatted(tickets, members, policy));
        return postgres.url(database);
    }
}

package io.rowcast.benchmarks.rules;

import io.rowcast.engine.Query;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A kind of policy, and the condition that gives a person the same rows without it. */
enum RuleScenario {
    IDENTITY("owner = current_setting('app.user_id')::bigint"),
    SET("team = any (string_to_array(current_setting('app.teams'), ',')::int[])"),
    /** IN folds to the same, but PostgreSQL would go through the whole table for each caller's first read. */
    MEMBERSHIP("team = any (array(select team from members where person = current_setting('app.user_id')::bigint))");

    private static final String QUERY = "select id, owner, team, status, amount from tickets where status <> ?";

    final String policy;

    /** How subscriptions come by their rows. */
    enum Side {
        /** All have the same query, each as its own caller. */
        POLICY,
        /** Each query names its owner or its teams. */
        BASELINE
    }

    RuleScenario(String policy) {
        this.policy = policy;
    }

    Query query(Side side, int person, HelpDesk desk) {
        if (side == Side.POLICY) {
            return Query.of(QUERY, Ticket.CLOSED);
        }
        List<Integer> teams = desk.teamsOf(person);
        return this == IDENTITY
                ? Query.of(QUERY + " and owner = ?", Ticket.CLOSED, person)
                : Query.of(QUERY + " and team in (?, ?, ?)", Ticket.CLOSED, teams.get(0), teams.get(1), teams.get(2));
    }

    /** The people whose result has the row. */
    List<Integer> audience(@Nullable Ticket ticket, HelpDesk desk) {
        if (ticket == null || ticket.status().equals(Ticket.CLOSED)) {
            return List.of();
        }
        return this == IDENTITY ? List.of((int) ticket.owner()) : desk.membersOf(ticket.team());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

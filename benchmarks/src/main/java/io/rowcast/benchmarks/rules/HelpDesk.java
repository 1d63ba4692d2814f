package io.rowcast.benchmarks.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** People, their teams and their tickets, and an endless series of changes. It is the same for the same number of people. */
final class HelpDesk {

    static final String TABLES = """
            create table tickets (id bigint primary key, owner bigint, team int, status text, amount int);
            create table members (person bigint, team int, primary key (person, team));
            """;

    private static final int TICKETS_EACH = 10;
    private static final int TEAMS_EACH = 3;
    private static final List<String> STATUSES = List.of("s0", "s1", "s2", "s3", "s4", "s5", "s6", Ticket.CLOSED);

    private final SplittableRandom random = new SplittableRandom(42);
    private final int people;
    private final List<List<Integer>> teamsOf = new ArrayList<>();
    private final List<List<Integer>> membersOf = new ArrayList<>();
    private final List<Ticket> tickets = new ArrayList<>();
    private long lastId;

    /** An insert, an update or a delete. */
    record Write(@Nullable Ticket before, @Nullable Ticket after) {}

    /** There are as many teams as people. */
    HelpDesk(int people) {
        this.people = people;
        IntStream.range(0, people).forEach(team -> membersOf.add(new ArrayList<>()));
        for (int person = 0; person < people; person++) {
            List<Integer> teams = IntStream.generate(() -> random.nextInt(people))
                    .distinct()
                    .limit(TEAMS_EACH)
                    .boxed()
                    .toList();
            teamsOf.add(teams);
            for (int team : teams) {
                membersOf.get(team).add(person);
            }
        }
        IntStream.range(0, people * TICKETS_EACH).forEach(i -> tickets.add(draw(++lastId)));
    }

    int people() {
        return people;
    }

    List<Integer> teamsOf(int person) {
        return teamsOf.get(person);
    }

    List<Integer> membersOf(int team) {
        return membersOf.get(team);
    }

    List<Ticket> tickets() {
        return tickets;
    }

    /** Of each five changes, two edit a ticket, one gives it another owner and team, one deletes and one inserts. */
    List<Write> change(int count) {
        List<Write> writes = new ArrayList<>();
        while (writes.size() < count) {
            int at = random.nextInt(tickets.size());
            Ticket old = tickets.get(at);
            int choice = random.nextInt(4);
            Ticket drawn = draw(choice == 0 ? ++lastId : old.id());
            Ticket next =
                    choice < 2 ? drawn : new Ticket(old.id(), old.owner(), old.team(), drawn.status(), drawn.amount());
            tickets.set(at, next);
            if (choice == 0) {
                writes.add(new Write(old, null));
            }
            writes.add(new Write(choice == 0 ? null : old, next));
        }
        return writes;
    }

    private Ticket draw(long id) {
        return new Ticket(
                id,
                random.nextInt(people),
                random.nextInt(people),
                STATUSES.get(random.nextInt(STATUSES.size())),
                random.nextInt(10_000_000));
    }
}

package io.rowcast.spring.oracle;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes teams, tasks, parts and votes. Values come from small ranges, so that rows often cross a filter's edge. */
final class TaskWorkload implements Workload {

    static final int TEAMS = 8;
    static final int TASKS = 70;
    static final String[] STATES = {"open", "held", "done"};
    static final String[] REGIONS = {"north", "south", "Øst"};

    @Override
    public String fill(Dice dice) {
        return IntStream.range(0, 100)
                .mapToObj(
                        n -> n < 15 ? newTeam(dice) : n < 75 ? newTask(dice) : n < 95 ? newParts(dice) : newVotes(dice))
                .collect(Collectors.joining(";\n"));
    }

    @Override
    public String truncate(Dice dice) {
        return dice.pick("truncate tasks, parts, votes", "truncate teams cascade") + ";\n" + fill(dice);
    }

    @Override
    public String write(Dice dice) {
        return switch (dice.between(0, 9)) {
            case 0, 1, 2 -> newTask(dice);
            case 3, 4, 5, 6 -> changeTasks(dice);
            case 7 -> changeTeams(dice);
            case 8 -> changeParts(dice);
            default -> changeVotes(dice);
        };
    }

    private static String changeTasks(Dice dice) {
        String one = " where id = " + task(dice);
        String some = dice.oneIn(4) ? " where id % 5 = " + dice.between(0, 4) : one;
        return switch (dice.between(0, 10)) {
            case 0, 1 -> "update tasks set state = " + text(dice, STATES) + some;
            case 2 -> "update tasks set points = " + points(dice) + ", cost = " + money(dice) + some;
            case 3 -> "update tasks set points = (points + 1) % 10" + some;
            case 4 -> "update tasks set due = " + due(dice) + ", team_id = " + existingTeam(dice) + some;
            case 5 -> "update tasks set body = " + body(dice) + one;
            case 6 -> "update tasks set state = state" + some;
            case 7 -> changeKey("tasks", task(dice), task(dice));
            case 8 -> swapKeys(task(dice), task(dice));
            case 9 -> "with gone as (delete from tasks" + one + " returning *) insert into tasks select * from gone";
            default -> "delete from tasks" + one;
        };
    }

    private static String changeTeams(Dice dice) {
        return switch (dice.between(0, 7)) {
            case 0 -> "delete from teams where id = " + team(dice);
            case 1, 2 -> changeKey("teams", team(dice), team(dice));
            case 3, 4 -> "update teams set region = " + text(dice, REGIONS) + " where id = " + team(dice);
            default -> newTeam(dice);
        };
    }

    private static String changeParts(Dice dice) {
        String some = " where task_id % 9 = " + dice.between(0, 8);
        return switch (dice.between(0, 4)) {
            case 0 -> "update parts set quantity = " + dice.between(0, 5) + some;
            case 1 -> "update parts set price = " + money(dice) + some;
            case 2 -> "delete from parts" + some + " and number = " + dice.between(1, 3);
            default -> newParts(dice);
        };
    }

    private static String changeVotes(Dice dice) {
        String one = " where ctid = (select ctid from votes offset " + dice.between(0, 10) + " limit 1)";
        return switch (dice.between(0, 4)) {
            case 0 -> "update votes set choice = " + text(dice, "yes", "no") + one;
            case 1 -> "delete from votes" + one;
            case 2 -> "delete from votes where team_id = " + dice.between(1, 3);
            default -> newVotes(dice);
        };
    }

    static String changeKey(String table, int from, int to) {
        return "update %1$s set id = %3$d where id = %2$d and not exists (select from %1$s where id = %3$d)"
                .formatted(table, from, to);
    }

    private static String swapKeys(int first, int second) {
        return String.join(
                ";\n",
                changeKey("tasks", first, -first),
                changeKey("tasks", second, first),
                changeKey("tasks", -first, second));
    }

    private static String newTeam(Dice dice) {
        return "insert into teams values (%d, '%s', %s) on conflict do nothing"
                .formatted(team(dice), dice.pick("red", "blue", "it''s"), text(dice, REGIONS));
    }

    private static String newTask(Dice dice) {
        return "insert into tasks values (%d, %s, %s, %s, %s, %s, %s) on conflict (id) do update set cost = excluded.cost"
                .formatted(
                        task(dice),
                        existingTeam(dice),
                        text(dice, STATES),
                        points(dice),
                        money(dice),
                        due(dice),
                        body(dice));
    }

    private static String newParts(Dice dice) {
        return "insert into parts select id, n, %s, n from tasks, generate_series(1, %d) n where id = %d on conflict do nothing"
                .formatted(money(dice), dice.between(1, 3), task(dice));
    }

    private static String newVotes(Dice dice) {
        return "insert into votes select %d, %s from generate_series(1, %d)"
                .formatted(dice.between(1, 3), text(dice, "yes", "no"), dice.between(1, 3));
    }

    private static int team(Dice dice) {
        return dice.between(1, TEAMS);
    }

    private static int task(Dice dice) {
        return dice.between(1, TASKS);
    }

    private static String existingTeam(Dice dice) {
        return "(select id from teams where id = " + team(dice) + ")";
    }

    private static String points(Dice dice) {
        return orNull(dice, String.valueOf(dice.between(0, 9)));
    }

    private static String money(Dice dice) {
        return orNull(dice, dice.between(0, 99) + dice.pick(".00", ".50", ".99"));
    }

    private static String due(Dice dice) {
        return orNull(dice, "'2030-01-0%d 12:00:00.25+02'".formatted(dice.between(1, 9)));
    }

    private static String body(Dice dice) {
        return orNull(dice, "repeat('%s', %d)".formatted(dice.pick("A", "B"), dice.oneIn(3) ? 5000 : 2));
    }

    private static String text(Dice dice, String... choices) {
        return orNull(dice, "'" + dice.pick(choices) + "'");
    }

    private static String orNull(Dice dice, String value) {
        return dice.oneIn(7) ? "null" : value;
    }
}

package io.rowcast.spring.oracle;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Transfers, grants and revocations among other writes, on the tables of {@code policies.sql}. */
final class PolicyWorkload implements Workload {
    private static final int DOCS = 40;
    private static final int PROJECTS = 5;
    private static final int MEMBERS = 12;

    @Override
    public String fill(Dice dice) {
        return IntStream.range(0, DOCS)
                .mapToObj(id -> doc(id, dice)
                        + (id < MEMBERS ? member(id, dice) : "")
                        + (id < PROJECTS ? project(id, dice) : ""))
                .collect(Collectors.joining());
    }

    @Override
    public String write(Dice dice) {
        int doc = dice.between(0, DOCS - 1);
        int member = dice.between(0, MEMBERS - 1);
        String update = "update docs set mark = default, ";
        return switch (dice.between(0, 11)) {
            case 0, 1 -> update + "owner = " + person(dice) + " where id = " + doc;
            case 2 -> update + "project = " + anyProject(dice) + ", team = " + team(dice) + " where id = " + doc;
            case 3 -> update + "n = " + dice.between(0, 6) + " where id % 10 = " + doc % 10;
            case 4 -> update + "id = " + dice.between(0, DOCS - 1) + " where id = " + doc;
            case 5 -> "delete from docs where id = " + doc;
            case 6, 7 -> doc(doc, dice) + doc(dice.between(0, DOCS - 1), dice);
            case 8 ->
                "with gone as (delete from members where id = %d returning project) %s n = %d where project in (table gone)"
                        .formatted(member, update, dice.between(0, 6));
            case 9, 10 -> "delete from members where id = " + member + ";" + member(member, dice);
            default ->
                "update projects set mark = default, lead = %s, open = %s where id = %s"
                        .formatted(person(dice), dice.oneIn(2), anyProject(dice));
        };
    }

    @Override
    public String truncate(Dice dice) {
        return "truncate " + dice.pick("members", "members", "docs", "docs, members, projects") + ";" + fill(dice);
    }

    private static String doc(int id, Dice dice) {
        return "insert into docs values (%d, %s, %s, %s, %s, %d, '2025-01-01 0%d:30') on conflict do nothing;"
                .formatted(
                        id,
                        person(dice),
                        team(dice),
                        anyProject(dice),
                        !dice.oneIn(3),
                        dice.between(0, 6),
                        dice.between(0, 3));
    }

    private static String member(int id, Dice dice) {
        return "insert into members values (%d, %s, %s, %s) on conflict do nothing;"
                .formatted(id, dice.oneIn(4) ? team(dice) : person(dice), anyProject(dice), !dice.oneIn(4));
    }

    private static String project(int id, Dice dice) {
        return "insert into projects values (%d, %s, %s) on conflict do nothing;"
                .formatted(id, person(dice), dice.oneIn(2));
    }

    private static String person(Dice dice) {
        return dice.oneIn(8) ? "null" : dice.pick("'oracle_ann'", "'oracle_bob'", "'cy'", "'dee'");
    }

    private static String team(Dice dice) {
        return dice.pick("'red'", "'blue'", "'green'", "null");
    }

    private static String anyProject(Dice dice) {
        return dice.oneIn(10) ? "null" : Integer.toString(dice.between(0, PROJECTS - 1));
    }
}

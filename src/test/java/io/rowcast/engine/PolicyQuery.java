package io.rowcast.engine;

import io.rowcast.engine.PolicyRun.Hazard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** A query on the tables of a {@link PolicyGenerator}. None leaves the database a choice of rows. */
record PolicyQuery(Shape shape, String sql) {
    private static final List<String> FILTERS = List.of(
            "true",
            "true",
            "n > 1",
            "n in (0, 2, 4) or open",
            "team = 'red'",
            "project < 4",
            "body > 'B'",
            "tenant = 1");
    private static final String WINDOWS = "tumble(docs, at, '1 hour')";
    private static final String MARK_AS_NUMBER = "cast(case when divisor = 0 then mark else '1' end as int)";

    enum Shape {
        FILTER(
                "select id, owner, n, mark from docs where %s",
                "select * from docs where %s",
                "select n, team from docs where %s",
                "select id, body, mark from docs where %s",
                "select id, person, mark from members",
                "select id, mark from projects"),
        KEYLESS("select doc, mark from notes", "select owner from notes"),
        AGGREGATE(
                "select count(*), sum(n) from docs where %s",
                "select owner, count(*), sum(n) from docs where %s group by owner",
                "select mark, count(*) from docs where %s group by mark",
                "select project, min(mark), max(n) from docs where %s group by project"),
        WINDOW(
                "select window_start, count(*), sum(n) from " + WINDOWS + " where %s group by window_start",
                "select id, window_start, mark from " + WINDOWS + " where %s"),
        JOIN(
                "select d.id, d.mark, p.mark as other from docs d join projects p on p.id = d.project",
                "select p.id, p.mark, d.mark as other from projects p left join docs d on p.id = d.project and d.n > 3",
                "select a.mark, b.mark as other from docs a join docs b on a.n = b.id",
                "select m.person, count(*), max(d.mark) from members m join docs d using (project) group by m.person",
                "select mark from notes where not exists (select from docs where docs.id = notes.doc)",
                "select id, mark from docs where project in (select project from members where active) and (%s)"),
        TOP(
                "select id, mark from docs where %s order by n desc, id limit 3",
                "select id, mark from docs where %s order by mark desc limit 2 offset 1",
                "select project, count(*) from docs group by project order by count(*) desc, project limit 2"),
        DISTINCT("select distinct owner, team from docs where %s", "select count(distinct project) from docs where %s"),
        INSPECTED(
                "select mark from docs where %s union select mark from projects",
                "select id, mark, rank() over (order by n) from docs where %s"),
        FRAGILE(
                "select id, mark, " + MARK_AS_NUMBER + " as one from docs",
                "select id, mark from docs where " + MARK_AS_NUMBER + " = 1",
                "select id, mark from docs where 12 / divisor > 2",
                "select team, sum(" + MARK_AS_NUMBER + ") from docs group by team",
                "select max(12 / divisor), min(mark) from docs where " + MARK_AS_NUMBER + " = 1");

        private final List<String> templates;

        Shape(String... templates) {
            this.templates = List.of(templates);
        }
    }

    /** One of each shape, and more of the most common ones. */
    static List<PolicyQuery> generate(Random random, Set<Hazard> hazards) {
        List<Shape> shapes = new ArrayList<>(List.of(Shape.values()));
        shapes.addAll(List.of(Shape.FILTER, Shape.JOIN, Shape.FRAGILE));
        shapes.removeIf(shape -> shape == Shape.FRAGILE && !hazards.contains(Hazard.FAILING_ROWS));
        // A window's read needs all columns of its table, of which a change of the rules may revoke some.
        shapes.removeIf(shape -> shape == Shape.WINDOW && hazards.contains(Hazard.RULE_CHANGES));
        Collections.shuffle(shapes, random);
        return shapes.stream()
                .map(shape -> new PolicyQuery(
                        shape,
                        shape.templates
                                .get(random.nextInt(shape.templates.size()))
                                .formatted(FILTERS.get(random.nextInt(FILTERS.size())))))
                .toList();
    }

    /** As the database understands it. */
    String plain() {
        return sql.replace(
                WINDOWS, "(select *, date_trunc('hour', at) as window_start from docs where at is not null) docs");
    }

    /** Whether each of its rows comes from one row alone, so that one may be held back while the others go on. */
    boolean isRowwise() {
        return shape == Shape.FILTER
                || shape == Shape.KEYLESS
                || sql.matches("select id, (mark|window_start)(?!.*(limit|members|rank)).*");
    }
}

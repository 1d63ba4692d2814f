package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.oracle.Framing.Length;
import io.rowcast.spring.oracle.JpaWindowFamilies.Framed;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;

/**
 * JPQL has windows only where it is declared, so these listen for as long as the application runs. Neither allows REREAD.
 */
class DeclaredJpql {

    private static final Length DAY = new Length(1, ChronoUnit.DAYS);

    private final StrictFold<Framed> days = new StrictFold<>(OracleQuery::components, new HashSet<>());
    private final StrictFold<Framed> hops = new StrictFold<>(OracleQuery::components, new HashSet<>());

    @Subscribe(jpql = """
            select tumble_start(happened, '1 DAY', 'Europe/Berlin') as opens,
                tumble_end(happened, '1 DAY', 'Europe/Berlin') as closes, sum(amount) as amount
            from Event where kind = 'sale' group by opens, closes""")
    synchronized void onDays(ChangeBatch<Framed> batch) {
        days.apply(batch);
    }

    @Subscribe(snapshot = true, jpql = """
            select hop_start(e.noted, '2 MINUTES', '5 MINUTES') as opens,
                hop_end(e.noted, '2 MINUTES', '5 MINUTES') as closes, e.amount as amount
            from Event e""")
    synchronized void onHops(ChangeBatch<Framed> batch) {
        hops.apply(batch);
    }

    /** Nobody may be writing, and {@code sync} must have returned. */
    synchronized void check(Database database) {
        Framing daily = new Framing(Framing.INSTANTS, DAY, DAY, "Europe/Berlin");
        Framing hopping =
                new Framing("noted", new Length(2, ChronoUnit.MINUTES), new Length(5, ChronoUnit.MINUTES), null);
        check(days, "sum(amount) from " + daily.plain("events") + " w where kind = 'sale' group by 1, 2", database);
        check(hops, "amount from " + hopping.plain("events") + " w", database);
    }

    private static void check(StrictFold<Framed> fold, String afterBounds, Database database) {
        OracleQuery<?> plain = OracleQuery.sql("select window_start, window_end, " + afterBounds, List.of());
        assertThat(fold.rows())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(plain.answer().apply(database).stream()
                        .map(JpaWindowFamilies::asHibernateReads)
                        .toList());
    }
}

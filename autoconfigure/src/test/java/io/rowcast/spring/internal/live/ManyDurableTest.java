package io.rowcast.spring.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.Fence;
import io.rowcast.engine.Query;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.jpa.SqlQuery;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.read.Rules;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

/** {@code -Drowcast.subscriptions-to-load=1000000} runs it at full size. */
class ManyDurableTest {

    private static final int COUNT = Integer.getInteger("rowcast.subscriptions-to-load", 20_000);
    private static final int PER_COMMIT = 10_000;
    private static final String OWN_ROW = "select id from note where id = ?";
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @Test
    void theyLoadWithoutAskingTheDatabaseAndEachGoesOn() {
        database.execute("create table note (id int primary key)");
        ConfigurableApplicationContext application = database.listen(Empty.class, "rowcast.source.tables=note");
        subscribeAll(application.getBean(Hub.class).durables());
        application.stop();
        database.execute("insert into note values (7), (" + COUNT + ")");

        application.start();

        assertThat(database.query("select pid from pg_stat_activity where datname = current_database()"
                        + " and application_name = 'rowcast-read'"))
                .as("only the rules are read")
                .hasSize(1);
        Rowcast rowcast = application.getBean(Rowcast.class);
        rowcast.sync(PATIENCE);
        assertThat(application.getBean(DurableSubscriptions.class).list().filter(status -> status.backlogBytes() > 0))
                .extracting(DurableSubscriptions.Status::id)
                .containsExactlyInAnyOrder("n7", "n" + COUNT);
        assertThat(application.getBean(Hub.class).census().toMap().get("unclaimed"))
                .asInstanceOf(InstanceOfAssertFactories.COLLECTION)
                .hasSize(100);
        assertThat(new Inventory(application.getBean(Hub.class)).page("n9997", 2, false, false))
                .extracting(Listed::id)
                .startsWith(COUNT < 99_970 ? "n9998" : "n99970")
                .hasSize(2);
        List<Object> ids = new CopyOnWriteArrayList<>();
        rowcast.subscribe(
                LiveQuery.sql(OWN_ROW, 7).durable("n7"),
                batch -> batch.changes().forEach(change -> ids.add(change.row().get("id"))));
        rowcast.sync(PATIENCE);
        assertThat(ids).containsExactly(7);
    }

    /** Many in each turn, which {@code subscribe} cannot do. */
    private static void subscribeAll(Durables durables) {
        Run run = durables.run();
        Rules rules = run.database().rules().read(run.deadline());
        for (int first = 1; first <= COUNT; first += PER_COMMIT) {
            List<Plan> plans = IntStream.range(first, Math.min(first + PER_COMMIT, COUNT + 1))
                    .mapToObj(id -> run.planner()
                            .plan(
                                    "n" + id,
                                    new SqlQuery(Query.of(OWN_ROW, id), Optional::empty),
                                    Options.DEFAULTS,
                                    rules,
                                    run.deadline()))
                    .toList();
            Fence fence = run.database().questions().fence(run.deadline());
            durables.change((engine, roster) -> {
                Admissions admissions = new Admissions(run, durables.keeper());
                plans.forEach(plan ->
                        admissions.create(engine, plan, plan.terms(Terms.Owner.APPLICATION, null), () -> fence));
                return true;
            });
        }
    }

    static class Empty {}
}

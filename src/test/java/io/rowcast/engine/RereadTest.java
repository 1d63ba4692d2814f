package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.row;
import static io.rowcast.engine.ReadFixture.fence;
import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Coalescing, sharing and diffing, with the database's part played by hand. */
class RereadTest {
    private static final String TOTALS = "select body, sum(n) from t where id > 0 group by 1";

    private ReadFixture f = new ReadFixture();

    @Test
    void relevantChangesAreCoalescedIntoOneReadThatEqualQueriesShare() {
        f.engine.register(totals(f, "a").withSnapshot());
        f.engine.register(totals(f, "b").on(Change.Kind.DELETED));
        assertThat(f.answer(fence("740:740:", 5), "x,1", "y,2")).hasSize(3);

        f.commit(10, 740, f.t.insert(-1, 0, "z"));
        assertThat(f.engine.nextRead())
                .as("after a change that the trigger rules out")
                .isNull();
        f.commit(11, 741, f.t.insert(1, 5, "z"));
        f.commit(12, 742, f.t.update(row(2, 1, "x"), row(2, 1, "y")));

        assertThat(f.answer(fence("744:744:", 20), "y,3", "z,5"))
                .containsExactly(
                        "a DELETED {body=x, sum=1}",
                        "a UPDATED {body=y, sum=3} was {body=y, sum=2}",
                        "a INSERTED {body=z, sum=5}",
                        "b DELETED {body=x, sum=1}");
        assertThat(f.batches.get(1).changes().get(0).key()).hasToString("{body=x}");
        f.commit(13, 743, f.t.insert(3, 0, "z"));
        assertThat(f.engine.nextRead())
                .as("after a change that the last read saw")
                .isNull();
    }

    @Test
    void changeDuringAReadCausesAnotherAndAnEqualAnswerNoBatch() {
        f.engine.register(totals(f, "a"));
        try (Read read = f.engine.nextRead()) {
            f.commit(10, 740, f.t.insert(1, 0, "x"));

            assertThat(f.answer(read, fence("740:740:", 5), "x,1")).isEmpty();
        }
        assertThat(f.answer(fence("741:741:", 10), "x,1")).isEmpty();
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void subscriberWithoutASnapshotIsToldOfTheGapThatItsFailedFirstReadLeft() {
        f.engine.register(totals(f, "a"));
        try (Read read = f.engine.nextRead()) {
            read.fail("READ_TIMEOUT", "slow", f);
        }

        assertThat(f.commit(10, 740, f.t.insert(1, 1, "x"))).containsExactly("a READ_TIMEOUT");
        assertThat(f.answer(fence("741:741:", 10), "x,1")).containsExactly("a RESET GAP", "a recovered");
    }

    @Test
    void newSubscriberStartsFromAFreshRead() {
        f.engine.register(totals(f, "a"));
        f.answer(fence("740:740:", 5), "x,1");
        f.engine.register(totals(f, "b").withSnapshot());

        assertThat(f.answer(fence("741:741:", 10), "x,2"))
                .containsExactly(
                        "a UPDATED {body=x, sum=2} was {body=x, sum=1}",
                        "b RESET SNAPSHOT",
                        "b INSERTED {body=x, sum=2}");
    }

    @Test
    void timedQueryIsReadOnRefreshAndItsChangesHaveIdsOfTheirOwn() {
        f.engine.register(inspected(f, "a", List.of(), true, false));
        f.answer(fence("740:740:", 5), "x,1");
        for (String row : List.of("x,2", "x,3")) {
            f.engine.refresh();
            f.answer(fence("740:740:", 5), row);
        }

        assertThat(f.batches)
                .extracting(batch -> batch.changes().get(0).id())
                .hasSize(2)
                .doesNotHaveDuplicates();
        assertThat(f.batches.get(0).changes().get(0).key().columns()).isEmpty();
    }

    @Test
    void queryOnUnknownTablesIsReadAfterAnyChange() {
        f.engine.register(inspected(f, "a", null, false, true));
        f.answer(fence("740:740:", 5));

        f.commit(10, 740);
        assertThat(f.engine.nextRead()).isNull();
        f.commit(11, 741, f.bag.insert(1, 1));
        assertThat(f.engine.nextRead()).isNotNull();
    }

    @Test
    void equalRowsWithoutAKeyAreCounted() {
        f = new ReadFixture(ReadFixture::withoutOldRows);
        Registration bag = f.engine.register(
                request("a", "select n from bag").withSnapshot().allowReread());
        f.answer(fence("740:740:", 5), "1", "1", "2");
        f.commit(10, 740, f.bag.delete(1, 0));

        assertThat(f.answer(fence("741:741:", 10), "2", "1")).containsExactly("a DELETED {n=1}");
        assertThat(bag.reason()).contains("no primary key");
        List<Row> keys =
                f.batches.get(0).changes().stream().skip(1).map(Change::key).toList();
        assertThat(keys)
                .doesNotHaveDuplicates()
                .contains(f.batches.get(1).changes().get(0).key());
        assertThat(keys.get(0).columns()).containsExactly("rowcast_key");
    }

    @Test
    void sourceThatLeavesCellsOutNeedsRereadToBeAllowed() {
        ReadFixture partial = new ReadFixture(ReadFixture::withoutOldRows);
        Request request = request("a", "select * from bag");

        assertThatThrownBy(() -> partial.engine.register(request))
                .hasMessageStartingWith("NEEDS_REREAD")
                .hasMessageContaining("replica identity");
        assertThat(partial.engine.describe(request.allowReread()).tier()).isEqualTo(Tier.REREAD);
    }

    @Test
    void answerPastALimitIsRefusedAndTheLastOneStands() {
        ReadFixture small = new ReadFixture(catalog -> EngineSettings.defaults().withRereadLimit(2, 1000));
        small.engine.register(totals(small, "a"));
        small.answer(fence("740:740:", 5), "x,1");
        small.commit(10, 740, small.t.truncate());
        for (List<String> rows : List.of(List.of("a,1", "b,1", "c,1"), List.of("a".repeat(600) + ",1"))) {
            try (Read read = small.engine.nextRead()) {
                assertThatThrownBy(() -> ReadFixture.addRows(read, rows.toArray(String[]::new)))
                        .hasMessageContaining(rows.size() > 1 ? "more than 2 rows" : "more than 1000 bytes");
                read.fail("LIMIT_EXCEEDED", "too large", small);
            }
        }

        assertThat(small.answer(fence("741:741:", 10)))
                .containsExactly("a LIMIT_EXCEEDED", "a DELETED {body=x, sum=1}", "a recovered");
    }

    @Test
    void roomForAnswersIsSharedAndGivenBack() {
        ReadFixture small = new ReadFixture(catalog -> EngineSettings.defaults().withRereadTotalBytes(1000));
        String large = "x".repeat(300) + ",1";
        small.engine.register(totals(small, "a"));
        small.answer(fence("740:740:", 5), large);
        small.engine.register(inspected(small, "b", null, true, false));
        try (Read read = small.engine.nextRead()) {
            assertThatThrownBy(() -> ReadFixture.addRows(read, large)).hasMessageContaining("all queries");
        }
        small.engine.unregister("a");

        assertThat(small.answer(fence("740:740:", 5), large)).isEmpty();
    }

    @Test
    void rereadEndsWithItsLastSubscriber() {
        Request request = totals(f, "a");
        Registration first = f.engine.register(request);
        f.answer(fence("740:740:", 5));

        assertThat(f.engine.register(request)).isSameAs(first);
        assertThat(f.engine.unregisterQuery(Query.of("select * from t where id > 0")))
                .as("its trigger")
                .isZero();
        assertThat(f.engine.unregisterQuery(Query.of(TOTALS))).isOne();
        f.commit(10, 740, f.t.insert(1, 0, ""));
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void waitingForReadsEndsAlthoughChangesGoOn() {
        f.engine.register(totals(f, "a"));
        List<String> done = new ArrayList<>();
        f.engine.afterWantedReads(() -> done.add("done"));
        f.engine.nextRead().close();
        try (Read read = f.engine.nextRead()) {
            f.commit(10, 740, f.t.insert(1, 0, ""));
            assertThat(done).as("after a read that was given up").isEmpty();
            f.answer(read, fence("740:740:", 5));
        }

        assertThat(done).hasSize(1);
        assertThat(f.engine.nextRead()).isNotNull();
    }

    private static Request totals(ReadFixture fixture, String id) {
        return inspected(fixture, id, List.of(0), false, false);
    }

    private static Request inspected(
            ReadFixture fixture, String id, @Nullable List<Integer> key, boolean timed, boolean unknownTables) {
        RereadPlan plan = new RereadPlan(
                new ReadStatement(TOTALS, List.of()),
                List.of("body", "sum"),
                List.of(SqlType.TEXT, SqlType.BIGINT),
                key,
                List.of(new RereadPlan.Trigger(fixture.t.definition(), "select * from t where id > 0", List.of())),
                timed,
                unknownTables,
                List.of(),
                "",
                false,
                null);
        return request(id, TOTALS).reread(new Inspection(plan), "the query groups rows");
    }
}

package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.MISSING;
import static io.rowcast.engine.EngineFixture.row;
import static io.rowcast.engine.ReadFixture.fence;
import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.Tier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A row of a read is a group's keys and its number of rows, then the count and the sum of each input. */
class FoldTest {

    private static final String TOTAL = "select count(*) as c, sum(n) as s from t";
    private static final String BY_BODY = "select body, count(*) as c from t group by body";
    private static final Fence START = fence("100:100:", 10);

    private ReadFixture f = new ReadFixture();

    @Test
    void reportsNothingUntilItsReadIsInstalled() {
        Registration total = f.engine.register(Request.of("a", Query.of(TOTAL)).withId("a"));
        assertThat(total.tier()).isEqualTo(Tier.FOLD);
        assertThat(f.commit(9, 99, f.t.insert(1, 5, "x"))).isEmpty();

        assertThat(f.answer(START, "1,1,5")).containsExactly("a RESET SNAPSHOT", "a INSERTED {c=1, s=5}");
        assertThat(f.batches.get(0).changes().get(1).key().columns()).isEmpty();
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void reportsOnceForATransactionAndOnlyWhenTheValueMoved() {
        start("a", TOTAL);
        assertThat(f.commit(11, 101, f.t.insert(1, 5, "x"), f.t.insert(2, 7, "x")))
                .containsExactly("a UPDATED {c=2, s=12} was {c=0, s=null}");
        assertThat(f.commit(12, 102, f.t.update(row(1, 5, "x"), row(1, 5, "y"))))
                .isEmpty();
        assertThat(f.commit(
                        13,
                        103,
                        f.t.update(row(1, 5, "y"), row(1, 4, "y")),
                        f.t.update(row(2, 7, "x"), row(2, 8, "x"))))
                .isEmpty();
        assertThat(f.commit(14, 104, f.t.delete(1, 4, "y"))).containsExactly("a UPDATED {c=1, s=8} was {c=2, s=12}");
    }

    @Test
    void aChangeKeepsItsPreviousRowWhileTheTotalsGoOn() {
        start("a", TOTAL);
        f.commit(11, 101, f.t.insert(1, 5, "x"));
        List<ChangeBatch<Row>> unread = new ArrayList<>();
        for (int id = 2; id <= 3; id++) {
            unread.addAll(f.engine
                    .dispatch(Transaction.of("0/2" + id, f.t.insert(id, 7, "x")))
                    .batches());
        }
        assertThat(unread)
                .extracting(batch -> String.valueOf(batch.changes().get(0).previous()))
                .containsExactly("{c=1, s=5}", "{c=2, s=12}");
    }

    @Test
    void aTransactionThatIsNeverCommittedLeavesNoTrace() {
        start("a", TOTAL);
        for (int rows = 1; rows <= 3; rows++) {
            try (OpenTransaction open = f.engine.begin()) {
                IntStream.range(0, rows).forEach(id -> open.add(f.t.insert(id, 5, "x")));
            }
        }
        assertThat(f.commit(11, 101, f.t.insert(1, 1, "x"))).containsExactly("a UPDATED {c=1, s=1} was {c=0, s=null}");
    }

    @Test
    void matchingRowsNeitherReportsNorChangesAnAggregate() {
        start("a", TOTAL);
        Transaction old = Transaction.of("0/11", f.t.insert(1, 5, "x"));
        assertThat(f.engine.matchRows(old).batches()).isEmpty();
        assertThat(f.engine.matchesConsumer("a", old).batches()).isEmpty();
        assertThat(f.commit(12, 102, f.t.insert(2, 1, "x"))).containsExactly("a UPDATED {c=1, s=1} was {c=0, s=null}");
    }

    @Test
    void groupsEnterAndLeaveAsHavingFlips() {
        start("a", BY_BODY + " having count(*) > 1", "x,1");
        assertThat(f.commit(11, 101, f.t.insert(2, 0, "x"), f.t.insert(3, 0, "y")))
                .containsExactly("a INSERTED {body=x, c=2}");
        assertThat(f.commit(12, 102, f.t.update(row(2, 0, "x"), row(2, 0, "y"))))
                .containsExactly("a DELETED {body=x, c=2}", "a INSERTED {body=y, c=2}");
        assertThat(lastChange().key()).hasToString("{body=y}");
    }

    @Test
    void aGroupKeyThatIsNotSelectedStaysHidden() {
        start("a", "select count(*) from t group by body");
        f.commit(11, 101, f.t.insert(1, 0, "secret"));
        assertThat(lastChange().key().columns()).containsExactly("rowcast_key");
        assertThat(lastChange().key().toString()).doesNotContain("secret");
    }

    @Test
    void aColumnThatDependsOnTheGroupedKeyIsUpdatedInPlace() {
        start("a", "select id, body, count(*) as c from t group by id");
        f.commit(11, 101, f.t.insert(1, 0, "x"));
        assertThat(f.commit(12, 102, f.t.update(row(1, 0, "x"), row(1, 0, "y"))))
                .containsExactly("a UPDATED {id=1, body=y, c=1} was {id=1, body=x, c=1}");
    }

    @Test
    void aGroupPrintsItsKeyAsOneOfItsRowsDoes() {
        start("a", "select body::numeric as k, count(*) as c from t group by 1");
        assertThat(f.commit(11, 101, f.t.insert(1, 0, "1.0"), f.t.insert(2, 0, "1.00")))
                .containsExactly("a INSERTED {k=1.0, c=2}");
        assertThat(f.commit(12, 102, f.t.delete(1, 0, "1.0")))
                .containsExactly("a DELETED {k=1.0, c=2}", "a INSERTED {k=1.00, c=1}");
    }

    @Test
    void truncateEmptiesTheValueWithoutARead() {
        start("a", TOTAL, "2,2,9");
        start("b", BY_BODY, "x,1", "y,1");
        assertThat(f.commit(11, 101, f.t.insert(3, 1, "z"), f.t.truncate(), f.t.insert(4, null, "w")))
                .containsExactlyInAnyOrder(
                        "a UPDATED {c=1, s=null} was {c=2, s=9}",
                        "b DELETED {body=x, c=1}",
                        "b DELETED {body=y, c=1}",
                        "b INSERTED {body=w, c=1}");
        assertThat(f.batches.get(f.batches.size() - 1).changes())
                .extracting(Change::cause)
                .containsExactly(Change.Cause.TRUNCATE, Change.Cause.TRUNCATE, Change.Cause.WRITE);
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void anUpdateWithoutItsOldImageIsReportedAndNeverAWrongTotal() {
        start("a", TOTAL, "1,1,5");
        assertThat(f.commit(11, 101, f.t.insert(2, 1, "x"), f.t.update(null, row(1, 6, "x"))))
                .containsExactly("a UNANSWERED");
        assertThat(f.commit(12, 102, f.t.insert(3, 1, "x"))).isEmpty();

        assertThat(f.answer(fence("103:103:", 12), "3,3,8"))
                .containsExactly("a UPDATED {c=3, s=8} was {c=1, s=5}", "a recovered");
    }

    @Test
    void aCellThatNoAggregateNeedsMayBeMissing() {
        start("a", TOTAL, "1,1,5");
        assertThat(f.commit(11, 101, f.t.delete(1, 5, MISSING)))
                .containsExactly("a UPDATED {c=0, s=null} was {c=1, s=5}");
    }

    @Test
    void aTableWithoutOldImagesOrAKeyIsReadAgainWithoutFailures() {
        f = new ReadFixture(ReadFixture.DDL.replaceFirst(" primary key", ""), ReadFixture::withoutOldRows);
        assertThatThrownBy(() -> f.engine.register(request("a", TOTAL))).hasMessageContaining("NEEDS_REREAD");
        assertThat(f.engine.register(request("a", TOTAL).allowReread()).tier()).isEqualTo(Tier.REREAD);
        f.answer(START, "1,1,5");

        assertThat(f.commit(11, 101, f.t.update(null, row(1, 6, "x")))).isEmpty();
        assertThat(f.answer(fence("102:102:", 11), "1,1,6")).containsExactly("a UPDATED {c=1, s=6} was {c=1, s=5}");
    }

    @Test
    void aFailingInputStopsTheResultUntilTheRowIsMended() {
        start("a", "select sum(12 / n) as s from t");
        assertThat(f.commit(11, 101, f.t.insert(1, 0, "x"))).containsExactly("a EVALUATION_FAILED");
        assertThat(f.commit(12, 102, f.t.update(row(1, 0, "x"), row(1, 4, "x"))))
                .isEmpty();
        assertThat(f.answer(fence("103:103:", 12), "1,1,3"))
                .containsExactly("a UPDATED {s=3} was {s=null}", "a recovered");
    }

    @Test
    void aFailureThatItsTransactionUndidIsNotReported() {
        start("a", "select sum(12 / n) as s from t");
        assertThat(f.commit(11, 101, f.t.insert(1, 0, "x"), f.t.update(row(1, 0, "x"), row(1, 4, "x"))))
                .isEmpty();
        assertThat(f.answer(fence("102:102:", 11), "1,1,3")).containsExactly("a UPDATED {s=3} was {s=null}");
    }

    @Test
    void aFailingResultSparesTheOtherGroups() {
        start("a", "select body, 12 / sum(n) as q from t group by body", "x,1,1,4");
        assertThat(f.commit(11, 101, f.t.insert(2, -4, "x"), f.t.insert(3, 6, "y")))
                .containsExactly("a INSERTED {body=y, q=2}", "a EVALUATION_FAILED");
        assertThat(f.commit(12, 102, f.t.insert(4, 2, "x")))
                .containsExactly("a UPDATED {body=x, q=6} was {body=x, q=3}", "a recovered");
    }

    @Test
    void anUngroupedResultFailsAndRecoversWithoutARead() {
        start("a", "select 12 / count(*) as q from t", "2");
        f.commit(11, 101, f.t.delete(1, 0, "x"));
        assertThat(f.commit(12, 102, f.t.delete(2, 0, "x"))).containsExactly("a EVALUATION_FAILED");
        assertThat(f.commit(13, 103, f.t.insert(1, 0, "x"), f.t.insert(2, 0, "x"), f.t.insert(3, 0, "x")))
                .containsExactly("a UPDATED {q=4} was {q=12}", "a recovered");
    }

    @Test
    void aChangeThatContradictsTheReadIsAnError() {
        start("a", TOTAL);
        f.commit(11, 101, f.t.insert(1, 1, "x"));
        f.commit(12, 102, f.t.delete(1, 1, "x"));
        assertThat(f.commit(13, 103, f.t.delete(2, 1, "x"))).containsExactly("a OUT_OF_STEP");
    }

    @Test
    void pastTheGroupLimitTheSubscriberIsToldAndNothingIsHalfApplied() {
        f = new ReadFixture(catalog -> EngineSettings.defaults().withGroupLimit(2));
        start("a", BY_BODY, "x,1");
        assertThat(f.commit(11, 101, f.t.insert(2, 0, "y"), f.t.insert(3, 0, "z")))
                .containsExactly("a LIMIT_EXCEEDED");
        try (Read read = f.engine.nextRead()) {
            assertThatThrownBy(() -> ReadFixture.addRows(read, "x,1", "y,1", "z,1"))
                    .hasMessageContaining("more than 2 groups");
        }
        assertThat(f.answer(fence("103:103:", 12), "y,1", "z,1"))
                .containsExactly(
                        "a DELETED {body=x, c=1}",
                        "a INSERTED {body=y, c=1}",
                        "a INSERTED {body=z, c=1}",
                        "a recovered");
    }

    @Test
    void allQueriesShareTheRoomForGroupsAndGiveItBack() {
        f = new ReadFixture(catalog -> EngineSettings.defaults().withGroupTotalBytes(20_000));
        RowChange[] hundred = IntStream.range(0, 100)
                .mapToObj(id -> f.t.insert(id, id, "g" + id))
                .toArray(RowChange[]::new);
        start("a", BY_BODY);
        assertThat(f.commit(11, 101, hundred)).hasSize(100);
        start("b", "select n, count(*) from bag group by n");
        RowChange[] more =
                IntStream.range(0, 100).mapToObj(n -> f.bag.insert(n, n)).toArray(RowChange[]::new);
        assertThat(f.commit(12, 102, more)).containsExactly("b LIMIT_EXCEEDED");

        f.engine.unregister("a");
        String[] groups = IntStream.range(0, 100).mapToObj(n -> n + ",1").toArray(String[]::new);
        assertThat(f.answer(fence("103:103:", 12), groups)).hasSize(101).endsWith("b recovered");
    }

    @Test
    void anEqualQueryJoinsTheStateWithoutARead() {
        start("a", TOTAL + " where n > 1", "1,1,5");
        f.engine.register(Request.of("b", Query.of(TOTAL.toUpperCase(Locale.ROOT) + " where ? < n", 1))
                .withId("b"));
        assertThat(f.engine.nextRead()).isNull();
        f.engine.publishSnapshots(f);
        assertThat(f.heard()).containsExactly("b RESET SNAPSHOT", "b INSERTED {c=1, s=5}");

        f.engine.unregister("a");
        assertThat(f.commit(11, 101, f.t.insert(2, 2, "x"))).containsExactly("b UPDATED {c=2, s=7} was {c=1, s=5}");
    }

    @Test
    void aJoinerWaitsUntilTheStreamHasPassedItsFence() {
        start("a", TOTAL);
        f.engine.register(request("b", TOTAL).after(fence("102:102:", 11)));
        assertThat(f.commit(11, 101, f.t.insert(1, 2, "x"))).containsExactly("a UPDATED {c=1, s=2} was {c=0, s=null}");
        assertThat(f.commit(12, 102)).containsExactly("b RESET SNAPSHOT", "b INSERTED {c=1, s=2}");
    }

    @Test
    void resetGivesTheCurrentValueAtOnce() {
        start("a", TOTAL);
        f.engine.suspend("a");
        assertThat(f.commit(11, 101, f.t.insert(1, 2, "x"))).isEmpty();
        f.engine.reset("a", f);
        assertThat(f.heard()).containsExactly("a RESET GAP", "a INSERTED {c=1, s=2}");
    }

    @Test
    void installIsRefusedTwiceForAMalformedRowAndAfterARaceWithoutIds() {
        f.engine.register(request("a", TOTAL));
        try (Read read = f.engine.nextRead()) {
            assertThatThrownBy(() -> ReadFixture.addRows(read, "1,x,5")).hasMessageContaining("INVALID_VALUE");
        }
        try (Read read = f.engine.nextRead()) {
            f.engine.dispatch(Transaction.of("0/9", f.t.insert(1, 5, "x")));
            read.begin(START);
            assertThat(read.install(f)).isFalse();
        }
        try (Read read = f.engine.nextRead()) {
            assertThat(f.answer(read, START, "1,1,5")).endsWith("a INSERTED {c=1, s=5}");
            assertThatThrownBy(() -> read.install(f)).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void installIsRefusedWhenTheHeldChangesOverflowed() {
        f = new ReadFixture(catalog -> EngineSettings.defaults().withQueueBytes(1, 1));
        f.engine.register(request("a", TOTAL));
        try (Read read = f.engine.nextRead()) {
            f.commit(11, 101, f.t.insert(1, 5, "x"));
            read.begin(START);
            assertThat(read.install(f)).isFalse();
            assertThat(f.heard()).containsExactly("a LIMIT_EXCEEDED");
        }
    }

    @Test
    void aLargeChangeSpansBatchesAndItsListenerMayLeaveMidway() {
        f = new ReadFixture(catalog -> EngineSettings.defaults().withBatchSize(2));
        start("a", BY_BODY);
        f.batches.clear();
        f.commit(
                11,
                101,
                IntStream.range(0, 7)
                        .mapToObj(id -> f.t.insert(id, 0, "g" + id))
                        .toArray(RowChange[]::new));
        assertThat(f.batches).extracting(ChangeBatch::complete).containsExactly(false, false, false, true);

        List<Long> heard = new ArrayList<>();
        f.engine.dispatch(Transaction.of("0/12", f.t.truncate()), (BatchListener) (subscription, batch) -> {
            heard.add(batch.sequence());
            f.engine.unregister("a");
        });
        assertThat(heard).containsExactly(6L);
    }

    private void start(String id, String sql, String... rows) {
        f.engine.register(request(id, sql));
        Fence now = fence("200:200:", 10);
        f.answer(f.batches.isEmpty() ? START : now, rows);
    }

    private Change<Row> lastChange() {
        List<Change<Row>> changes = f.batches.get(f.batches.size() - 1).changes();
        return changes.get(changes.size() - 1);
    }
}

package io.rowcast.engine;

import static io.rowcast.engine.ReadFixture.fence;
import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.internal.bridge.Backlog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class BacklogTest {
    @Test
    void entriesComeBackUnchangedAndInOrderFromHeapAndDisk() {
        ReadFixture f = new ReadFixture(
                catalog -> EngineSettings.defaults().withBatchSize(2).withQueueBytes(20_000, 1 << 20));
        f.engine.register(request("a", "select n from t").withSnapshot());
        f.answer(fence("1:1:", 5), "7,1", "8,2", "9,3");
        for (int id = 10; id < 60; id++) {
            f.commit(id, id, f.t.insert(id, id, ""));
        }
        SubscriptionFailure failure = new SubscriptionFailure("a", "CODE", "é".repeat(40_000), "0/60");
        List<ChangeBatch<Row>> batches = new ArrayList<>(f.batches);
        batches.addAll(f.batches.subList(0, 2));

        try (Backlog backlog = f.engine.openBacklog(3000)) {
            batches.forEach(backlog::add);
            backlog.add(failure);

            assertThat(backlog.isFull()).isTrue();
            for (ChangeBatch<Row> batch : batches) {
                assertThat(print(backlog.poll().batch())).isEqualTo(print(batch));
            }
            assertThat(backlog.poll().failure()).isEqualTo(failure);
            assertThat(backlog.poll()).isNull();
            assertThat(backlog.isFull()).isFalse();
            assertThat(backlog.polled()).isEqualTo(backlog.added()).isEqualTo(batches.size() + 1);
        }
    }

    @Test
    void sharedSnapshotKeepsItsPlaceAndItsDiskUntilTheLastReaderIsDone() {
        ReadFixture f = new ReadFixture(
                catalog -> EngineSettings.defaults().withBatchSize(2).withQueueBytes(1, 60));
        Map<String, Backlog> backlogs = Map.of("a", f.engine.openBacklog(1000), "b", f.engine.openBacklog(1000));
        SubscriptionFailure failure = new SubscriptionFailure("a", "CODE", "", "0/1");
        backlogs.keySet()
                .forEach(id -> f.engine.register(request(id, "select id from t").withSnapshot()));
        Backlog backlog = backlogs.get("a");
        try (Read read = f.engine.nextRead()) {
            read.begin(fence("1:1:", 5));
            ReadFixture.addRows(read, "1", "2", "3");
            backlog.add(failure);
            read.install(new BatchListener() {
                @Override
                public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
                    throw new AssertionError("A snapshot comes as a run");
                }

                @Override
                public void onBatches(Registration subscription, BatchRun batches) {
                    backlogs.get(subscription.id()).add(batches);
                }
            });
        }
        backlog.add(failure);

        assertThat(backlog.poll().failure()).isNotNull();
        assertThat(backlog.poll().batch().complete()).isFalse();
        assertThat(backlog.poll().batch().complete()).isTrue();
        assertThat(backlog.isFull())
                .as("while another subscriber holds the snapshot")
                .isTrue();
        backlogs.get("b").close();
        assertThat(backlog.isFull()).isFalse();
        assertThat(backlog.poll().failure()).isNotNull();
    }

    @Test
    void queueThatKeepsUpStaysOffTheDiskWhenOthersHaveTakenTheHeap() {
        ReadFixture f = new ReadFixture(catalog -> EngineSettings.defaults().withQueueBytes(40_000, 1));
        f.engine.register(request("a", "select n from t"));
        f.commit(10, 10, f.t.insert(1, 1, ""));
        ChangeBatch<Row> batch = f.batches.get(0);
        Backlog stalled = f.engine.openBacklog(1 << 20);
        for (int i = 0; i < 200; i++) {
            f.engine.openBacklog(1 << 20).add(batch);
            stalled.add(batch);
        }

        Backlog quick = f.engine.openBacklog(1 << 20);
        quick.add(batch);

        assertThat(stalled.isFull()).as("on a disk that has no room").isTrue();
        assertThat(quick.isFull()).isFalse();
        stalled.close();
    }

    @Test
    void itemsOfAnySizeKeepTheirOrderWhileTheQueueGrowsAndShrinks() {
        SplittableRandom random = new SplittableRandom(1);
        ReadFixture f = new ReadFixture(catalog -> EngineSettings.defaults().withQueueBytes(40_000, 1 << 30));
        Deque<SubscriptionFailure> expected = new ArrayDeque<>();
        try (Backlog backlog = f.engine.openBacklog(1 << 30)) {
            for (int step = 0; step < 20_000; step++) {
                if (random.nextInt(10) < (step / 200 % 2 == 0 ? 6 : 3)) {
                    String message = "m".repeat(random.nextInt(random.nextInt(8) == 0 ? 20_000 : 300));
                    expected.add(new SubscriptionFailure("a", "" + step, message, "0/1"));
                    backlog.add(expected.getLast());
                } else {
                    Backlog.Entry entry = backlog.poll();
                    assertThat(entry == null ? null : entry.failure()).isEqualTo(expected.poll());
                }
            }
        }
    }

    private static String print(ChangeBatch<Row> batch) {
        return batch + " " + batch.complete()
                + batch.changes().stream()
                        .map(change -> change + " " + change.cause() + change.key() + change.row())
                        .toList();
    }
}

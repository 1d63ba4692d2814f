package io.rowcast.engine;

import static io.rowcast.engine.ReadFixture.fence;
import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Tier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A row that a bootstrap has counted is not counted again, whenever the stream brings it. */
class BootstrapFenceTest {
    private final ReadFixture f = new ReadFixture();

    @BeforeEach
    void subscribe() {
        assertThat(f.engine.register(request("a", "select count(*) from t")).tier())
                .isEqualTo(Tier.FOLD);
    }

    @Test
    void lateTransactionsCountUnlessTheSnapshotSawThem() {
        assertThat(f.answer(fence("740:745:742", 20), "10"))
                .containsExactly("a RESET SNAPSHOT", "a INSERTED {count=10}");

        assertThat(f.commit(10, 739, insert(1))).isEmpty();
        assertThat(f.commit(11, 743, insert(2))).isEmpty();
        assertThat(f.commit(12, 742, insert(3))).containsExactly("a UPDATED {count=11} was {count=10}");
        assertThat(f.commit(13, 745, insert(4))).containsExactly("a UPDATED {count=12} was {count=11}");
    }

    @Test
    void transactionsThatArriveDuringTheReadAreJudgedAlike() {
        try (Read read = f.engine.nextRead()) {
            assertThat(f.commit(11, 743, insert(2))).isEmpty();
            assertThat(f.commit(12, 742, insert(3))).isEmpty();
            assertThat(f.commit(13, 745, insert(4))).isEmpty();

            assertThat(f.answer(read, fence("740:745:742", 20), "10"))
                    .containsExactly(
                            "a RESET SNAPSHOT",
                            "a INSERTED {count=10}",
                            "a UPDATED {count=11} was {count=10}",
                            "a UPDATED {count=12} was {count=11}");
        }
    }

    @Test
    void idsOfThirtyTwoBitsAreWidened() {
        f.answer(fence("4294967290:4294967301:", 20), "10");

        assertThat(f.commit(10, 4294967292L, insert(1))).isEmpty();
        assertThat(f.commit(11, 3, insert(2))).isEmpty();
        assertThat(f.commit(12, 5, insert(3))).containsExactly("a UPDATED {count=11} was {count=10}");
    }

    @Test
    void truncationThatTheSnapshotSawIsDroppedBeforeAndAfterTheInstall() {
        try (Read read = f.engine.nextRead()) {
            assertThat(f.commit(10, 741, f.t.truncate())).isEmpty();
            assertThat(f.answer(read, fence("740:745:742", 20), "10"))
                    .containsExactly("a RESET SNAPSHOT", "a INSERTED {count=10}");
        }

        assertThat(f.commit(11, 743, f.t.truncate())).isEmpty();
        assertThat(f.commit(20, 745, insert(1))).containsExactly("a UPDATED {count=11} was {count=10}");
    }

    @Test
    void truncationThatTheSnapshotDidNotSeeEmptiesTheValueWithoutARead() {
        f.answer(fence("740:745:742", 20), "10");

        assertThat(f.commit(20, 745, f.t.truncate())).containsExactly("a UPDATED {count=0} was {count=10}");
        assertThat(f.engine.nextRead()).isNull();
    }

    private RowChange insert(int id) {
        return f.t.insert(id, 0, "");
    }
}

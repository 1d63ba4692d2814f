package io.rowcast.engine;

import static io.rowcast.engine.ReadFixture.fence;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The heap that groups share. */
class GroupRoomTest {

    private static final String MANY_SCALES = "select sum(round(n::numeric, id)) from t";

    private final ReadFixture f =
            new ReadFixture(catalog -> EngineSettings.defaults().withGroupTotalBytes(20_000));

    @Test
    void aQueryThatFilledItRecoversOnceItsGroupsFit() {
        start("select n, count(*) from t group by n");
        int fitting = insertUntilRefused();

        String[] groups = IntStream.range(0, fitting).mapToObj(n -> n + ",1").toArray(String[]::new);
        assertThat(f.answer(fence("900:900:", 900), groups)).containsExactly("a recovered");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {MANY_SCALES, MANY_SCALES + " group by body", "select count(*) from t group by round(1.0, id)"})
    void oneGroupCanFillItWithScalesOrSpellings(String sql) {
        start(sql);
        assertThat(insertUntilRefused()).isBetween(50, 150);

        f.engine.unregister("a");
        start("select n, count(*) from t group by n");
        assertThat(insertUntilRefused()).as("all of it has been given back").isGreaterThan(100);
    }

    @Test
    void soCanOneTransactionOrARead() {
        start(MANY_SCALES);
        RowChange[] rows =
                IntStream.range(0, 200).mapToObj(id -> f.t.insert(id, 1, "x")).toArray(RowChange[]::new);
        assertThat(f.commit(11, 101, rows)).containsExactly("a LIMIT_EXCEEDED");

        String[] parts = IntStream.range(1, 200)
                .mapToObj(scale -> "1," + scale + ",1,1." + "0".repeat(scale))
                .toArray(String[]::new);
        assertThatThrownBy(() -> f.answer(fence("102:102:", 11), parts)).hasMessageStartingWith("LIMIT_EXCEEDED");
    }

    private void start(String sql) {
        f.engine.register(ReadFixture.request("a", sql));
        f.answer(fence("2000:2000:", 0));
    }

    /** Returns how many rows were taken. */
    private int insertUntilRefused() {
        List<String> heard = new ArrayList<>();
        int rows = 0;
        for (; rows < 500 && !heard.contains("a LIMIT_EXCEEDED"); rows++) {
            heard.addAll(f.commit(11 + rows, 101 + rows, f.t.insert(rows, rows, "x")));
        }
        return rows - 1;
    }
}

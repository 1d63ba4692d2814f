package io.rowcast.engine;

import static io.rowcast.engine.ReadFixture.fence;
import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Among many scans of one store, each finds its rows by their values. A store with one scan goes through them all. */
class RetainLookupTest {

    private static final int ROWS = 60;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n in (1, 3, 3)",
                "n = any ('{2,NULL,4}'::bigint[])",
                "n = any ('{{1,2},{5,6}}'::int[]) and body = 'b1'",
                "n = 1 or id in (1, 2, 3) or body = 'b0'",
                "(n in (1, 2) and id > 20) or 3 = n or n = null",
                "n in (1, 2) or id > 50",
                "n in (1, 2) or 1 = 1",
                "n in (1, 2) or 1 = 2",
                "n is not distinct from null and body in ('b0', 'b1')",
                "n not in (1, 2)"
            })
    void aScanThatStartsFromHeldRowsHasThemAll(String condition) {
        List<String> alone = snapshot(condition, 0);

        assertThat(alone).hasSizeGreaterThan(1);
        assertThat(snapshot(condition, 10)).isEqualTo(alone);
    }

    private static List<String> snapshot(String condition, int otherScans) {
        ReadFixture f = new ReadFixture();
        f.engine.register(request("all", listOf("true")));
        try (Read read = f.engine.nextRead()) {
            read.begin(fence("100:100:", 0));
            for (int id = 1; id <= ROWS; id++) {
                read.add(new String[] {"" + id, id % 7 == 0 ? null : "" + id % 7, "b" + id % 3});
            }
            read.install(f);
        }
        for (int i = 0; i < otherScans; i++) {
            f.engine.register(request("other" + i, listOf("id > " + i)));
        }
        assertThat(f.engine.nextRead()).isNull();
        f.engine.register(request("a", listOf(condition)).withSnapshot());
        assertThat(f.engine.nextRead()).isNull();
        f.engine.publishSnapshots(f);
        return f.heard();
    }

    private static String listOf(String condition) {
        return "select id, n, body from t where " + condition + " order by id limit " + ROWS;
    }
}

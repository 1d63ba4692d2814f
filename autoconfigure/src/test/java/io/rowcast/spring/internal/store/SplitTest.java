package io.rowcast.spring.internal.store;

import static io.rowcast.spring.internal.store.Site.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.spring.internal.store.Site.Product;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SplitTest {
    private static final int SHARDS = 3;

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void eachShardKeepsItsStatesAndGetsTheCommonOnes(Product product) {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(SHARDS);
            List<String> own = List.of("a", "b", "c", "d", "e", "f");
            Head before = Site.commit(store, store.claim(), writer -> {
                own.forEach(state -> writer.put(state, bytes("k"), bytes("1")));
                writer.put("common", bytes("k"), bytes("2"));
            });
            assertThat(store.isSplit()).isFalse();

            site.open(SHARDS).split("common"::equals);

            List<String> found = new ArrayList<>();
            for (int number = 0; number < SHARDS; number++) {
                Map<String, String> contents = Site.contents(store.shard(number));
                assertThat(store.shard(number).head().position()).isEqualTo(before.position());
                assertThat(contents.remove("common/k")).isEqualTo("2");
                found.addAll(contents.keySet());
            }
            assertThat(found)
                    .containsExactlyInAnyOrderElementsOf(
                            own.stream().map(state -> state + "/k").toList());
            assertThat(store.feed().head().position()).isEqualTo(before.position());
            assertThatThrownBy(() -> Site.commit(store, before, writer -> {})).hasMessageContaining("another owner");
            assertThatThrownBy(store::claim).hasMessageContaining("rowcast.cluster.mode=kafka");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void shardsMoveAndChangeOwnersOneByOne(Product product) {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(SHARDS);
            store.split(state -> false);
            try (Store former = store.shard(1);
                    Store other = store.shard(2);
                    Store heir = site.open(SHARDS).shard(1)) {
                Head otherHead = other.claim();
                Head last = Site.commit(former, former.claim(), writer -> writer.put("a", bytes("k"), bytes("1")));

                assertThat(heir.claim().position()).isEqualTo(last.position());
                assertThatThrownBy(() -> Site.commit(former, last, writer -> {}))
                        .hasMessageContaining("another owner");
                other.commit(otherHead, "0/FF", "db", writer -> writer.put("a", bytes("k"), bytes("2")));

                assertThat(Site.contents(heir)).isEqualTo(Map.of("a/k", "1"));
                assertThat(Site.contents(other)).isEqualTo(Map.of("a/k", "2"));
                assertThat(store.shard(0).head().position()).isNull();
                assertThat(site.open(SHARDS).head().position()).isNull();
            }
        }
    }
}

package io.rowcast.spring.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Query;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Transaction;
import org.junit.jupiter.api.Test;

class KeyDigestTest {

    @Test
    void neverChanges() {
        // The first half of the SHA-256 of "1:71:a".
        assertThat(digest("int", "text", "7", "a")).isEqualTo("bdc400fb82b370f4a2e893d3dec6cdc4");
    }

    @Test
    void equalValuesShareADigest() {
        assertThat(digest("int", "float8", "700", "0")).isEqualTo(digest("numeric", "float8", "700.00", "-0"));
        assertThat(digest("bytea", "bytea[]", "\\x01", "{\"\\\\x02\"}"))
                .isEqualTo(digest("bytea", "bytea[]", "\\x01", "{\"\\\\x02\"}"));
    }

    @Test
    void boundariesBetweenValuesCount() {
        assertThat(digest("text", "text", "ab", "c")).isNotEqualTo(digest("text", "text", "a", "bc"));
        assertThat(digest("int", "text[]", "1", "{NULL}")).isNotEqualTo(digest("int", "text[]", "1", "{-}"));
    }

    private static String digest(String firstType, String secondType, String first, String second) {
        Catalog catalog =
                Catalog.fromDdl("create table t (a " + firstType + ", b " + secondType + ", primary key (a, b))");
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("test", Query.of("select * from t"));
        return KeyDigest.of(
                engine.dispatch(Transaction.of("0/1", catalog.table("t").insert(first, second)))
                        .batches()
                        .get(0)
                        .changes()
                        .get(0)
                        .key());
    }
}

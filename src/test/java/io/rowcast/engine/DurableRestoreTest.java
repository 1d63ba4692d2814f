package io.rowcast.engine;

import static io.rowcast.engine.DurableFixture.SOURCE;
import static io.rowcast.engine.DurableFixture.assertRefused;
import static io.rowcast.engine.DurableFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.tuple;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Preparation.Operation;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a store is bound to, what the authoriser is asked, and the quota. */
class DurableRestoreTest {

    private static final byte[] IDENTITY = {0, 1};

    private final DurableFixture f = new DurableFixture();
    private final Table t = f.t;

    @Test
    void aRequestsOptionsAndBindsOutliveTheProcess() {
        List<Integer> wanted = new ArrayList<>(List.of(1, 2));
        Query query = Query.named("select n from t where id = any(:ids)", Map.of("ids", wanted));
        f.commit(f.engine.prepareRegistration(
                Request.of("ann", query).withId("s").on(Change.Kind.DELETED)));
        wanted.clear();
        assertThat(f.entry("s").lastValid()).isEqualTo("0/1");
        f.restart();

        Preparation next = f.prepare("0/2", t.insert(1, 10, "a"), t.delete(2, 20, "b"), t.delete(3, 30, "c"));

        assertThat(next.batches())
                .flatExtracting(ChangeBatch::changes)
                .extracting(change -> change.kind() + " " + change.row())
                .containsExactly("DELETED {n=20}");
    }

    @Test
    void anotherSourceAuthorityDialectPositionTypeOrSecretIsRefused() {
        assertRefused(
                        "STATE_MISMATCH",
                        () -> new DurableEngine(f.catalog, f.settings, "other", "directory", f.authoriser)
                                .prepareRestore(f.store.load()))
                .isEqualTo("the store is of source 'shop', not 'other'");
        assertRefused(
                        "STATE_MISMATCH",
                        () -> new DurableEngine(f.catalog, f.settings, SOURCE, "other", f.authoriser)
                                .prepareRestore(f.store.load()))
                .contains("authority 'directory'");
        assertRefused("STATE_MISMATCH", () -> restoreWith("postgresql", "otherbrand"))
                .contains("dialect");
        assertRefused("STATE_MISMATCH", () -> restoreWith("lsn", "gid")).contains("position type");
        f.settings = f.settings.withKeySecret(new byte[] {1});
        assertRefused("STATE_MISMATCH", f::restart).contains("key secret");
    }

    @Test
    void aSecretOfTheCallersIsCheckedButNotStored() {
        byte[] secret = "open sesame".getBytes(StandardCharsets.UTF_8);
        DurableFixture own =
                new DurableFixture(catalog -> EngineSettings.defaults().withKeySecret(secret));

        assertThat(own.store.load().get(Envelope.STATE, IDENTITY))
                .asString(StandardCharsets.ISO_8859_1)
                .doesNotContain("sesame");
        assertThat(own.restart().operation()).isEqualTo(Operation.RESTORE);
        own.settings = own.settings.withKeySecret(new byte[] {1});
        assertRefused("STATE_MISMATCH", own::restart);
    }

    @Test
    void laterFormatsAndPartialStoresAreRefused() {
        f.register("s", "select max(n) from t");
        for (String state : List.of(Envelope.STATE, "subscription.s")) {
            for (byte[] key : List.of(IDENTITY, new byte[] {0, 2})) {
                StoredEntries later = f.store.load();
                later.get(state, key)[0] = 2;
                assertRefused("DAMAGED_STATE", () -> f.newEngine().prepareRestore(later))
                        .contains("format 2");
                later.put(state, key, new byte[] {1});
                assertRefused("DAMAGED_STATE", () -> f.newEngine().prepareRestore(later));
                later.remove(state, key);
                assertRefused("DAMAGED_STATE", () -> f.newEngine().prepareRestore(later));
            }
            StoredEntries partial = f.store.load();
            partial.removeAll(state, new byte[0]);
            assertRefused("DAMAGED_STATE", () -> f.newEngine().prepareRestore(partial));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table t alter n type bigint",
                "alter table t drop n",
                "alter table t add more int",
                "alter table t drop constraint t_pkey",
                "drop table t"
            })
    void aChangedTableDropsOnlyItsOwnSubscriptions(String ddl) {
        f.register("kept", "select max(id) from u", f.u.insert(1, "a"), f.u.insert(2, "b"));
        Set<String> states = f.store.states();
        f.register("dropped", "select max(n) from t", t.insert(1, 10, "a"));
        f.catalog = Catalog.fromDdl(DurableFixture.DDL + ";" + ddl);

        assertThat(f.restart().failures())
                .extracting(SubscriptionFailure::subscription, SubscriptionFailure::code)
                .containsExactly(tuple("dropped", "STATE_MISMATCH"));

        assertThat(f.store.states()).isEqualTo(states);
        assertThat(f.restart().failures()).isEmpty();
        f.apply("0/2", f.catalog.table("u").delete(2, "b"));
        assertThat(f.store.rows("kept")).containsExactly("1");
    }

    @Test
    void aChangedViewIsAnotherPlan() {
        f.catalog = f.catalog.withViews(Map.of("large", "select id, n from t where n > 10"));
        f.restart();
        f.register("s", "select max(n) from large");
        assertThat(f.restart().failures()).isEmpty();

        f.catalog = f.catalog.withViews(Map.of("large", "select id, n from t where n > 20"));

        assertThat(f.restart().failures()).extracting(SubscriptionFailure::code).containsExactly("STATE_MISMATCH");
    }

    @Test
    void theAuthoriserIsAskedAfreshAtEachOfItsFourPoints() {
        List<String> asked = new ArrayList<>();
        f.authoriser = (operation, consumer, query, tables) -> asked.add(operation + " " + consumer + " " + tables);

        f.register("s", "select id from t where n in (select id from u)");
        f.apply("0/2");
        f.restart();
        f.acknowledge("s", "0/1");
        f.acknowledge("s", "0/2");
        f.commit(f.engine.prepareRemoval("ann", "s"));

        assertThat(asked)
                .containsExactlyElementsOf(
                        Stream.of("REGISTRATION", "RESTORE", "ACKNOWLEDGEMENT", "ACKNOWLEDGEMENT", "REMOVAL")
                                .map(operation -> operation + " ann [public.t, public.u]")
                                .toList());
        assertThat(f.store.states()).containsExactly(Envelope.STATE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NOT_ALLOWED", "AUTHORITY_UNAVAILABLE"})
    void withoutAYesNothingChanges(String code) {
        f.register("s", "select max(n) from t");
        List<LedgerEntry> before = f.engine.entries();
        f.authoriser = (operation, consumer, query, tables) -> {
            if (code.equals("NOT_ALLOWED")) {
                return false;
            }
            throw new IOException("password=hunter2");
        };

        assertRefused(code, () -> f.register("more", "select id from t")).doesNotContain("hunter2");
        assertRefused(code, () -> f.engine.prepareRegistration(request("more", "select id from t")));
        assertRefused(code, () -> f.acknowledge("s", "0/1"));
        assertRefused(code, () -> f.engine.prepareRemoval("ann", "s"));

        assertThat(f.engine.entries()).isEqualTo(before);
        assertThat(f.apply("0/2", t.insert(1, 10, "a")).batches()).hasSize(1);
    }

    @Test
    void anotherConsumersSubscriptionIsUnknown() {
        f.register("s", "select id from t");

        assertRefused("UNKNOWN_SUBSCRIPTION", () -> f.engine.prepareAcknowledgement("bob", "s", "0/1"));
        assertRefused("UNKNOWN_SUBSCRIPTION", () -> f.engine.prepareRemoval("bob", "s"));
        assertRefused("UNKNOWN_SUBSCRIPTION", () -> f.engine.prepareRemoval("ann", "none"));
    }

    @Test
    void aDenialDropsOneSubscriptionButAnUnreachableAuthorityFailsTheRestore() {
        Query query = Query.of("select max(n) from t");
        f.register(Request.of("ann", query).withId("a"), t.insert(1, 10, "a"));
        f.register(Request.of("bob", query).withId("b"), t.insert(1, 10, "a"));

        f.authoriser = (operation, consumer, same, tables) -> {
            if (consumer.equals("ann")) {
                return false;
            }
            throw new IOException("No route");
        };
        assertRefused("AUTHORITY_UNAVAILABLE", f::restart);
        assertThatIllegalStateException().isThrownBy(f.engine::entries);

        f.authoriser = (operation, consumer, same, tables) -> consumer.equals("ann");
        assertThat(f.commit(f.engine.prepareRestore(f.store.load())).failures())
                .extracting(SubscriptionFailure::subscription, SubscriptionFailure::code)
                .containsExactly(tuple("b", "NOT_ALLOWED"));
        assertThat(f.apply("0/2", t.insert(2, 20, "b")).batches())
                .extracting(ChangeBatch::subscription)
                .containsExactly("a");

        f.authoriser = (operation, consumer, same, tables) -> true;
        f.restart();
        assertThat(f.engine.entries()).extracting(LedgerEntry::id).containsExactly("a");
    }

    @Test
    void pastItsQuotaASubscriptionEndsAndKeepsItsMarksWhileOthersAdvance() {
        String sql = "select id, body from t order by id desc limit 1";
        f.register(request("small", sql).withQuota(10_000));
        f.register("large", sql);
        f.restart();
        f.apply("0/2", t.insert(1, 1, "a"));
        f.apply("0/3");

        Preparation exceeding = f.apply("0/4", t.insert(2, 2, "b".repeat(20_000)));
        f.apply("0/5", t.delete(2, 2, "b".repeat(20_000)), t.insert(3, 3, "c"));
        f.restart();
        f.apply("0/6", t.insert(4, 4, "d"));

        SubscriptionFailure failure = exceeding.failures().get(0);
        assertThat(f.store.failures).containsExactly(failure);
        assertThat(failure.code()).isEqualTo("QUOTA_EXCEEDED");
        assertThat(f.entry("small"))
                .isEqualTo(new LedgerEntry("small", "ann", Tier.RETAIN, null, "0/3", "0/2", failure, "0/4"));
        assertThat(f.store.rows("small")).containsExactly("1,a");
        assertThat(f.store.rows("large")).containsExactly("4,d");

        f.acknowledge("small", "0/3");
        assertThat(f.entry("small").unread()).isNull();
        f.commit(f.engine.prepareRemoval("ann", "large"));
        assertThat(f.store.states()).containsExactlyInAnyOrder(Envelope.STATE, "subscription.small");
        f.commit(f.engine.prepareRemoval("ann", "small"));
        assertThat(f.store.states()).containsExactly(Envelope.STATE);
    }

    @ParameterizedTest
    @CsvSource({"x, 1, 0", "x, 700, 0", "語, 700, 0", "x, 100, 15000"})
    void allThatIsStoredOfASubscriptionStaysWithinItsQuota(String letter, int letters, int bindLength) {
        Query query = Query.of("select id, body from t where body <> ? order by id limit 1", "y".repeat(bindLength));
        f.register(Request.of("ann", query).withId("s").withQuota(20_000));
        int rows = 0;
        while (f.entry("s").failure() == null) {
            assertThat(f.store.bytes()).isLessThanOrEqualTo(20_000);
            rows++;
            f.apply("1/" + rows, t.insert(rows, 0, letter.repeat(letters)));
        }

        assertThat(rows).isGreaterThan(2);
        assertThat(f.entry("s").failure().code()).isEqualTo("QUOTA_EXCEEDED");
    }

    @Test
    void initialRowsPastTheQuotaEndItBeforeItStarts() {
        f.register(request("s", "select max(body) from t").withQuota(10_000), t.insert(1, 1, "a".repeat(20_000)));

        assertThat(f.entry("s").failure().code()).isEqualTo("QUOTA_EXCEEDED");
        assertThat(f.entry("s"))
                .extracting(LedgerEntry::lastValid, LedgerEntry::failedAt)
                .containsExactly(null, "0/1");
        assertRefused(
                "QUOTA_EXCEEDED",
                () -> f.register(request("tiny", "select max(body) from t").withQuota(10)));
    }

    private void restoreWith(String stored, String other) {
        StoredEntries entries = f.store.load();
        String identity = new String(entries.get(Envelope.STATE, IDENTITY), StandardCharsets.ISO_8859_1);
        entries.put(Envelope.STATE, IDENTITY, identity.replace(stored, other).getBytes(StandardCharsets.ISO_8859_1));
        f.newEngine().prepareRestore(entries);
    }
}

package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Tier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds callers' subscriptions to what PostgreSQL shows each of them. It takes its seeds as {@link OracleTest} does. */
class CallerOracleTest {
    private static final String SEEDS = "io.rowcast.spring.oracle.OracleTest#seeds";

    /** The database's error quotes the mark of the row that it fails for. */
    private static final List<String> FAILING_QUERIES = List.of(
            "select id from docs where cast(mark as int) > 0",
            "select sum(cast(mark as int)) from docs",
            "select cast(mark as int) from docs union select id from members");

    private static GuardedSite site;

    @BeforeAll
    static void start() throws IOException {
        site = new GuardedSite();
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @ParameterizedTest
    @MethodSource(SEEDS)
    void eachCallersResultEqualsTheDatabasesUnderItsRole(long seed) throws Exception {
        Set<Tier> tiers = EnumSet.noneOf(Tier.class);
        try (CallerRun run = new CallerRun(site, seed)) {
            run.run(
                    asked -> {
                        ConsumerFollower follower = new ConsumerFollower(site, asked);
                        tiers.add(follower.tier());
                        return follower;
                    },
                    () -> {});
        }
        assertThat(tiers).contains(Tier.RETAIN, Tier.REREAD).containsAnyOf(Tier.MATCH, Tier.FOLD);
    }

    @ParameterizedTest
    @MethodSource(SEEDS)
    void noByteSentToACallerComesFromARowThatItCannotSee(long seed) throws Exception {
        Dice dice = new Dice(-seed);
        Wire anonymous = new Wire(site, null);
        Map<String, Wire> wires = new TreeMap<>();
        Policies.CALLERS.keySet().forEach(user -> wires.put(user, new Wire(site, user)));
        List<StreamFollower> ofOthers = new ArrayList<>();
        List<Witness> witnesses;
        try (CallerRun run = new CallerRun(site, -seed)) {
            witnesses = run.witnesses;
            run.run(
                    asked -> {
                        StreamFollower follower =
                                new StreamFollower(wires.get(asked.witness().user), asked, dice.oneIn(2));
                        if (!asked.witness().user.equals("bob")) {
                            ofOthers.add(follower);
                        }
                        return follower;
                    },
                    () -> {
                        for (StreamFollower other : ofOthers.subList(ofOthers.size() - 4, ofOthers.size())) {
                            resumeAnothersStream(wires.get("bob"), other);
                            resumeAnothersStream(anonymous, other);
                        }
                        for (String sql : FAILING_QUERIES) {
                            followUntilItFails(wires.get("ann"), sql);
                        }
                    });
        }

        String toAnybody = wires.values().stream().map(Wire::everything).collect(Collectors.joining());
        assertThat(Witness.marksIn(anonymous.everything())).isEmpty();
        assertThat(witnesses)
                .allSatisfy(witness -> assertThat(
                                witness.hiddenIn(wires.get(witness.user).everything()))
                        .as("hidden marks sent to " + witness.user)
                        .isEmpty());
        // The same check finds fault with what the others were sent.
        assertThat(witnesses)
                .filteredOn(witness -> witness.caller.role().equals("oracle_app"))
                .isNotEmpty()
                .allSatisfy(witness -> assertThat(witness.hiddenIn(toAnybody)).isNotEmpty());
        assertThat(Witness.marksIn(wires.get("ann").everything())).isNotEmpty();
        assertThat(Witness.marksIn(wires.get("bob").everything())).isNotEmpty();
    }

    /** It is refused, or starts a stream of its own. */
    private static void resumeAnothersStream(Wire wire, StreamFollower other) throws IOException {
        Wire.Answer answer = wire.follow(other.path(), other.lastEventId());
        if (answer.status() == 200) {
            Patience.until("a snapshot", () -> answer.text().contains("\"complete\":true"));
            assertThat(other.path()).startsWith("/live/");
            assertThat(answer.text()).contains("RESET");
        } else {
            assertThat(answer.status()).isIn(403, 404);
            Patience.until("the refusal", answer::hasEnded);
        }
        answer.hangUp();
    }

    private static void followUntilItFails(Wire wire, String sql) throws IOException {
        Wire.Answer created = wire.send("POST", "/subscriptions", "{\"sql\": \"" + sql + "\"}");
        assertThat(created.status()).as(created::text).isEqualTo(201);
        String subscription = "/subscriptions/" + created.json().get("id").asString();
        Wire.Answer stream = wire.follow(subscription + "/events", "");
        Patience.until("the failure of " + sql, () -> stream.text().contains("EVALUATION_FAILED"));
        wire.send("DELETE", subscription, "");
        Patience.until("the end of the stream", stream::hasEnded);
    }
}

package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.oracle.CallerFollower.Asked;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Subscribes callers amid concurrent transactions, under policies that change between rounds, and across a restart. The
 * transactions overlap but commit one at a time, so that the witnesses see every state that the database has.
 */
final class CallerRun implements AutoCloseable {
    private static final AtomicInteger IDS = new AtomicInteger();
    private static final List<String> QUERIES = List.copyOf(Policies.QUERIES.keySet());

    final List<Witness> witnesses = new ArrayList<>();

    private final GuardedSite site;
    private final Dice dice;
    private final Workload workload = new PolicyWorkload();
    private final Map<Asked, CallerFollower> followers = new LinkedHashMap<>();
    private final Set<String> comparedWithRows = new TreeSet<>();
    private int subscribed;

    /** Something more to do amid the writes. */
    interface Meanwhile {
        void run() throws IOException;
    }

    CallerRun(GuardedSite site, long seed) throws SQLException {
        this.site = site;
        this.dice = new Dice(seed);
        for (String user : Policies.CALLERS.keySet()) {
            witnesses.add(new Witness(user, site.database.connect()));
        }
    }

    void run(CallerFollower.Factory factory, Meanwhile meanwhile) throws Exception {
        boolean memberships = dice.oneIn(2);
        commit(Policies.generate(dice, memberships) + workload.fill(dice));
        round(factory, meanwhile);

        commit(Policies.generate(dice, !memberships));
        check();
        commit(workload.truncate(dice));
        round(factory, meanwhile);

        restart();
        round(factory, meanwhile);
        assertThat(comparedWithRows).containsAll(QUERIES);
    }

    @Override
    public void close() throws IOException, SQLException {
        for (Witness witness : witnesses) {
            witness.close();
        }
        for (CallerFollower follower : followers.values()) {
            follower.end();
        }
    }

    private void round(CallerFollower.Factory factory, Meanwhile meanwhile) throws Exception {
        try (Writers writers = writers()) {
            for (int i = 0; i < 2 * QUERIES.size(); i++) {
                String query = QUERIES.get(subscribed++ % QUERIES.size());
                Asked asked = new Asked(
                        dice.pick(witnesses), query, dice.between(0, 2), dice.oneIn(2), "c" + IDS.incrementAndGet());
                followers.put(asked, factory.subscribe(asked));
                if (dice.oneIn(3)) {
                    dice.pick(List.copyOf(followers.values())).reconnect();
                } else if (dice.oneIn(5)) {
                    followers.remove(dice.pick(List.copyOf(followers.keySet()))).end();
                }
            }
            meanwhile.run();
            writers.awaitCommits(30);
        }
        check();
    }

    /** The durable ones must catch up with what is written meanwhile. */
    private void restart() throws Exception {
        for (Asked asked : List.copyOf(followers.keySet())) {
            if (!asked.durable()) {
                followers.remove(asked).end();
            }
        }
        site.stop();
        try (Writers writers = writers()) {
            writers.awaitCommits(20);
        } finally {
            site.start();
        }
        for (CallerFollower follower : followers.values()) {
            follower.reconnect();
        }
        check();
    }

    private Writers writers() {
        return new Writers(site.database::connect, workload, dice, writer -> {
            synchronized (witnesses) {
                boolean committed = writer.end();
                look();
                return committed;
            }
        });
    }

    private void commit(String sql) throws SQLException {
        site.database.execute(sql);
        look();
    }

    private void look() throws SQLException {
        for (Witness witness : witnesses) {
            witness.look();
        }
    }

    private void check() throws IOException, SQLException {
        site.rowcast().sync(Patience.LIMIT);
        for (Map.Entry<Asked, CallerFollower> follower : followers.entrySet()) {
            if (follower.getValue().assertEqualsTheDatabase() > 0) {
                comparedWithRows.add(follower.getKey().query());
            }
        }
    }
}

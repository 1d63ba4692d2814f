package io.rowcast.benchmarks.rules;

import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.benchmarks.harness.TrialProcess;
import io.rowcast.benchmarks.rules.RuleScenario.Side;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One side of one scenario. It fails unless each person gets exactly the changes of the rows that are theirs. */
public final class RulesTrial {

    /** Changes are made in small lots, since a decoder's do not wait on the heap either. */
    private static final int LOT = 1000;

    private RulesTrial() {}

    /** The arguments are the scenario, the side, the database's URL, the number of people and the number of changes. */
    public static void main(String[] arguments) {
        TrialProcess.report(() -> run(
                RuleScenario.valueOf(arguments[0]),
                Side.valueOf(arguments[1]),
                arguments[2],
                Integer.parseInt(arguments[3]),
                Integer.parseInt(arguments[4])));
    }

    /** So many changes warm it up, and as many are measured. The rate is that of the median lot. */
    static Map<String, Double> run(RuleScenario scenario, Side side, String url, int people, int changes)
            throws SQLException {
        HelpDesk desk = new HelpDesk(people);
        long empty = Gauges.liveBytes();
        long start = System.nanoTime();
        DeskSubscribers subscribers;
        try (Connection connection = DriverManager.getConnection(url)) {
            subscribers = new DeskSubscribers(scenario, side, desk, connection);
        }
        double loadSeconds = (System.nanoTime() - start) / 1e9;
        double heap = Gauges.liveBytes() - empty;
        double[] rates = new double[2 * changes / LOT];
        for (int i = 0; i < rates.length; i++) {
            List<HelpDesk.Write> writes = desk.change(LOT);
            rates[i] = writes.size() * 1e9 / subscribers.send(writes);
        }
        Arrays.sort(rates, rates.length / 2, rates.length);
        return Map.of(
                "rate",
                rates[rates.length * 3 / 4],
                "delivered",
                (double) subscribers.delivered(),
                "heap",
                heap / people,
                "reads",
                (double) subscribers.reads(),
                "loadSeconds",
                loadSeconds);
    }
}

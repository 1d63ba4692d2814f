package io.rowcast.benchmarks.capture;

import io.rowcast.Row;
import io.rowcast.benchmarks.harness.TrialProcess;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;

/** Times each one-row transaction, from just before its commit is sent until it arrives. */
public final class LatencyTrial {

    private final Pace pace;
    private final long[] sent;
    private final long[] arrivals;
    private final CountDownLatch outstanding;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger outOfOrder = new AtomicInteger();

    private LatencyTrial(Pace pace) {
        this.pace = pace;
        this.sent = new long[pace.steps()];
        this.arrivals = new long[pace.steps()];
        this.outstanding = new CountDownLatch(pace.steps());
    }

    /** Takes the subject, the URL of an empty database, the seconds of warm-up and those of measurement. */
    public static void main(String[] arguments) {
        TrialProcess.report(() -> {
            Subject subject = Subject.valueOf(arguments[0]);
            Pace pace = new Pace(Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
            return pace.percentiles(
                    subject == Subject.STORE
                            ? StoreCommits.time(arguments[1], pace)
                            : new LatencyTrial(pace).delays(subject, arguments[1]));
        });
    }

    private long[] delays(Subject subject, String url) throws SQLException, InterruptedException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("create table orders (id bigint primary key, status text, amount bigint)");
            ConfigurableApplicationContext application = start(subject, url);
            try (application) {
                connection.setAutoCommit(false);
                pace.run(id -> {
                    statement.execute("insert into orders values (" + id + ", 'PAID', 100)");
                    sent[id] = System.nanoTime();
                    connection.commit();
                });
                if (!outstanding.await(1, TimeUnit.MINUTES) || outOfOrder.get() > 0) {
                    throw new IllegalStateException(
                            outstanding.getCount() + " changes are missing, and " + outOfOrder + " came out of turn");
                }
            }
        }
        return IntStream.range(0, sent.length)
                .mapToLong(id -> arrivals[id] - sent[id])
                .toArray();
    }

    private ConfigurableApplicationContext start(Subject subject, String url) {
        if (subject == Subject.SOURCE) {
            return Applications.bare(url, new BareSubscribers(() -> arrived(next.get())));
        }
        ConfigurableApplicationContext application = Applications.withStarter(url);
        LiveQuery<Row> paid = LiveQuery.sql("select * from orders where status = ?", "PAID");
        application
                .getBean(Rowcast.class)
                .subscribe(
                        subject == Subject.DURABLE ? paid.durable("paid") : paid,
                        batch -> batch.changes().forEach(change -> arrived(Tally.idOf(change))));
        return application;
    }

    private void arrived(long id) {
        long now = System.nanoTime();
        if (id == next.getAndIncrement() && id < arrivals.length) {
            arrivals[(int) id] = now;
        } else {
            outOfOrder.incrementAndGet();
        }
        outstanding.countDown();
    }

    /** Where a transaction arrives. For the store it is one commit that is timed. */
    enum Subject {
        SOURCE,
        SESSION,
        STORE,
        DURABLE
    }
}

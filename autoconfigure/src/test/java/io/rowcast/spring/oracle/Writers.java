package io.rowcast.spring.oracle;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/** Writers on threads of their own, which run one transaction after another until they are closed. */
final class Writers implements AutoCloseable {

    private static final int THREADS = 3;

    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private final List<Future<?>> running = new ArrayList<>();
    private final Semaphore commits = new Semaphore(0);
    private volatile boolean closed;

    /** Ends a writer's transaction, and says whether that has committed. */
    interface Ending {
        boolean end(Writer writer) throws SQLException;
    }

    Writers(Database database, Workload workload, Dice dice) {
        this(database::connect, workload, dice, Writer::end);
    }

    Writers(Callable<Connection> connect, Workload workload, Dice dice, Ending ending) {
        for (int i = 0; i < THREADS; i++) {
            Dice own = dice.fork();
            running.add(threads.submit(() -> {
                try (Writer writer = new Writer(connect.call(), workload, own)) {
                    while (!closed) {
                        writer.write();
                        // Makes transactions overlap, and commit in another order than they began.
                        Thread.sleep(own.between(0, 8));
                        if (ending.end(writer)) {
                            commits.release();
                        }
                    }
                }
                return null;
            }));
        }
    }

    /** Waits for that many further commits. */
    void awaitCommits(int count) throws InterruptedException {
        commits.drainPermits();
        assertThat(commits.tryAcquire(count, Patience.LIMIT.toSeconds(), SECONDS))
                .as("the writers go on committing")
                .isTrue();
    }

    /** Returns when all their transactions have ended, and throws whatever stopped a writer early. */
    @Override
    public void close() throws InterruptedException, ExecutionException {
        closed = true;
        threads.shutdown();
        for (Future<?> writer : running) {
            writer.get();
        }
    }
}

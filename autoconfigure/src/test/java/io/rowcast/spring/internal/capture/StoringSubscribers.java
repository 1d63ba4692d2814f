package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.capture.RecordingSubscribers.Committed;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.TableNeeds;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Keeps a position as a store does, and notes what each start was told. */
class StoringSubscribers extends RecordingSubscribers {

    private final BlockingQueue<Capture> starts = new LinkedBlockingQueue<>();

    volatile Bookmark stored;

    /** Runs in each start before anything is stored. */
    volatile Runnable beforeStoring = () -> {};

    StoringSubscribers(String... tables) {
        super(tables);
    }

    Capture nextStart() throws InterruptedException {
        Capture next = starts.poll(1, TimeUnit.MINUTES);
        assertThat(next).as("a start within a minute").isNotNull();
        return next;
    }

    boolean hasStartedAgain() {
        return !starts.isEmpty();
    }

    /** Takes the next transaction, stores and releases it, and returns the ids that it inserted into table a. */
    List<String> storeNext() throws InterruptedException {
        Committed next = next();
        stored = new Bookmark(next.position(), capture().sourceIdentity());
        next.release().run();
        return next.results(catalog(), "select id from a");
    }

    @Override
    public TableNeeds plan(SourceDatabase database) {
        TableNeeds needs = super.plan(database);
        return new TableNeeds(needs.tables(), needs.oldRows(), stored);
    }

    @Override
    public void start(Capture capture) {
        super.start(capture);
        forgetReceived();
        beforeStoring.run();
        stored = new Bookmark(capture.startPosition(), capture.sourceIdentity());
        starts.add(capture);
    }

    @Override
    public boolean storesPosition() {
        return stored != null;
    }
}

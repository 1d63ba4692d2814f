package io.rowcast.spring.internal.cluster;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.UnfitTable;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.Role;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.SourceSetup;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.source.pieces.Outline;
import io.rowcast.spring.internal.store.RelayTables;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** A start of the lease's holder: the source's own, with the followers' tables and the relay beside it. */
final class HolderSetup implements SourceSetup, Role {

    private static final Log LOG = LogFactory.getLog(HolderSetup.class);

    private final Membership membership;
    private final long term;
    private final SourceSetup own;
    private final RelayTables tables;
    private final Outbox outbox = new Outbox();

    private @Nullable Tee tee;
    private @Nullable RelayWriter writer;

    HolderSetup(Membership membership, long term, SourceSetup own, RelayTables tables) {
        this.membership = membership;
        this.term = term;
        this.own = own;
        this.tables = tables;
    }

    @Override
    public Connections connections() {
        return own.connections();
    }

    @Override
    public Role role() {
        return this;
    }

    @Override
    public Duration timeout() {
        return membership.settings().leaseTimeout();
    }

    @Override
    public boolean hasCompany() {
        return membership.lease().hasCompany();
    }

    @Override
    public boolean isSuperseded() {
        return membership.lease().term() != term;
    }

    @Override
    public void beforeStoring() throws InterruptedException {
        outbox.awaitWritten();
    }

    @Override
    public SourceDatabase claim(Catalog catalog) throws SQLException, InterruptedException {
        return own.claim(catalog);
    }

    @Override
    public void nothingToWatch() throws SQLException {
        own.nothingToWatch();
    }

    @Override
    public PreparedSource prepare(Catalog catalog, Set<Table> needed, TableNeeds needs, @Nullable String knownGap)
            throws SQLException, InterruptedException {
        Followers followers = new Followers(tables, membership.settings().readerTimeout());
        followers.refresh(false);
        Set<Table> all = new LinkedHashSet<>(needed);
        all.addAll(followers.tables(catalog));
        PreparedSource prepared = null;
        while (prepared == null) {
            try {
                prepared = own.prepare(catalog, all, needs, knownGap);
            } catch (SetupException e) {
                UnfitTable unfit = e.unfit();
                if (unfit == null
                        ? !all.retainAll(needed)
                        : needed.contains(unfit.table()) || !all.remove(unfit.table())) {
                    throw e;
                }
                LOG.warn("Capture is tried without tables that only other instances need: " + e.getMessage());
            }
        }
        Outline outline = Outline.of(
                prepared.tables(), prepared::tableIdentity, prepared.partialOldRows(), prepared.withoutOldKeys());
        tee = new Tee(new StoredFormat(catalog), outline, prepared.origin(), outbox);
        writer = new RelayWriter(membership, term, tables, followers, outline, tee, outbox);
        writer.start();
        return prepared;
    }

    @Override
    public void finish() throws SQLException {
        own.finish();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
    public ChangeSource newSource(PreparedSource prepared, TransactionSink sink, Consumer<Discontinuity> broken) {
        RelayWriter relay = Objects.requireNonNull(writer);
        ChangeSource source =
                own.newSource(prepared, Objects.requireNonNull(tee).before(sink), broken);
        relay.restart().thenAccept(broken);
        relay.watch(source::state);
        return new Relayed(source, relay);
    }

    @Override
    public void endWaits() {
        own.endWaits();
    }

    @Override
    public void release(boolean started, boolean resumed) {
        if (writer != null) {
            writer.close();
        }
        tables.close();
        // A follower may be about to go on from here.
        own.release(started, resumed || (started && hasCompany()));
    }

    private final class Relayed implements ChangeSource {

        private final ChangeSource source;
        private final RelayWriter relay;

        Relayed(ChangeSource source, RelayWriter relay) {
            this.source = source;
            this.relay = relay;
        }

        @Override
        public void start(Deadline deadline) throws InterruptedException {
            source.start(deadline);
        }

        @Override
        public CaptureState state() {
            CaptureState state = source.state();
            return state == CaptureState.CAPTURING && relay.isFailing() ? CaptureState.RECONNECTING : state;
        }

        @Override
        public void stopFeeding() {
            source.stopFeeding();
            outbox.stopWaitingForRoom();
        }

        @Override
        public void close(Deadline deadline) {
            try {
                // The source then stores the releases that have waited for this.
                if (!relay.isFailing()) {
                    outbox.awaitWritten(deadline);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            source.close(deadline);
        }
    }
}

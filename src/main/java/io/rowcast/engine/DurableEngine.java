package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.engine.Preparation.Operation;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.position.Positions;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A {@link SubscriptionEngine} around a store that its caller owns, with a ledger of what each consumer has yet to read.
 * Every operation gives a {@link Preparation}, and shows only once that has been stored and published.
 *
 * <p>Begin with {@link #prepareStart} or {@link #prepareRestore}. A {@code prepare} method throws {@link
 * IllegalStateException} before that, and while another preparation is pending. One that refuses its input changes nothing.
 * Positions are written as {@code 0/1A2B3C8}. One thread at a time.
 */
public final class DurableEngine {

    private final Catalog catalog;
    private final Envelope envelope;
    private final Admission admission;
    private @Nullable Ledger published;
    private @Nullable Preparation pending;

    /**
     * An engine that has not begun. A store is bound to both identities.
     *
     * @param source names the change stream, such as a database and its slot
     * @param authority names whoever the authoriser asks
     */
    public DurableEngine(
            Catalog catalog, EngineSettings settings, String source, String authority, Authoriser authoriser) {
        this.catalog = catalog;
        this.envelope = new Envelope(catalog, settings, source, authority);
        this.admission = new Admission(catalog, settings, authoriser);
    }

    /** Begins on an empty store. The source must keep every transaction after the boundary. */
    public Preparation prepareStart(String boundary) {
        requireNotBegun();
        Positions.parse(boundary);
        EngineSettings settings = envelope.newSettings();
        Draft draft = new Draft(new Ledger(catalog, settings, 0, boundary), Operation.START, boundary);
        return prepare(draft, () -> envelope.writeIdentity(draft.writes, settings));
    }

    /**
     * Goes on from all the entries of a store, as of one moment. A subscription that the authoriser denies, or whose plan or
     * tables have changed, is dropped with a failure. The new revision shuts out any other engine on that store.
     *
     * @throws RowcastException with {@code STATE_MISMATCH}, {@code DAMAGED_STATE} or {@code AUTHORITY_UNAVAILABLE}
     */
    public Preparation prepareRestore(StoredEntries stored) {
        requireNotBegun();
        EngineSettings settings = envelope.open(stored);
        Envelope.Progress progress = Envelope.Progress.read(stored);
        Ledger ledger = new Ledger(catalog, settings, progress.revision(), progress.boundary());
        Draft draft = new Draft(ledger, Operation.RESTORE, ledger.boundary);
        return prepare(draft, () -> admission.restore(ledger, stored, progress.subscriptions(), draft));
    }

    /**
     * Applies one whole transaction. Empty if it is a duplicate: at or before the boundary.
     *
     * @param predecessor where the transaction before it ends, by the source's account
     * @param parts the transaction, in one piece or as the source sent it
     * @throws RowcastException with {@code WRONG_SOURCE}, {@code MIXED_COMMITS} or {@code GAP}
     */
    public Optional<Preparation> prepareTransaction(String source, String predecessor, Transaction... parts) {
        Ledger ledger = idle();
        envelope.requireSource(source);
        Transaction transaction = Transaction.joined(parts);
        if (Fence.compare(transaction.position(), ledger.boundary) <= 0) {
            return Optional.empty();
        }
        if (Fence.compare(predecessor, ledger.boundary) != 0) {
            throw ErrorCode.GAP.exception("the transaction at " + transaction.position() + " follows " + predecessor
                    + ", but the boundary is " + ledger.boundary);
        }
        for (RowChange change : transaction.changes()) {
            catalog.requireOwn(change.table());
        }
        Draft draft = new Draft(ledger, Operation.TRANSACTION, transaction.position());
        return Optional.of(prepare(draft, () -> ledger.engine.dispatch(transaction, draft)));
    }

    /**
     * Subscribes at the boundary. If it needs rows that the engine lacks, it starts after {@code prepareRead}.
     *
     * @param request with an id, and without a caller, {@code durable}, {@code after}, {@code reread}, a retention or
     *     closeAfter
     * @throws RowcastException if the request is refused, the id is taken, or the authoriser does not allow it
     */
    public Preparation prepareRegistration(Request request) {
        Ledger ledger = idle();
        Account account = admission.admit(ledger, request);
        Draft draft = new Draft(ledger, Operation.REGISTRATION, ledger.boundary);
        return prepare(draft, () -> admission.register(ledger, account, draft));
    }

    /**
     * Subscribes at the boundary, and starts from these rows without a database.
     *
     * @param position at which the rows are as given; it must be the boundary
     * @param rows for each table that the query reads, all its rows as {@linkplain Table#insert inserts}
     * @throws RowcastException also if a table or a cell is missing, or two rows have one key
     */
    public Preparation prepareRegistration(Request request, String position, Map<Table, List<RowChange>> rows) {
        Ledger ledger = idle();
        Account account = admission.admit(ledger, request);
        GivenRows given = given(ledger, position, rows);
        given.requireAllOf(account.tables());
        Draft draft = new Draft(ledger, Operation.REGISTRATION, ledger.boundary);
        return prepare(draft, () -> {
            admission.register(ledger, account, draft);
            given.answer(ledger.engine, draft);
        });
    }

    /**
     * Runs the next read that the engine wants, on this thread. Empty if it wants none, or the read must be tried later. One
     * that the database refuses gives a failure, and stays wanted.
     *
     * @throws SQLException if the connection fails. The read stays wanted
     */
    public Optional<Preparation> prepareRead(JdbcReader reader) throws SQLException {
        Ledger ledger = idle();
        Draft draft = new Draft(ledger, Operation.READ, ledger.boundary);
        try (Read read = ledger.engine.nextRead()) {
            if (read == null) {
                return prepareIfUseful(draft, () -> {});
            }
            try {
                if (!reader.run(read, read::begin)) {
                    return Optional.empty();
                }
            } catch (RowcastException refusal) {
                return prepareIfUseful(draft, () -> read.fail(refusal.code(), refusal.detail(), draft));
            }
            return Optional.of(prepare(draft, () -> read.install(draft)));
        }
    }

    /**
     * Answers the wanted reads of these tables without a database, as after {@code OUT_OF_STEP}. Empty if there are none. The
     * arguments are as at a registration.
     */
    public Optional<Preparation> prepareRead(String position, Map<Table, List<RowChange>> rows) {
        Ledger ledger = idle();
        GivenRows given = given(ledger, position, rows);
        Draft draft = new Draft(ledger, Operation.READ, ledger.boundary);
        return prepareIfUseful(draft, () -> given.answer(ledger.engine, draft));
    }

    /**
     * Says that the consumer has read the result's changes through a position. That clears {@link LedgerEntry#unread}, unless
     * it is later.
     *
     * @throws RowcastException if the consumer has no such subscription, the authoriser does not allow it, or the position is
     *     past the boundary
     */
    public Preparation prepareAcknowledgement(String consumer, String id, String through) {
        Ledger ledger = idle();
        admission.require(Operation.ACKNOWLEDGEMENT, ledger.find(consumer, id));
        if (Fence.compare(through, ledger.boundary) > 0) {
            throw ErrorCode.WRONG_POSITION.exception(through + " is past the boundary, " + ledger.boundary);
        }
        Draft draft = new Draft(ledger, Operation.ACKNOWLEDGEMENT, ledger.boundary);
        return prepare(draft, () -> draft.acknowledge(id, through));
    }

    /**
     * Ends a subscription, and removes its entries.
     *
     * @throws RowcastException if the consumer has no such subscription, or the authoriser does not allow it
     */
    public Preparation prepareRemoval(String consumer, String id) {
        Ledger ledger = idle();
        admission.require(Operation.REMOVAL, ledger.find(consumer, id));
        Draft draft = new Draft(ledger, Operation.REMOVAL, ledger.boundary);
        return prepare(draft, () -> draft.remove(id));
    }

    /** Where the last published transaction ends. */
    public String boundary() {
        return ledger().boundary;
    }

    /** A subscription as it was last published. The authoriser is not asked. */
    public Optional<LedgerEntry> entry(String id) {
        return Optional.ofNullable(ledger().accounts.get(id)).map(account -> account.entry(boundary()));
    }

    /** All of them. */
    public List<LedgerEntry> entries() {
        return ledger().accounts.values().stream()
                .map(account -> account.entry(boundary()))
                .toList();
    }

    void requirePending(Preparation preparation) {
        if (pending != preparation) {
            throw new IllegalStateException(preparation + " has been published or discarded");
        }
    }

    void publish(Draft draft) {
        published = draft.publish();
        pending = null;
    }

    void forget() {
        published = null;
        pending = null;
    }

    private Preparation prepare(Draft draft, Runnable operation) {
        run(draft, operation);
        return offer(draft);
    }

    private Optional<Preparation> prepareIfUseful(Draft draft, Runnable operation) {
        run(draft, operation);
        return draft.isEmpty() ? Optional.empty() : Optional.of(offer(draft));
    }

    /** The engine cannot undo, so after an operation that breaks off only the store is known to be right. */
    private void run(Draft draft, Runnable operation) {
        Ledger before = published;
        published = null;
        operation.run();
        draft.finish();
        published = before;
    }

    private Preparation offer(Draft draft) {
        draft.writeProgress();
        pending = new Preparation(this, draft);
        return pending;
    }

    private GivenRows given(Ledger ledger, String position, Map<Table, List<RowChange>> rows) {
        if (Fence.compare(position, ledger.boundary) != 0) {
            throw ErrorCode.WRONG_POSITION.exception(
                    "the rows are as of " + position + ", but the boundary is " + ledger.boundary);
        }
        return new GivenRows(catalog, ledger.boundary, rows);
    }

    private Ledger ledger() {
        if (published == null) {
            throw new IllegalStateException("The engine holds no state. Prepare and publish a start or a restore");
        }
        return published;
    }

    private Ledger idle() {
        requireNonePending();
        return ledger();
    }

    private void requireNotBegun() {
        requireNonePending();
        if (published != null) {
            throw new IllegalStateException("The engine has begun already");
        }
    }

    private void requireNonePending() {
        if (pending != null) {
            throw new IllegalStateException(pending + " is pending. Publish or discard it first");
        }
    }
}

package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.internal.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which subscriptions a {@link DurableEngine} holds: new ones, and those of a store. */
final class Admission {

    private static final int KIB = 1024;

    private final Authoriser authoriser;
    private final long defaultQuota;
    private final StoredFormat format;
    private final Fingerprints fingerprints;

    Admission(Catalog catalog, EngineSettings settings, Authoriser authoriser) {
        this.defaultQuota = settings.retainedBytes();
        this.authoriser = Objects.requireNonNull(authoriser, "authoriser");
        this.format = new StoredFormat(catalog);
        this.fingerprints = new Fingerprints(catalog, settings);
    }

    /** Checks a request, and changes nothing. */
    Account admit(Ledger ledger, Request asked) {
        Definition.check(asked);
        // As a restore will see it, whatever becomes of the caller's binds.
        Request request =
                asked.withQuery(format.readQuery(format.write(asked.query()))).withReads();
        QueryDescription plan = ledger.engine.describe(request);
        Definition definition = new Definition(request, fingerprints.of(request.query(), plan));
        Account account = new Account(definition, plan.tier(), plan.tables(), Marks.NEW);
        require(Preparation.Operation.REGISTRATION, account);
        if (ledger.accounts.containsKey(definition.id())) {
            throw ErrorCode.DUPLICATE_ID.exception("'" + definition.id() + "' is the id of a subscription already");
        }
        if (plan.tier() == Tier.RETAIN && !request.reads().rereadAllowed() && roomForRows(definition) <= 0) {
            throw ErrorCode.QUOTA_EXCEEDED.exception("the query and its ledger entry alone take up its quota");
        }
        return account;
    }

    void register(Ledger ledger, Account account, Draft draft) {
        ledger.engine.register(durable(account.definition()));
        draft.add(account);
        account.definition().write(draft.writes, format);
    }

    void require(Preparation.Operation operation, Account account) {
        if (!allows(operation, account)) {
            throw denial(operation, account);
        }
    }

    /** Fills an empty ledger and its engine. */
    void restore(Ledger ledger, StoredEntries stored, int subscriptions, Draft draft) {
        List<String> ids = stored.states().stream()
                .map(Definition::idOf)
                .filter(Objects::nonNull)
                .toList();
        if (ids.size() != subscriptions) {
            throw ErrorCode.DAMAGED_STATE.exception(
                    "the store has " + subscriptions + " subscriptions, but the entries are of " + ids.size());
        }
        List<Account> kept = new ArrayList<>();
        for (String id : ids) {
            Account account = readmit(ledger, Definition.read(stored, id, format), Marks.read(stored, id), draft);
            if (account != null && !account.marks().hasEnded()) {
                kept.add(account);
            }
        }
        for (String state : stored.states()) {
            if (Definition.idOf(state) == null && !state.equals(Envelope.STATE)) {
                ledger.engine.restore(List.of(), stored.checkpointOf(state), draft);
            }
        }
        for (Account account : kept) {
            String id = account.definition().id();
            ledger.engine.restore(
                    List.of(durable(account.definition())), stored.checkpointOf(Definition.stateOf(id)), draft);
            draft.touch(id);
        }
    }

    /** Null if it is dropped. */
    private @Nullable Account readmit(Ledger ledger, Definition definition, Marks marks, Draft draft) {
        Request request = definition.request();
        QueryDescription plan;
        try {
            plan = ledger.engine.describe(request);
        } catch (RowcastException refusal) {
            draft.drop(
                    definition.id(),
                    ErrorCode.STATE_MISMATCH.exception("its query is now refused: " + refusal.getMessage()));
            return null;
        }
        Account account = new Account(definition, plan.tier(), plan.tables(), marks);
        if (fingerprints.of(request.query(), plan) != definition.fingerprint()) {
            draft.drop(
                    definition.id(),
                    ErrorCode.STATE_MISMATCH.exception(
                            "its plan or one of the tables " + plan.tables() + " has changed"));
            return null;
        }
        if (!allows(Preparation.Operation.RESTORE, account)) {
            draft.drop(definition.id(), denial(Preparation.Operation.RESTORE, account));
            return null;
        }
        ledger.accounts.put(definition.id(), account);
        return account;
    }

    private Request durable(Definition definition) {
        return definition
                .request()
                .durable(Definition.stateOf(definition.id()), 0)
                .withQuota(Math.max(1, roomForRows(definition)));
    }

    /** The quota less its definition and its marks. In whole KiB, so that equal queries still share a result. */
    private long roomForRows(Definition definition) {
        long quota = definition.request().reads().quota();
        return (quota == 0 ? defaultQuota : quota) - (definition.toBytes(format).length / KIB + 2L) * KIB;
    }

    private boolean allows(Preparation.Operation operation, Account account) {
        try {
            return authoriser.allows(
                    operation,
                    account.consumer(),
                    account.definition().request().query(),
                    account.tables());
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            // Its message may hold a credential.
            throw ErrorCode.AUTHORITY_UNAVAILABLE.exception(
                    "the authoriser threw " + e.getClass().getName() + " for " + subject(operation, account), e);
        }
    }

    private static RowcastException denial(Preparation.Operation operation, Account account) {
        return ErrorCode.NOT_ALLOWED.exception("the authoriser denies " + subject(operation, account));
    }

    private static String subject(Preparation.Operation operation, Account account) {
        return "the " + operation.name().toLowerCase(Locale.ROOT) + " of '"
                + account.definition().id() + "' by '" + account.consumer() + "'";
    }
}

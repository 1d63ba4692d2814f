package io.rowcast.engine;

import io.rowcast.internal.error.ErrorCode;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a {@link DurableEngine} has published. Its engine is ahead of that while a preparation is pending. */
final class Ledger {

    final SubscriptionEngine engine;
    final Map<String, Account> accounts = new LinkedHashMap<>();
    long revision;
    String boundary;

    Ledger(Catalog catalog, EngineSettings settings, long revision, String boundary) {
        this.engine = new SubscriptionEngine(catalog, settings);
        this.revision = revision;
        this.boundary = boundary;
        engine.startAt(boundary);
    }

    /** Another consumer's is as unknown as one that does not exist. */
    Account find(String consumer, String id) {
        Account account = accounts.get(id);
        if (account == null || !account.consumer().equals(consumer)) {
            throw ErrorCode.UNKNOWN_SUBSCRIPTION.exception("'" + consumer + "' has no subscription '" + id + "'");
        }
        return account;
    }
}

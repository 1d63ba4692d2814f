package io.rowcast.engine;

import java.util.List;

/** Signatures only, until the engine's stages are in place. One thread at a time. */
public final class SubscriptionEngine {

    public SubscriptionEngine(Catalog catalog) {}

    public SubscriptionEngine(Catalog catalog, EngineSettings settings) {}

    public QueryDescription describe(Query query) {
        throw new UnsupportedOperationException();
    }

    public Registration register(String consumer, Query query) {
        throw new UnsupportedOperationException();
    }

    public Registration register(Request request) {
        throw new UnsupportedOperationException();
    }

    public List<Registration> register(List<Request> requests) {
        throw new UnsupportedOperationException();
    }

    public boolean unregister(String id) {
        throw new UnsupportedOperationException();
    }

    public int unregisterConsumer(String consumer) {
        throw new UnsupportedOperationException();
    }

    public int unregisterQuery(String consumer, Query query) {
        throw new UnsupportedOperationException();
    }

    public OpenTransaction begin() {
        throw new UnsupportedOperationException();
    }

    public void dispatch(Transaction transaction, ResultListener listener) {
        throw new UnsupportedOperationException();
    }

    public Outcome dispatch(Transaction transaction) {
        throw new UnsupportedOperationException();
    }

    public Outcome matchRows(Transaction transaction) {
        throw new UnsupportedOperationException();
    }

    public Outcome matchesConsumer(String consumer, Transaction transaction) {
        throw new UnsupportedOperationException();
    }
}

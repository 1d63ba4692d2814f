package io.rowcast.internal.bridge;

import io.rowcast.RowcastException;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.SubscriptionEngine;
import java.util.function.Consumer;

/**
 * Registers subscriptions that go on from a {@link Handover}. The engine asks for no read until this is closed, which its next
 * transaction does too.
 */
public interface Inheritance extends AutoCloseable {

    /**
     * Registers a subscription of the handover. It is {@linkplain SubscriptionEngine#reset reset} if it has a snapshot or
     * state, and its tables have changed in a way that matters to it. Its sequence counts from 1 again.
     *
     * @param request with the same id, query and options
     * @param admitted is told before anything is published for it
     * @throws RowcastException if the query is refused
     */
    Registration register(Request request, Consumer<Registration> admitted, ResultListener listener);

    @Override
    void close();
}

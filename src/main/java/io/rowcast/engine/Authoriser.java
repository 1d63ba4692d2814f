package io.rowcast.engine;

import java.util.List;

/** Decides whether a consumer may hold a subscription of a {@link DurableEngine}. No answer is remembered. */
@FunctionalInterface
public interface Authoriser {

    /**
     * Called on the engine's thread, before anything has changed. It must not call the engine.
     *
     * @param operation REGISTRATION, RESTORE, ACKNOWLEDGEMENT or REMOVAL
     * @param tables all that the query reads
     * @throws Exception if the authority cannot be asked. The operation then fails with {@code AUTHORITY_UNAVAILABLE}
     */
    boolean allows(Preparation.Operation operation, String consumer, Query query, List<Table> tables) throws Exception;
}

package io.rowcast.benchmarks.engine;

/** An engine that was made for one workload and one sink. Subscriptions and events go by their numbers. */
public interface Engine extends AutoCloseable {

    void add(int subscription);

    void remove(int subscription);

    /** Builds every event in the form that the engine takes, so that sending one builds nothing. */
    void prepareEvents();

    /** Sends one transaction of the pool, and hands each match to the sink before it returns. */
    void send(int transaction);

    /** The number of a subscription that the sink was given. */
    int subscriptionNumber(Object subscription);

    /** The number of the event whose row the sink was given. */
    int eventNumber(Object row);

    @Override
    default void close() {}
}

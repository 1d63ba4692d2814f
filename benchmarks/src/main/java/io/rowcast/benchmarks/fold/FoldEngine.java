package io.rowcast.benchmarks.fold;

/** An engine that was made for one workload and one sink. */
public interface FoldEngine extends AutoCloseable {

    /** Starts all subscriptions, on an empty table. */
    void subscribe();

    /** Inserts one of the initial rows. */
    void insert(int[] row);

    /** Builds a lap of events in the form that the engine takes, so that sending one builds nothing. */
    void prepareEvents(long firstMillis);

    /** Says that all events before this time have been sent. */
    void advanceTime(long millis);

    /** Sends one event of the lap, and hands each new value to the sink before it returns. */
    void send(int event);

    /** The number of a subscription, or the milliseconds of a window's start, that the sink was given. */
    long ownerNumber(Object owner);

    @Override
    default void close() {}
}

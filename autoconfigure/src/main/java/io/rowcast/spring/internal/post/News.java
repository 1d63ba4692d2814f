package io.rowcast.spring.internal.post;

/** What an instance tells all others. Several with the same key are sent as one. The names are sent. */
public enum News {
    /** The subscription with this first number has been edited or deleted, or its failure is another. It is heard first. */
    CHANGED,
    /** The backlog with this number is stored through that sequence. */
    COMMITTED,
    /** Nobody holds the claim on the backlog with this number. */
    RELEASED,
    /** The cursor of the backlog with this number has moved, so its owner may trim it. */
    PASSED,
    /** The parked changes of the backlog with this number take so many bytes less. */
    FREED,
    /** A client's subscription, whose id has this digest, has a new reader. */
    READER;

    long merge(long value, long other) {
        return this == FREED ? value + other : Math.max(value, other);
    }

    /** Hears what others tell, in the order in which it was told. No method may wait or throw. */
    public interface Listener {

        default void heard(News news, long key, long value) {}

        /** Any news may have been lost. */
        default void missed() {}

        /** An instance has come or gone, or has other duties. It is heard before their news. */
        default void changed(Company before, Company now) {}
    }
}

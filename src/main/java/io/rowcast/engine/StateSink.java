package io.rowcast.engine;

/**
 * Takes what has changed in the state of {@linkplain Request#durable durable} subscriptions, in order. Each state is a map
 * of opaque keys to opaque values. No key is empty or starts with a zero byte, so the caller can keep entries of its own
 * beside them.
 */
public interface StateSink {

    /** Adds an entry, or replaces the one with this key. */
    void put(String state, byte[] key, byte[] value);

    /** Removes the entry with this key, if there is one. */
    void remove(String state, byte[] key);

    /** Removes every entry whose key starts with these bytes. */
    void removeAll(String state, byte[] prefix);
}

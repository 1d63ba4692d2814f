package io.rowcast.internal.bridge;

/**
 * How far some subscriptions of an engine had come, and what it kept for them. Another engine, which may have another catalog,
 * {@linkplain Bridge#inherit goes on} from there. It is all on the heap. Immutable.
 */
public interface Handover {}

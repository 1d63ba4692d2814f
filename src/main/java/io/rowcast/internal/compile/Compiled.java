package io.rowcast.internal.compile;

/** A query with its binds, ready to be registered. */
public sealed interface Compiled permits CompiledQuery, RetainedQuery {}

package io.rowcast.spring.internal.http;

import io.rowcast.RowcastException;

/** A named query cannot be served. The message names its property and the cause. */
final class InvalidNamedQueryException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    InvalidNamedQueryException(String name, RowcastException refusal) {
        super(refusal.code() + ": rowcast.http.queries." + name + ": " + refusal.detail(), refusal);
    }
}

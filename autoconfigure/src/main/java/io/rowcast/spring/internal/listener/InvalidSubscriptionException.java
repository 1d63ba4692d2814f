package io.rowcast.spring.internal.listener;

import io.rowcast.RowcastException;

/** A declared subscription cannot start. The message names the bean, the method and the cause. */
final class InvalidSubscriptionException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String code;

    InvalidSubscriptionException(Declaration declaration, RuntimeException cause) {
        super(
                code(cause) + ": subscription '" + declaration.id() + "' (" + declaration.origin() + "): "
                        + (cause instanceof RowcastException refusal ? refusal.detail() : cause),
                cause);
        this.code = code(cause);
    }

    String code() {
        return code;
    }

    /** Any other exception comes from Hibernate, a placeholder or the application's own query method. */
    private static String code(RuntimeException cause) {
        return cause instanceof RowcastException refusal ? refusal.code() : "INVALID_QUERY";
    }
}

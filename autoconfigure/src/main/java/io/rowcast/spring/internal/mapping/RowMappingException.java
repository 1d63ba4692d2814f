package io.rowcast.spring.internal.mapping;

/** A row does not fit the listener's row type. The message holds no row value, though that of its cause may. */
public final class RowMappingException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public RowMappingException(String message) {
        super(message);
    }

    RowMappingException(String what, RuntimeException cause) {
        super("a row's value does not fit " + what + " (" + cause.getClass().getName() + ")", cause);
    }
}

package io.rowcast.spring.internal.mapping;

import org.hibernate.LazyInitializationException;

/** A row does not fit the listener's row type. The message holds no row value, though that of its cause may. */
public final class RowMappingException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public RowMappingException(String message) {
        super(message);
    }

    RowMappingException(String what, RuntimeException cause) {
        super("a row's value does not fit " + what + " (" + cause.getClass().getName() + ")" + remedy(cause), cause);
    }

    private static String remedy(RuntimeException cause) {
        return cause instanceof LazyInitializationException
                ? ". An association is not loaded, even an eager one, unless the query fetches it: root.fetch(name, JoinType.LEFT)"
                : "";
    }
}

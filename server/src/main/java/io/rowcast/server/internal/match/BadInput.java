package io.rowcast.server.internal.match;

/** Ends the command. The message names the cause. */
final class BadInput extends RuntimeException {

    private static final long serialVersionUID = 1L;

    BadInput(String cause) {
        super(cause);
    }

    static BadInput tooLarge(int limit) {
        return new BadInput("the message has more than " + limit + " bytes. Raise --max-message-bytes");
    }
}

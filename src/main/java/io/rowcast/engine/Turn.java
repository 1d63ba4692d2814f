package io.rowcast.engine;

/** What an engine is in the middle of. Some calls are refused then, such as most that a listener could make. */
final class Turn {
    boolean transactionOpen;
    boolean publishing;

    boolean isBusy() {
        return transactionOpen || publishing;
    }

    void requireIdle(String action) {
        if (isBusy()) {
            throw new IllegalStateException("Cannot " + action + " while a transaction is open or being published");
        }
    }

    void requireNotPublishing(String action) {
        if (publishing) {
            throw new IllegalStateException("Cannot " + action + " while results are being published");
        }
    }
}

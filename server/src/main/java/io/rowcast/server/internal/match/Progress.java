package io.rowcast.server.internal.match;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.LongSupplier;

/** One line that says how much of a long file has been read, and goes away again. */
final class Progress {

    private static final long FIRST_AFTER = Duration.ofSeconds(2).toNanos();
    private static final long THEN_EVERY = Duration.ofMillis(250).toNanos();

    private final PrintWriter errors;
    private final boolean enabled;
    private final boolean sharesScreen;
    private final LongSupplier nanos;
    private long due;
    private int shown;

    /** @param sharesScreen whether the batches go to the same terminal */
    Progress(PrintWriter errors, boolean enabled, boolean sharesScreen, LongSupplier nanos) {
        this.errors = errors;
        this.enabled = enabled;
        this.sharesScreen = sharesScreen;
        this.nanos = nanos;
        this.due = nanos.getAsLong() + FIRST_AFTER;
    }

    static Progress onTerminal(PrintWriter errors) {
        return new Progress(errors, isTerminal(2), isTerminal(1), System::nanoTime);
    }

    /** @param size 0 for a pipe, which has no progress */
    void show(long read, long size) {
        if (enabled && size > 0 && read > 0 && nanos.getAsLong() - due >= 0) {
            due = nanos.getAsLong() + THEN_EVERY;
            String line = read * 100 / size + "% of " + (size >> 20) + " MiB";
            shown = line.length();
            errors.print("\r" + line);
            errors.flush();
        }
    }

    /** Comes before a batch is printed. */
    void makeRoom() {
        if (sharesScreen) {
            clear();
        }
    }

    void clear() {
        if (shown > 0) {
            errors.print("\r" + " ".repeat(shown) + "\r");
            errors.flush();
            shown = 0;
        }
    }

    /** Java only tells whether input and output both are, but the output is often a file. Linux tells of each. */
    @SuppressWarnings("SystemConsoleNull") // It is null on Java 17.
    private static boolean isTerminal(int descriptor) {
        try {
            String target = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
        } catch (IOException e) {
            return System.console() != null;
        }
    }
}

package io.rowcast.spring.internal.store;

import java.io.IOException;

/** Moves bytes between sockets, until one of them closes. */
public interface Transfer {

    void run() throws IOException;

    static void inBackground(Transfer transfer) {
        Thread thread = new Thread(
                () -> {
                    try {
                        transfer.run();
                    } catch (IOException ended) {
                        // One end was killed or stopped, and the other sees its socket close.
                    }
                },
                "proxy");
        thread.setDaemon(true);
        thread.start();
    }
}

package io.rowcast.spring.internal.setup.postgres;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A socket that can be waited on. The driver holds its connection while it waits for a message, so no position could be
 * confirmed meanwhile. The only other way is to poll, which costs CPU while nothing comes, and time when something does.
 */
public final class ReplicationSocket extends Socket {

    private @Nullable InputStream input;

    ReplicationSocket() {}

    @Override
    public synchronized InputStream getInputStream() throws IOException {
        if (input == null) {
            input = new BufferedInputStream(new GatheringInput(super.getInputStream()));
        }
        return input;
    }

    /** Returns once there is a byte to read, the socket has ended or the time is up. For the one thread that reads. */
    public void awaitData(Duration longest) throws IOException {
        InputStream bytes = getInputStream();
        int usual = getSoTimeout();
        setSoTimeout((int) longest.toMillis());
        try {
            bytes.mark(1);
            if (bytes.read() < 0) {
                throw new IOException("The server has closed the connection");
            }
            bytes.reset();
        } catch (SocketTimeoutException nothingCame) {
            // Nothing has been taken, so the stream is as it was.
        } finally {
            // A mark that stayed would make the buffer keep what has been read.
            bytes.mark(0);
            setSoTimeout(usual);
        }
    }
}

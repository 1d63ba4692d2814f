package io.rowcast.server.internal;

import org.apache.coyote.http11.Http11NioProtocol;

/**
 * Tomcat's HTTP with smaller buffers. A stream keeps all of its request's for as long as it is open, and at their usual
 * size they are most of the server's heap. Public because Tomcat instantiates it.
 */
public final class SmallBufferProtocol extends Http11NioProtocol {

    private static final int KILOBYTE = 1024;

    public SmallBufferProtocol() {
        super(new SmallBufferEndpoint());
        getEndpoint().getSocketProperties().setAppReadBufSize(KILOBYTE);
        getEndpoint().getSocketProperties().setAppWriteBufSize(2 * KILOBYTE);
    }

    /** A response buffers this many bytes, and as many characters. */
    @Override
    public int getDesiredBufferSize() {
        return KILOBYTE;
    }
}

package io.rowcast.server.internal;

import java.lang.reflect.Field;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.NioEndpoint;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.apache.tomcat.util.net.WriteBuffer;
import org.springframework.util.ReflectionUtils;

/** Keeps what a full socket did not take in a buffer of about that size. Tomcat would give each stalled client 64 KB. */
final class SmallBufferEndpoint extends NioEndpoint {

    private static final int LEAST_BYTES = 1024;
    private static final Field OVERFLOW = TomcatFields.open(SocketWrapperBase.class, "nonBlockingWriteBuffer");
    private static final Field SIZE = TomcatFields.open(WriteBuffer.class, "bufferSize");

    @Override
    public boolean processSocket(SocketWrapperBase<NioChannel> socket, SocketEvent event, boolean dispatch) {
        if (event == SocketEvent.OPEN_READ) {
            ReflectionUtils.setField(SIZE, ReflectionUtils.getField(OVERFLOW, socket), LEAST_BYTES);
        }
        return super.processSocket(socket, event, dispatch);
    }
}

package io.rowcast.server.internal;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.CharBuffer;
import org.apache.catalina.connector.InputBuffer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.springframework.util.ReflectionUtils;

/** Shrinks the 16 KB that Tomcat gives every request for reading its body as characters, which a stream never does. */
public final class SmallReaderValve extends ValveBase {
    private static final int CHARACTERS = 128;
    private static final Field INPUT = TomcatFields.open(Request.class, "inputBuffer");
    private static final Field BUFFER = TomcatFields.open(InputBuffer.class, "cb");

    public SmallReaderValve() {
        super(true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        Object input = ReflectionUtils.getField(INPUT, request);
        if (ReflectionUtils.getField(BUFFER, input) instanceof CharBuffer buffer
                && buffer.capacity() > CHARACTERS
                && !buffer.hasRemaining()) {
            ReflectionUtils.setField(
                    BUFFER, input, CharBuffer.allocate(CHARACTERS).limit(0));
        }
        getNext().invoke(request, response);
    }
}

package io.rowcast.spring.internal.http;

import jakarta.servlet.ServletException;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;

/**
 * Lets a stream cut its connection. The servlet API can only complete a response, which in Tomcat blocks a thread until
 * the client has read the rest or the connection times out.
 */
public final class HangUpValve extends ValveBase {

    public HangUpValve() {
        super(true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        if (!request.isAsync()) {
            Runnable hangUp = () -> response.getCoyoteResponse()
                    .action(ActionCode.CLOSE_NOW, new IOException("The client has stopped reading"));
            request.setAttribute(ServletChannel.HANG_UP, hangUp);
        }
        getNext().invoke(request, response);
    }
}

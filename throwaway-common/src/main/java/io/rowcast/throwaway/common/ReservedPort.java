package io.rowcast.throwaway.common;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/**
 * A loopback port that no other test is given while its server is starting or down.
 *
 * <p>Linux never hands out the port of a bound socket, but lets a server with {@code SO_REUSEADDR} listen beside one that does
 * not listen. Elsewhere the port is only known to have been free.
 */
public final class ReservedPort implements AutoCloseable {

    private final Socket holder = new Socket();
    private final int number;

    public ReservedPort() throws IOException {
        holder.setReuseAddress(true);
        holder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        number = holder.getLocalPort();
        if (!"Linux".equals(System.getProperty("os.name"))) {
            holder.close();
        }
    }

    public int number() {
        return number;
    }

    @Override
    public void close() throws IOException {
        holder.close();
    }
}

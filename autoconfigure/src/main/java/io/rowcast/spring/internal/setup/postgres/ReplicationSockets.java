package io.rowcast.spring.internal.setup.postgres;

import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.net.SocketFactory;
import org.postgresql.Driver;
import org.springframework.util.ClassUtils;

/** Gives the driver a {@link ReplicationSocket}. Public because the driver instantiates it, with the id of an opening. */
public final class ReplicationSockets extends SocketFactory {

    private static final Map<String, Consumer<ReplicationSocket>> OPENING = new ConcurrentHashMap<>();

    private final String id;

    public ReplicationSockets(String id) {
        this.id = id;
    }

    /** Not where a container's own class loader has the driver. */
    static boolean areVisibleToDriver() {
        return ClassUtils.isVisible(ReplicationSockets.class, Driver.class.getClassLoader());
    }

    /** Tells of each socket that the driver tries, of which the last is the connection's. */
    static Connection open(Opener opener, Consumer<ReplicationSocket> tried) throws SQLException {
        String id = UUID.randomUUID().toString();
        OPENING.put(id, tried);
        try {
            return opener.open("&socketFactory=" + ReplicationSockets.class.getName() + "&socketFactoryArg=" + id);
        } finally {
            OPENING.remove(id);
        }
    }

    @Override
    public Socket createSocket() {
        ReplicationSocket socket = new ReplicationSocket();
        OPENING.getOrDefault(id, forCancelling -> {}).accept(socket);
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw connected();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw connected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw connected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw connected();
    }

    private static UnsupportedOperationException connected() {
        return new UnsupportedOperationException("The driver connects its sockets itself");
    }

    /** Connects with further parameters in the URL. */
    interface Opener {
        Connection open(String parameters) throws SQLException;
    }
}

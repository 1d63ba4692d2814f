package io.rowcast.spring.internal.store;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes loopback connections on to a port, and cuts one when some text goes by. */
public final class CuttingProxy implements AutoCloseable {

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable Cut> armed = new AtomicReference<>();
    private final CompletableFuture<Held> held = new CompletableFuture<>();

    private volatile Consumer<String> overhearing = request -> {};

    /** When a connection is cut. */
    enum Moment {
        /** The server never gets the request. */
        BEFORE_REQUEST,
        /** The server gets it only when it is released. */
        REQUEST_DELAYED,
        /** The server has committed, but the client never hears of it. */
        AFTER_COMMIT
    }

    public CuttingProxy(int target) throws IOException {
        Transfer.inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
                sockets.addAll(List.of(client, server));
                AtomicBoolean doomed = new AtomicBoolean();
                Transfer.inBackground(() -> requests(client, server, doomed));
                Transfer.inBackground(() -> answers(server, client, doomed));
            }
        });
    }

    /** Is given all that clients send, as it arrives. */
    public void overhear(Consumer<String> requests) {
        overhearing = requests;
    }

    public int port() {
        return listener.getLocalPort();
    }

    void cut(Moment moment, String request) {
        armed.set(new Cut(moment, request));
    }

    /** Returns once the server has dealt with the delayed request. */
    void release() throws Exception {
        Held request = held.get();
        request.server.getOutputStream().write(Site.bytes(request.bytes));
        request.server.shutdownOutput();
        await().atMost(Site.PATIENCE).until(request.server::isClosed);
    }

    private void requests(Socket client, Socket server, AtomicBoolean doomed) throws IOException {
        byte[] buffer = new byte[1 << 16];
        String tail = "";
        for (int n; (n = client.getInputStream().read(buffer)) > 0; ) {
            String bytes = Site.text(Arrays.copyOf(buffer, n));
            overhearing.accept(bytes);
            Cut cut = armed.get();
            if (cut != null && (tail + bytes).contains(cut.request) && armed.compareAndSet(cut, null)) {
                doomed.set(true);
                if (cut.moment == Moment.BEFORE_REQUEST) {
                    break;
                }
                if (cut.moment == Moment.REQUEST_DELAYED) {
                    held.complete(new Held(server, bytes));
                    client.close();
                    return;
                }
            }
            tail = bytes.substring(Math.max(0, n - 32));
            server.getOutputStream().write(buffer, 0, n);
        }
        client.close();
        server.close();
    }

    private static void answers(Socket server, Socket client, AtomicBoolean doomed) throws IOException {
        byte[] buffer = new byte[1 << 16];
        try (server;
                client) {
            for (int n; (n = server.getInputStream().read(buffer)) > 0; ) {
                if (client.isClosed()) {
                    // The answer to a delayed request. The server closes when it has given all of it.
                    continue;
                }
                if (doomed.get() && Site.text(Arrays.copyOf(buffer, n)).contains("COMMIT")) {
                    return;
                }
                client.getOutputStream().write(buffer, 0, n);
            }
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private record Cut(Moment moment, String request) {}

    private record Held(Socket server, String bytes) {}
}

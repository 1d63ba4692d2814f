package com.example.shop;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The network between the browser and the shop, which a test can cut. */
final class Relay implements AutoCloseable {

    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket entrance = new ServerSocket(0, 50, LOOPBACK);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new ArrayList<>();
    private boolean cut;

    Relay(int port) throws IOException {
        threads.submit(() -> {
            while (true) {
                pass(entrance.accept(), port);
            }
        });
    }

    String url() {
        return "http://127.0.0.1:" + entrance.getLocalPort() + "/";
    }

    synchronized void cut() throws IOException {
        cut = true;
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
    }

    synchronized void mend() {
        cut = false;
    }

    @Override
    public void close() throws IOException {
        entrance.close();
        cut();
        threads.shutdown();
    }

    private synchronized void pass(Socket browser, int port) throws IOException {
        if (cut) {
            browser.close();
            return;
        }
        Socket shop = new Socket(LOOPBACK, port);
        sockets.addAll(List.of(browser, shop));
        threads.submit(() -> copy(browser, shop));
        threads.submit(() -> copy(shop, browser));
    }

    private static long copy(Socket from, Socket to) throws IOException {
        try (from;
                to) {
            return from.getInputStream().transferTo(to.getOutputStream());
        }
    }
}

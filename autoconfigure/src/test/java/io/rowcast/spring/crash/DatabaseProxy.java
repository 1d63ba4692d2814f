package io.rowcast.spring.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowcast.spring.internal.store.Transfer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stands between the application and PostgreSQL on loopback, reads each request, and lets a {@link Trap} stop it. */
final class DatabaseProxy implements AutoCloseable {

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final int serverPort;
    private volatile Trap trap = Trap.none();
    private volatile @Nullable Link stream;

    DatabaseProxy(int serverPort) throws IOException {
        this.serverPort = serverPort;
        Transfer.inBackground(this::accept);
    }

    String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + listener.getLocalPort() + "/" + database
                + "?user=postgres&sslmode=disable&gssEncMode=disable&assumeMinServerVersion=10";
    }

    /** Replaces the last one, whose connections stay stopped. */
    Trap set(Trap next) {
        trap = next;
        return next;
    }

    /** Stops the current replication stream once it has passed about this many more bytes. */
    Trap stallStream(int bytes) {
        Link link = Objects.requireNonNull(stream);
        link.allowance = bytes;
        link.awaitsAnswer = Trap.after(request -> false);
        return link.awaitsAnswer;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void accept() throws IOException {
        while (true) {
            Socket accepted = listener.accept();
            Transfer.inBackground(() -> {
                try (Socket client = accepted;
                        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
                    new Link(client, server).run();
                }
            });
        }
    }

    /** One connection. */
    private final class Link {

        private final Socket client;
        private final Socket server;
        private final Map<String, String> prepared = new HashMap<>();
        private @Nullable List<String> transaction;
        private volatile @Nullable Trap awaitsAnswer;
        private volatile int allowance;
        private boolean own;

        Link(Socket client, Socket server) throws IOException {
            this.client = client;
            this.server = server;
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
        }

        void run() throws IOException {
            Transfer.inBackground(this::passAnswers);
            DataInputStream in = new DataInputStream(new BufferedInputStream(client.getInputStream()));
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(server.getOutputStream()));
            // Only the first message has no type.
            byte[] greeting = read(in);
            own = new String(greeting, UTF_8).contains("application_name\0rowcast");
            write(out, greeting);
            while (true) {
                if (in.available() == 0) {
                    out.flush();
                }
                byte type = in.readByte();
                byte[] body = read(in);
                String sql = sqlOf(type, body);
                Trap current = trap;
                if (sql != null && current.takes(request(sql))) {
                    if (current.effect() == Trap.Effect.HOLD) {
                        out.flush();
                        current.spring();
                        in.transferTo(OutputStream.nullOutputStream());
                        return;
                    }
                    awaitsAnswer = current;
                }
                out.writeByte(type);
                write(out, body);
            }
        }

        /** The driver sends a request only when it has the last answer, so whatever comes next answers the caught one. */
        private void passAnswers() throws IOException {
            try (client) {
                InputStream in = server.getInputStream();
                byte[] buffer = new byte[16_384];
                for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
                    Trap caught = awaitsAnswer;
                    if (caught != null && length <= allowance) {
                        allowance -= length;
                    } else if (caught != null) {
                        caught.spring();
                        if (caught.effect() == Trap.Effect.HOLD_ANSWER) {
                            in.transferTo(OutputStream.nullOutputStream());
                        }
                        return;
                    }
                    client.getOutputStream().write(buffer, 0, length);
                }
            }
        }

        private @Nullable String sqlOf(byte type, byte[] body) {
            if (type == 'P') {
                prepared.put(text(body, 0), text(body, 1));
            }
            return switch (type) {
                case 'Q' -> text(body, 0);
                case 'B' -> prepared.get(text(body, 1));
                case 'd' -> body[0] == 'r' ? Request.RELEASE : null;
                default -> null;
            };
        }

        private Request request(String text) {
            String sql = text.strip().toLowerCase(Locale.ROOT).replace("\"", "");
            Request request = new Request(sql, transaction == null ? List.of() : List.copyOf(transaction), own);
            if (sql.startsWith(Request.STREAM)) {
                stream = this;
            } else if (sql.startsWith("begin")) {
                transaction = new ArrayList<>();
            } else if (sql.equals("commit") || sql.equals("rollback")) {
                transaction = null;
            } else if (transaction != null) {
                transaction.add(sql);
            }
            return request;
        }
    }

    /** One of the zero-terminated strings that a message starts with. */
    private static String text(byte[] body, int index) {
        return new String(body, UTF_8).split("\0", index + 2)[index];
    }

    private static byte[] read(DataInputStream in) throws IOException {
        byte[] body = new byte[in.readInt() - Integer.BYTES];
        in.readFully(body);
        return body;
    }

    private static void write(DataOutputStream out, byte[] body) throws IOException {
        out.writeInt(body.length + Integer.BYTES);
        out.write(body);
    }
}

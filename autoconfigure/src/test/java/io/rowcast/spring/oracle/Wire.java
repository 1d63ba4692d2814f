package io.rowcast.spring.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Makes one user's requests on bare sockets, and keeps every byte that comes back. HTTP/1.0 has no chunks to split a mark. */
final class Wire {
    private final GuardedSite site;
    private final @Nullable String user;
    private final List<Answer> answers = new ArrayList<>();

    /** An answer as far as it has come, with its status line and its headers. */
    static final class Answer {
        private final Socket socket;
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private final Thread reader = new Thread(this::read);
        private volatile boolean ended;

        private Answer(Socket socket) {
            this.socket = socket;
            reader.setDaemon(true);
            reader.start();
        }

        int status() {
            Patience.until("the headers", () -> ended || text().contains("\r\n\r\n"));
            return Integer.parseInt(text().split(" ", 3)[1]);
        }

        String text() {
            return bytes.toString(UTF_8);
        }

        String body() {
            return text().split("\r\n\r\n", 2)[1];
        }

        JsonNode json() {
            return JsonMapper.shared().readTree(body());
        }

        boolean hasEnded() {
            return ended;
        }

        void hangUp() throws IOException {
            socket.close();
            Patience.until("the reader to end", this::hasEnded);
        }

        private void read() {
            try (socket) {
                socket.getInputStream().transferTo(bytes);
            } catch (IOException hungUp) {
                // What has come so far is kept.
            } finally {
                ended = true;
            }
        }
    }

    /** The user is null for an anonymous one. */
    Wire(GuardedSite site, @Nullable String user) {
        this.site = site;
        this.user = user;
    }

    /** Waits for the whole answer. */
    Answer send(String method, String path, String json) throws IOException {
        Answer answer = open(method, path, "Content-Type: application/json\r\n", json);
        Patience.until("the answer to " + method + " " + path, answer::hasEnded);
        return answer;
    }

    /** Without an event's id, give an empty one. */
    Answer follow(String path, String lastEventId) throws IOException {
        String resume = lastEventId.isEmpty() ? "" : "Last-Event-ID: " + lastEventId + "\r\n";
        return open("GET", path, "Accept: text/event-stream\r\n" + resume, "");
    }

    String everything() {
        return answers.stream().map(Answer::text).collect(Collectors.joining("\n"));
    }

    private Answer open(String method, String path, String headers, String body) throws IOException {
        String login = user == null
                ? ""
                : "Authorization: Basic "
                        + Base64.getEncoder().encodeToString((user + ":" + GuardedSite.PASSWORD).getBytes(UTF_8))
                        + "\r\n";
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), site.port());
        socket.getOutputStream()
                .write("%s /rowcast%s HTTP/1.0\r\n%s%sContent-Length: %d\r\n\r\n%s"
                        .formatted(method, path, login, headers, body.getBytes(UTF_8).length, body)
                        .getBytes(UTF_8));
        answers.add(new Answer(socket));
        return answers.get(answers.size() - 1);
    }
}

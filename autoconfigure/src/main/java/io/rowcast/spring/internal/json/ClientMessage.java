package io.rowcast.spring.internal.json;

/** What a client is told of a failure. The causes of an outage name hosts, roles and other tables, so they stay in the log. */
public final class ClientMessage {

    private ClientMessage() {}

    public static String of(String code, String message) {
        return switch (code) {
            case "UNAVAILABLE" ->
                "the database is busy or out of reach, or capture has stopped; the server's log says why";
            case "STORE_UNAVAILABLE" -> "the store is out of reach, so delivery waits; the server's log says why";
            case "CAPTURE_STOPPED" -> "capture has stopped until the server restarts; its log says why";
            default -> message;
        };
    }
}

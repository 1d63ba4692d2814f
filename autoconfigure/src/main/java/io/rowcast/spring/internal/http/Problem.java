package io.rowcast.spring.internal.http;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.json.ClientMessage;
import io.rowcast.spring.internal.json.JsonLine;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** A refused request, and its answer as RFC 9457 has it. */
final class Problem extends RuntimeException {

    private static final Log LOG = LogFactory.getLog(Problem.class);
    private static final long serialVersionUID = 1L;

    private final HttpStatus status;
    private final String code;

    Problem(HttpStatus status, String code, String detail) {
        super(detail, null, false, false);
        this.status = status;
        this.code = code;
    }

    static Problem of(RowcastException refusal) {
        HttpStatus status = switch (refusal.code()) {
            case "ACCESS_DENIED", "ROW_SECURITY" -> HttpStatus.FORBIDDEN;
            case "LIMIT_EXCEEDED" -> HttpStatus.CONTENT_TOO_LARGE;
            case "UNAVAILABLE", "TIMEOUT", "READ_TIMEOUT", "INTERRUPTED" -> HttpStatus.SERVICE_UNAVAILABLE;
            default -> HttpStatus.BAD_REQUEST;
        };
        if (status == HttpStatus.SERVICE_UNAVAILABLE) {
            LOG.warn("A request for a subscription was refused: " + refusal.getMessage());
        }
        return new Problem(status, refusal.code(), ClientMessage.of(refusal.code(), refusal.detail()));
    }

    static Problem invalid(String detail) {
        return new Problem(HttpStatus.BAD_REQUEST, "INVALID_REQUEST", detail);
    }

    static Problem unauthenticated(String detail) {
        return new Problem(HttpStatus.UNAUTHORIZED, "UNAUTHENTICATED", detail);
    }

    static Problem unavailable(String detail) {
        return new Problem(HttpStatus.SERVICE_UNAVAILABLE, "UNAVAILABLE", detail);
    }

    static Problem sqlNotAllowed() {
        return new Problem(
                HttpStatus.FORBIDDEN,
                "SQL_NOT_ALLOWED",
                "this server takes only named queries, since rowcast.http.allow-sql is false");
    }

    /** It does not tell another caller's subscription from one that never was. */
    static Problem unknownSubscription() {
        return new Problem(
                HttpStatus.NOT_FOUND,
                "UNKNOWN_SUBSCRIPTION",
                "you have no subscription with this id; it may have ended");
    }

    /** A client's text, short enough for a message. */
    static String quote(String text) {
        return "'" + (text.length() > 80 ? text.substring(0, text.offsetByCodePoints(0, 40)) + "..." : text) + "'";
    }

    /** Written without negotiation, since a request for a stream accepts nothing else. */
    void send(HttpServletRequest request, HttpServletResponse response) throws IOException {
        byte[] body = JsonLine.of(out -> out.writeStartObject()
                .writeStringProperty("type", "about:blank")
                .writeStringProperty("title", status.getReasonPhrase())
                .writeNumberProperty("status", status.value())
                .writeStringProperty("detail", getMessage())
                .writeStringProperty("instance", request.getRequestURI())
                .writeStringProperty("code", code)
                .writeEndObject());
        response.setStatus(status.value());
        if (status == HttpStatus.UNAUTHORIZED) {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        }
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}

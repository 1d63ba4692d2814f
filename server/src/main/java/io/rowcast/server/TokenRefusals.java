package io.rowcast.server;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.web.AuthenticationEntryPoint;
import tools.jackson.databind.json.JsonMapper;

/** Answers a token that is not accepted with a problem, in the form that the routes' own have. */
final class TokenRefusals implements AuthenticationEntryPoint {

    private static final Log LOG = LogFactory.getLog(TokenRefusals.class);

    @Override
    public void commence(HttpServletRequest request, HttpServletResponse response, AuthenticationException refusal)
            throws IOException {
        if (refusal instanceof AuthenticationServiceException) {
            LOG.warn("A token could not be verified: " + refusal.getMessage() + ": "
                    + NestedExceptionUtils.getMostSpecificCause(refusal));
            String detail = "the keys that verify tokens are out of reach; the server's log says why";
            send(HttpStatus.SERVICE_UNAVAILABLE, "UNAVAILABLE", detail, request, response);
        } else {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer error=\"invalid_token\"");
            String detail = "the bearer token is not valid: " + refusal.getMessage();
            send(HttpStatus.UNAUTHORIZED, "UNAUTHENTICATED", detail, request, response);
        }
    }

    private static void send(
            HttpStatus status, String code, String detail, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        JsonMapper json = JsonMapper.shared();
        byte[] body = json.writeValueAsBytes(json.createObjectNode()
                .put("type", "about:blank")
                .put("title", status.getReasonPhrase())
                .put("status", status.value())
                .put("detail", detail)
                .put("instance", request.getRequestURI())
                .put("code", code));
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}

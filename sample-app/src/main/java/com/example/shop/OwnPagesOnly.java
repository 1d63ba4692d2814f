package com.example.shop;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * The shop has no real login, and listening on loopback does not keep out another site that is open in the same browser.
 * This does. An application with users has Spring Security in its place.
 */
@Component
class OwnPagesOnly extends OncePerRequestFilter {

    /** A site that points its own name at 127.0.0.1 would otherwise pass as the same origin. */
    private static final Set<String> OWN_NAMES = Set.of("localhost", "127.0.0.1", "[::1]");

    private static final String REFUSAL = """
            {"title": "Forbidden", "status": 403, "detail": "The shop answers only its own pages, at localhost."}""";

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        response.setHeader("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'");
        response.setHeader("X-Content-Type-Options", "nosniff");
        if (OWN_NAMES.contains(request.getServerName().toLowerCase(Locale.ROOT))
                && (opensTheDashboard(request) || !comesFromAnotherSite(request))) {
            chain.doFilter(request, response);
        } else {
            response.setStatus(HttpServletResponse.SC_FORBIDDEN);
            response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
            response.getWriter().write(REFUSAL);
        }
    }

    private static boolean opensTheDashboard(HttpServletRequest request) {
        return request.getMethod().equals("GET") && request.getRequestURI().equals("/");
    }

    /** A page can neither set nor remove these headers. A program such as curl sends neither. */
    private static boolean comesFromAnotherSite(HttpServletRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        String site = request.getHeader("Sec-Fetch-Site");
        return (origin != null && !origin.equals(request.getScheme() + "://" + request.getHeader(HttpHeaders.HOST)))
                || (site != null && !site.equals("same-origin") && !site.equals("none"));
    }
}

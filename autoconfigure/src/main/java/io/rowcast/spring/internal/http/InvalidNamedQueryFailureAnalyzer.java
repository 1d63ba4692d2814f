package io.rowcast.spring.internal.http;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Explains a start that failed on one of {@code rowcast.http.queries}. */
final class InvalidNamedQueryFailureAnalyzer extends AbstractFailureAnalyzer<InvalidNamedQueryException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, InvalidNamedQueryException cause) {
        return new FailureAnalysis(
                cause.getMessage(),
                "Correct the query, and list the tables that it reads in rowcast.source.tables.",
                cause);
    }
}

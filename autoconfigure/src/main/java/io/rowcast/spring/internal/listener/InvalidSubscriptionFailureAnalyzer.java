package io.rowcast.spring.internal.listener;

import io.rowcast.spring.internal.mapping.RowTypes;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Explains a start that failed on a {@code @Subscribe} declaration. */
final class InvalidSubscriptionFailureAnalyzer extends AbstractFailureAnalyzer<InvalidSubscriptionException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, InvalidSubscriptionException cause) {
        String action = switch (cause.code()) {
            case InvalidSubscriptionException.NEEDS_REREAD ->
                "Rowcast cannot keep this result exact from row changes alone. Subscribe to a filter and a"
                        + " select list over one table, and do the rest in the listener.";
            case RowTypes.WRONG_ROW_TYPE ->
                "Make the select list and the listener's row type agree. The row type is an entity, a record,"
                        + " Row, or a scalar for a one-column result.";
            case Declaration.INVALID_DECLARATION -> "Correct the @Subscribe annotation or what it stands on.";
            case "DUPLICATE_ID" -> "Give one of the two an id of its own, with @Subscribe(id = \"...\").";
            default -> "Correct the query or its binds.";
        };
        return new FailureAnalysis(cause.getMessage(), action, cause);
    }
}

package io.rowcast.spring.internal.listener;

import io.rowcast.spring.internal.mapping.RowTypes;
import io.rowcast.spring.internal.plan.Planner;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Explains a start that failed on a {@code @Subscribe} declaration. */
final class InvalidSubscriptionFailureAnalyzer extends AbstractFailureAnalyzer<InvalidSubscriptionException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, InvalidSubscriptionException cause) {
        String action = switch (cause.code()) {
            case Planner.NEEDS_REREAD ->
                "Rowcast cannot keep this result exact from row changes alone. Allow REREAD, which can skip a"
                        + " passing state; or subscribe to a filter, a select list, windows and totals over one"
                        + " table, and do the rest in the listener.";
            case RowTypes.WRONG_ROW_TYPE ->
                "Make the select list and the listener's row type agree. The row type is an entity, a record,"
                        + " Row, or a scalar for a one-column result.";
            case Declaration.INVALID_DECLARATION -> "Correct the declaration, or the method or bean that it stands on.";
            case "INVALID_OPTION" -> "Correct or remove retention and closeAfter, which are for windows.";
            case "DUPLICATE_ID" -> "Give one of the two an id of its own, with @Subscribe(id = \"...\").";
            default -> "Correct the query or its binds.";
        };
        return new FailureAnalysis(cause.getMessage(), action, cause);
    }
}

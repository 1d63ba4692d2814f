package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.RetainQuery.Answer;
import io.rowcast.engine.RetainQuery.Shape;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one subscriber holds, and what it must find true whenever it is told something. */
final class RetainFollower {
    final RetainQuery query;
    final Request request;
    final String state;

    /** The database's, at each commit so far; null where it raises. */
    private final List<@Nullable Answer> answers;

    private final StrictFold fold;
    private final Deque<String> latest = new ArrayDeque<>();
    private @Nullable SubscriptionFailure failure;
    private boolean awaitsSnapshot = true;
    private boolean inSnapshot;
    private boolean complete;
    private int shown;

    RetainFollower(RetainQuery query, Request request, String state, List<@Nullable Answer> answers, StrictFold fold) {
        this.query = query;
        this.request = request;
        this.state = state;
        this.answers = answers;
        this.fold = fold;
    }

    /** As a subscriber finds itself after a restart, if it stores what it holds with each checkpoint. */
    RetainFollower restarted() {
        RetainFollower copy = new RetainFollower(query, request, state, answers, fold.restarted());
        copy.latest.addAll(latest);
        copy.note("restarted");
        // A failure that lasts must be reported again.
        copy.failure = isStopped() ? failure : null;
        copy.awaitsSnapshot = awaitsSnapshot;
        copy.complete = complete;
        copy.shown = shown;
        return copy;
    }

    void expectReset() {
        note("reset");
        awaitsSnapshot = true;
        shown = 0;
        if (isStopped()) {
            failure = null;
        }
    }

    boolean hasStarted() {
        return !awaitsSnapshot;
    }

    @Nullable
    SubscriptionFailure failure() {
        return failure;
    }

    boolean isStopped() {
        return failure != null && failure.code().equals("QUOTA_EXCEEDED");
    }

    /** @param mayLag whether single rows may be held back, so that the result need not be any commit's */
    void receive(ChangeBatch<Row> batch, boolean reread, boolean mayLag) {
        note(batch.position() + " "
                + batch.changes().stream()
                        .limit(4)
                        .map(change -> change.cause() + " " + change.kind() + " " + change.row())
                        .toList());
        assertThat(batch.changes()).as("a batch's changes").isNotEmpty();
        assertThat(isStopped()).as("has changes past its quota").isFalse();
        for (Change<Row> change : batch.changes()) {
            if (change.kind() == Change.Kind.RESET) {
                boolean truncated = change.cause() == Change.Cause.TRUNCATE && query.has(Shape.ROWWISE);
                assertThat(awaitsSnapshot || truncated || reread)
                        .as("has a reason for a RESET by " + change.cause())
                        .isTrue();
                inSnapshot = awaitsSnapshot;
            }
        }
        assertThat(awaitsSnapshot && !inSnapshot)
                .as("has changes before its snapshot")
                .isFalse();
        fold.apply(batch, Collections.emptySet());
        complete = batch.complete();
        if (complete) {
            if (!mayLag) {
                assertIsSomeCommits(inSnapshot && query.has(Shape.ORDERED));
            }
            awaitsSnapshot = false;
            inSnapshot = false;
        }
    }

    void fail(SubscriptionFailure reported) {
        note(reported.toString());
        failure = reported;
    }

    void recover() {
        note("recovered");
        failure = null;
    }

    /** Returns whether there were rows to compare. */
    boolean assertIsAt(int commit) {
        assertThat(complete).as("ends with a complete batch").isTrue();
        Answer answer = answers.get(commit);
        if (answer != null && !answer.allows(rows())) {
            throw new AssertionError("at commit " + commit + " " + answer.differenceFrom(rows()));
        }
        return answer != null && !answer.isEmpty();
    }

    @Override
    public String toString() {
        return request.id() + ": " + query
                + latest.stream().map(line -> "\n    " + line).collect(Collectors.joining());
    }

    /** No transaction shows in part, and time does not go back. */
    private void assertIsSomeCommits(boolean ordered) {
        List<List<@Nullable String>> rows = rows();
        for (int commit = shown; commit < answers.size(); commit++) {
            Answer answer = answers.get(commit);
            if (answer == null || (answer.allows(rows) && (!ordered || answer.hasOrderOf(rows)))) {
                shown = commit;
                return;
            }
        }
        throw new AssertionError("is no commit's result since %d%s. Against the last, it %s"
                .formatted(
                        shown,
                        ordered ? ", in order" : "",
                        answers.get(answers.size() - 1).differenceFrom(rows)));
    }

    private List<List<@Nullable String>> rows() {
        return List.copyOf(fold.rows().values());
    }

    private void note(String line) {
        latest.add(line);
        if (latest.size() > 6) {
            latest.remove();
        }
    }
}

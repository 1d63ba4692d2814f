package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.PolicyHistory.Answer;
import io.rowcast.engine.PolicyHistory.View;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What one caller's subscriber holds, and what it must find true whenever it is told something. */
final class PolicyFollower {
    private static final Pattern MARK = Pattern.compile("<\\d+>");

    final View view;
    /** Without its caller. */
    final Request request;

    final String state;
    QueryDescription description;
    /** Whether the rules have changed under it. Until that is noticed, its changes need only fit what it holds. */
    boolean stale;

    boolean failing;

    private final StrictFold fold;
    private final Deque<String> latest = new ArrayDeque<>();
    private boolean awaitsSnapshot = true;
    private boolean mayReset;
    private boolean complete;
    /** No commit before this one may show again. */
    private int shown;

    PolicyFollower(View view, Request request, String state, QueryDescription description, StrictFold fold) {
        this.view = view;
        this.request = request;
        this.state = state;
        this.description = description;
        this.fold = fold;
    }

    /** As a subscriber finds itself after a restart, if it stores what it holds with each checkpoint. */
    PolicyFollower restarted() {
        PolicyFollower copy = new PolicyFollower(view, request, state, description, fold.restarted());
        copy.latest.addAll(latest);
        copy.note("restarted");
        copy.stale = stale;
        copy.awaitsSnapshot = awaitsSnapshot;
        copy.mayReset = mayReset;
        copy.complete = complete;
        copy.shown = shown;
        return copy;
    }

    /** @param commit the earliest that its snapshot may be of */
    void expectReset(int commit) {
        note("reset from commit " + commit);
        awaitsSnapshot = true;
        shown = commit;
    }

    void allowReset() {
        mayReset = true;
    }

    boolean hasStarted() {
        return !awaitsSnapshot;
    }

    /**
     * Returns how many marks it has.
     *
     * @param mayLag whether single rows may be held back, so that the result need not be any commit's
     */
    int receive(ChangeBatch<Row> batch, boolean reread, boolean mayLag) {
        List<String> changes = batch.changes().stream()
                .map(change -> "%s %s %s %s %s"
                        .formatted(change.cause(), change.kind(), change.key(), change.row(), change.previous()))
                .toList();
        note(batch.position() + " " + changes.subList(0, Math.min(3, changes.size())));
        int marks = assertHidesWhatItMust(changes.toString());
        if (!description.hasSnapshot()) {
            return marks;
        }
        for (Change<Row> change : batch.changes()) {
            if (change.kind() == Change.Kind.RESET) {
                assertThat(awaitsSnapshot || mayReset || stale || reread || change.cause() == Change.Cause.TRUNCATE)
                        .as("has a reason for a RESET by " + change.cause())
                        .isTrue();
                awaitsSnapshot = false;
                mayReset = false;
            }
        }
        assertThat(awaitsSnapshot).as("has changes before its snapshot").isFalse();
        fold.apply(batch, Collections.emptySet());
        complete = batch.complete();
        if (complete && !mayLag && !stale) {
            shown = assertIsSomeCommitsFrom(shown);
        }
        return marks;
    }

    /** A row that the caller cannot see must not even cause a failure. */
    void fail(SubscriptionFailure failure) {
        note(failure.toString());
        failing = true;
        assertHidesWhatItMust(failure.toString());
        if (failure.code().equals("GAP") && !description.hasSnapshot()) {
            failing = false;
        } else if (!stale) {
            assertThat(failure.code()).isEqualTo("EVALUATION_FAILED");
            assertThat(view.answers()
                            .subList(Math.max(0, shown - 1), view.answers().size()))
                    .as("the database's answers, of which one must be an error")
                    .anyMatch(Answer::failsForARow);
        }
    }

    /** A snapshot may be ahead of the stream. Returns whether there were rows to compare. */
    boolean assertHasReached(int commit) {
        assertThat(complete).as("ends with a complete batch").isTrue();
        shown = assertIsSomeCommitsFrom(Math.max(commit, shown));
        return !view.answers().get(shown).rows().isEmpty();
    }

    @Override
    public String toString() {
        return "%s, %s, %s as %s: %s%s"
                .formatted(
                        request.id(),
                        description.tier(),
                        description.hasSnapshot() ? "with a snapshot" : "without a snapshot",
                        view.caller() == null
                                ? "the application"
                                : view.caller().role() + view.caller().settings(),
                        view.query().sql(),
                        latest.stream().map(line -> "\n    " + line).collect(Collectors.joining()));
    }

    private int assertHidesWhatItMust(String sent) {
        List<String> marks =
                MARK.matcher(sent).results().map(MatchResult::group).toList();
        assertThat(marks.stream().filter(mark -> !stale && !view.marks().contains(mark)))
                .as("marks of rows that the caller has never been able to see")
                .isEmpty();
        return marks.size();
    }

    /** No transaction shows in part, and time does not go back. */
    private int assertIsSomeCommitsFrom(int first) {
        List<String> rows = fold.rows().values().stream()
                .map(row -> String.join("|", row))
                .sorted()
                .toList();
        List<Answer> answers = view.answers();
        for (int commit = first; commit < answers.size(); commit++) {
            Answer answer = answers.get(commit);
            if (answer.failsForARow() || (!answer.isDenial() && answer.rows().equals(rows))) {
                return commit;
            }
        }
        List<String> missing = new ArrayList<>(answers.get(first).rows());
        List<String> surplus = new ArrayList<>(rows);
        surplus.removeIf(missing::remove);
        throw new AssertionError(
                "is no commit's result from %d to %d. Against the first (error: %s), it lacks %s and should not have %s"
                        .formatted(first, answers.size() - 1, answers.get(first).error(), missing, surplus));
    }

    private void note(String line) {
        latest.add(line.replaceAll("([XY])\\1{20,}+", "$1…"));
        if (latest.size() > 4) {
            latest.remove();
        }
    }
}

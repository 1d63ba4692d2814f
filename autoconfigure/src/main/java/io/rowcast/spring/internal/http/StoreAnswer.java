package io.rowcast.spring.internal.http;

import io.rowcast.RowcastException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits, on a request's thread, for what a puller has been asked. */
final class StoreAnswer {

    private static final long PATIENCE_SECONDS = 60;

    private StoreAnswer() {}

    static boolean await(CompletableFuture<Boolean> answer) {
        try {
            return answer.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RowcastException refusal ? refusal : new IllegalStateException(e);
        } catch (TimeoutException e) {
            throw Problem.unavailable("the store has not answered within " + PATIENCE_SECONDS + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.unavailable("the request was interrupted");
        }
    }
}

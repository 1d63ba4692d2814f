package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.post.Company;
import io.rowcast.spring.internal.post.Letter;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** How one start waits for other instances. Each wait ends with it, or once its role is over. Thread-safe. */
final class Errands {

    private static final Duration LOOK = Duration.ofMillis(20);
    private static final Duration GLANCE = Duration.ofMillis(100);

    private final Post post;
    private final Role role;
    private volatile boolean stopped;

    Errands(Post post, Role role) {
        this.post = post;
        this.role = role;
    }

    void stop() {
        stopped = true;
    }

    Letter await(CompletableFuture<Letter> answer, Deadline deadline) {
        while (!Waits.isDoneBy(Deadline.after(GLANCE), answer) && !deadline.hasPassed()) {
            requireCurrent();
        }
        return Waits.until(deadline, answer, Post::late);
    }

    /** Before another attempt. Refuses once there is no time for one. */
    void pause(Deadline deadline, String lack) {
        requireCurrent();
        try {
            if (!deadline.pause(LOOK)) {
                throw Waits.unavailable(lack);
            }
        } catch (InterruptedException e) {
            throw Waits.interrupted(e);
        }
    }

    /** Returns once this instance and the others know of each other. */
    Company meet() {
        if (post.hasCompany()) {
            Durables.fromStore(() -> {
                post.exchange();
                return true;
            });
        }
        return post.company();
    }

    /**
     * Asks all the application's other instances, and gives the first answer that is not empty. Null only if each has answered:
     * one that is stopping may be about to start again, and is asked until it has left.
     */
    @Nullable
    Letter askAll(Letter request, Deadline deadline) {
        for (Company company = meet(); !company.isEmpty(); company = post.company()) {
            List<CompletableFuture<Letter>> open = new ArrayList<>();
            company.applications().forEach(other -> open.add(post.call(other, request, deadline)));
            boolean all = company.isSettled();
            while (!open.isEmpty()) {
                Letter answer = next(open, deadline);
                if (answer != null && answer.hasMore()) {
                    return answer;
                }
                all &= answer != null;
            }
            if (all) {
                break;
            }
            pause(deadline, "another instance is still stopping, or starting again");
        }
        return null;
    }

    /** As they come, so that nobody waits for a dying instance when another has the answer. Null for one that has gone. */
    private @Nullable Letter next(List<CompletableFuture<Letter>> open, Deadline deadline) {
        CompletableFuture<?> any = CompletableFuture.anyOf(open.toArray(CompletableFuture<?>[]::new));
        await(any.handle((answer, failure) -> new Letter()), deadline);
        int first = 0;
        while (!open.get(first).isDone()) {
            first++;
        }
        try {
            return await(open.remove(first), deadline);
        } catch (RowcastException e) {
            if (Post.isGone(e)) {
                return null;
            }
            throw e;
        }
    }

    private void requireCurrent() {
        if (stopped || role.isSuperseded()) {
            throw Waits.unavailable(stopped ? "Rowcast has stopped" : "Rowcast is starting again, in another role");
        }
    }
}

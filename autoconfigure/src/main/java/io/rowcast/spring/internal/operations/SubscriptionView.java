package io.rowcast.spring.internal.operations;

import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.spring.internal.live.Listed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A subscription as the endpoint shows it. What does not apply, or may not be shown, is null. */
public record SubscriptionView(
        String id,
        String sql,
        @Nullable List<@Nullable String> binds,
        @Nullable Tier tier,
        @Nullable String reason,
        @Nullable String index,
        @Nullable Failure failure,
        Listed.@Nullable Stored durable,
        @Nullable Long backlogBatches) {

    static SubscriptionView of(Listed listed, boolean showsValues) {
        SubscriptionFailure failure = listed.failure();
        return new SubscriptionView(
                listed.id(),
                listed.query().sql(),
                showsValues
                        ? listed.query().binds().stream()
                                .<@Nullable String>map(ParkedView::text)
                                .toList()
                        : null,
                listed.tier(),
                listed.reason(),
                listed.index(),
                failure == null
                        ? null
                        : new Failure(
                                failure.code(),
                                failure.message().replace(failure.subscription(), listed.id()),
                                failure.position()),
                listed.stored(),
                listed.backlogBatches());
    }

    /** The gravest of what is wrong with it. */
    public record Failure(String code, String message, String position) {}
}

package io.rowcast.engine;

import io.rowcast.Tier;
import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.match.Result;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result and its subscribers, of whom it has at least one while it is registered. */
final class SharedResult extends Result {

    final Table table;

    /** Newest first. */
    @Nullable
    Subscriber first;

    SharedResult(CompiledQuery query, Table table) {
        super(query);
        this.table = table;
    }

    /** How it is kept, if the source's changes have all that it needs. */
    Tier tier() {
        FoldProgram fold = pipeline().fold();
        return fold == null ? Tier.MATCH : fold.holdsRows() ? Tier.RETAIN : Tier.FOLD;
    }

    /** Without the triggers. */
    List<Subscriber> subscriptions() {
        return subscribers().stream().filter(one -> !(one instanceof Trigger)).toList();
    }

    List<Subscriber> subscribers() {
        return Stream.iterate(first, Objects::nonNull, one -> one.nextOfResult).toList();
    }
}

package io.rowcast.internal.match;

import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.compile.Pipeline;
import io.rowcast.internal.index.Filter;
import io.rowcast.internal.result.ResultShape;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A filter and the pipeline behind it: what equivalent queries with equal binds share. Equal if they are the same. */
public class Result extends Filter {

    private final Pipeline pipeline;
    private final @Nullable Object owner;
    private final int hash;

    /** The results of different owners are never the same. */
    protected Result(CompiledQuery query, @Nullable Object owner) {
        super(query.filter(), query.filterBinds());
        this.pipeline = query.pipeline();
        this.owner = owner;
        this.hash = ((hashOfValues() + Objects.hashCode(owner)) * 31 + System.identityHashCode(term())) * 31
                + System.identityHashCode(pipeline);
    }

    protected final @Nullable Object owner() {
        return owner;
    }

    public final Pipeline pipeline() {
        return pipeline;
    }

    public final ResultShape shape() {
        return pipeline.shape();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Result that
                && hash == that.hash
                && term() == that.term()
                && pipeline == that.pipeline
                && sameValues(that)
                && Objects.equals(owner, that.owner);
    }

    @Override
    public final int hashCode() {
        return hash;
    }
}

package io.rowcast.internal.match;

import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.index.Filter;
import io.rowcast.internal.operator.Operator;
import io.rowcast.internal.result.ResultShape;
import org.jspecify.annotations.Nullable;

/** A filter and the operator behind it: what equivalent queries with equal binds share. Equal if they are the same. */
public class Result extends Filter {

    final Operator operator;
    private final int hash;

    protected Result(CompiledQuery query) {
        super(query.filter(), query.filterBinds());
        this.operator = query.operator();
        this.hash = (hashOfValues() * 31 + System.identityHashCode(term())) * 31 + System.identityHashCode(operator);
    }

    public final ResultShape shape() {
        return operator.shape();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Result that
                && hash == that.hash
                && term() == that.term()
                && operator == that.operator
                && sameValues(that);
    }

    @Override
    public final int hashCode() {
        return hash;
    }
}

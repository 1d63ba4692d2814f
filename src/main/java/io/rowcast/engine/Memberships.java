package io.rowcast.engine;

import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.compile.RetainedQuery;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The sets that a caller's read rules test rows against, such as its projects.
 *
 * @param sets a query of one column for each
 * @param bind gives the subscription's query for their values
 * @param bindFilter the same as a filter and a projection; null unless the query is no more than that
 */
record Memberships(
        List<Source> sets,
        Function<List<List<Object>>, RetainedQuery> bind,
        @Nullable Function<List<List<Object>>, CompiledQuery> bindFilter) {

    /** A query with its text, from which its reads are written. */
    record Source(Query query, RetainedQuery compiled) {}
}

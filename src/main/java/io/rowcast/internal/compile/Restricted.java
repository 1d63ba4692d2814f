package io.rowcast.internal.compile;

import io.rowcast.internal.plan.FoldedRule;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query under read rules, which waits for the values of their parameters.
 *
 * @param bind takes one value for each parameter. Thread-safe
 */
public record Restricted(List<FoldedRule.Parameter> parameters, Function<List<@Nullable Object>, Compiled> bind) {}

/** Callers under a row security policy, beside subscriptions that spell out the same rows in their queries. */
@NullMarked
package io.rowcast.benchmarks.rules;

import org.jspecify.annotations.NullMarked;

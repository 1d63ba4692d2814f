/** Seeded subscriptions and events, in a form that no engine is at home in. Every value is an int until it is sent. */
@NullMarked
package io.rowcast.benchmarks.workload;

import org.jspecify.annotations.NullMarked;

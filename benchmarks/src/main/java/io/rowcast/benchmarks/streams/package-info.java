/** Thousands of event streams on the real server, each checked against the database. */
@NullMarked
package io.rowcast.benchmarks.streams;

import org.jspecify.annotations.NullMarked;

/** Top-10 lists and joins kept from retained rows, beside PostgreSQL running the query again for each change. */
@NullMarked
package io.rowcast.benchmarks.retain;

import org.jspecify.annotations.NullMarked;

/** What the set-up of every database shares: connections outside the pool, positions, deadlines and the ways to fail. */
@NullMarked
package io.rowcast.spring.internal.setup;

import org.jspecify.annotations.NullMarked;

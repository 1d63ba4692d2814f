/** The form of a shard's state: sorted runs of operations, and their merging. Performs no I/O. */
@NullMarked
package io.rowcast.spring.internal.store.run;

import org.jspecify.annotations.NullMarked;

/** Runs several instances on one source: the lease, the role that it gives each start, and the relay to followers. */
@NullMarked
package io.rowcast.spring.internal.cluster;

import org.jspecify.annotations.NullMarked;

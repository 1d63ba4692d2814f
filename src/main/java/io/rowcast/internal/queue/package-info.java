/** Where results wait for a read or a consumer: on the heap while there is room, then on disk. */
@NullMarked
package io.rowcast.internal.queue;

import org.jspecify.annotations.NullMarked;

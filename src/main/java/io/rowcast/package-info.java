/** What a subscriber receives: changes, batches, rows and failures. */
@NullMarked
package io.rowcast;

import org.jspecify.annotations.NullMarked;

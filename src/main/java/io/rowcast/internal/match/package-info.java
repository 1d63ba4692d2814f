/** Routes each row change through the filters of its table and their operators to the stage. Performs no I/O itself. */
@NullMarked
package io.rowcast.internal.match;

import org.jspecify.annotations.NullMarked;

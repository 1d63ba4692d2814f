/** The one interface behind which everything particular to a database lives. */
@NullMarked
package io.rowcast.internal.dialect;

import org.jspecify.annotations.NullMarked;

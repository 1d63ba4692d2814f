/** How H2 reads and types a query. */
@NullMarked
package io.rowcast.internal.dialect.h2.typing;

import org.jspecify.annotations.NullMarked;

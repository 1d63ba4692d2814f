/** How MySQL reads and types a query. */
@NullMarked
package io.rowcast.internal.dialect.mysql.typing;

import org.jspecify.annotations.NullMarked;

/** How SQLite reads a query, and which affinity and collation each expression has. */
@NullMarked
package io.rowcast.internal.dialect.sqlite.typing;

import org.jspecify.annotations.NullMarked;

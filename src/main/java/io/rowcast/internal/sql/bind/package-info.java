/** Resolves names and gives types. {@code Resolver} follows each SELECT down to its tables, and gives a tree of {@code Step}s. */
@NullMarked
package io.rowcast.internal.sql.bind;

import org.jspecify.annotations.NullMarked;

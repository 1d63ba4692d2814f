/** The subscription engine without Spring: a catalog, queries, and transactions in; change batches out. */
@NullMarked
package io.rowcast.engine;

import org.jspecify.annotations.NullMarked;

/** Finds how a query is to be served, and whether its reader may have it. */
@NullMarked
package io.rowcast.spring.internal.plan;

import org.jspecify.annotations.NullMarked;

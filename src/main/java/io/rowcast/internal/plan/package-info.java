/** A query after names and types are resolved. Immutable values: equal plans mean the same. */
@NullMarked
package io.rowcast.internal.plan;

import org.jspecify.annotations.NullMarked;

/** What is known about a database's tables and types. Immutable, and the same for every database. */
@NullMarked
package io.rowcast.internal.catalog;

import org.jspecify.annotations.NullMarked;

/** The databases that can hold a store: how they differ, the connections to them, and the migrations of their tables. */
@NullMarked
package io.rowcast.spring.internal.store.database;

import org.jspecify.annotations.NullMarked;

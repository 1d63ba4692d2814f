/** What is sent to the database when the engine needs it to answer, and what the database says about a query. */
@NullMarked
package io.rowcast.internal.read;

import org.jspecify.annotations.NullMarked;

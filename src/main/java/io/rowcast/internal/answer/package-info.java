/** Keeps the database's answers to REREAD queries, and turns the difference between two into effects. */
@NullMarked
package io.rowcast.internal.answer;

import org.jspecify.annotations.NullMarked;

/** Delivers what the store holds for each durable subscription, and records how far that has come. */
@NullMarked
package io.rowcast.spring.internal.ledger;

import org.jspecify.annotations.NullMarked;

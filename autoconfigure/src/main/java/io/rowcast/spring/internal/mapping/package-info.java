/** Turns result rows into the records and scalars that listeners take. All choices are made at start-up. */
@NullMarked
package io.rowcast.spring.internal.mapping;

import org.jspecify.annotations.NullMarked;

/** Kills a real application under load, again and again, and holds what it delivered to the database's answers. */
@NullMarked
package io.rowcast.spring.crash;

import org.jspecify.annotations.NullMarked;

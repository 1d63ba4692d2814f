/** Applications with listeners, run against a real database through Debezium. */
@NullMarked
package io.rowcast.spring.listeners;

import org.jspecify.annotations.NullMarked;

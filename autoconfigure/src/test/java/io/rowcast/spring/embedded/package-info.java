/** An application on Boot's embedded H2, tested as its author would test it. */
@NullMarked
package io.rowcast.spring.embedded;

import org.jspecify.annotations.NullMarked;

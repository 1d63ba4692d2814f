/** The auto-configuration, and the {@code rowcast.*} properties. */
@NullMarked
package io.rowcast.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;

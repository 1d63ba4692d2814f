/** The auto-configurations. They are public only so that an application can order its own around them, or exclude one. */
@NullMarked
package io.rowcast.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;

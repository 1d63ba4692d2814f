/** The manual's examples of the engine without Spring. */
@NullMarked
package io.rowcast.manual.core;

import org.jspecify.annotations.NullMarked;

/** The starter as a service. */
@NullMarked
package io.rowcast.server;

import org.jspecify.annotations.NullMarked;

/** What operators see and do: health, meters and the Actuator endpoint. Actuator and Micrometer may be absent. */
@NullMarked
package io.rowcast.spring.internal.operations;

import org.jspecify.annotations.NullMarked;

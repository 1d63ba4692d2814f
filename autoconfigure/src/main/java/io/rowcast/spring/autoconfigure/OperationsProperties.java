package io.rowcast.spring.autoconfigure;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What health, metrics and the Actuator endpoint measure and show.
 *
 * @param probeInterval Least time between two measurements of the lag and the slot, which are taken only while metrics or
 *     health details are read. 0 turns them off.
 * @param showValues Whether the endpoint shows binds, the rows of parked changes and the ids of anonymous clients.
 */
@ConfigurationProperties("rowcast.operations")
record OperationsProperties(
        @DefaultValue("10s") Duration probeInterval,
        @DefaultValue("false") boolean showValues) {

    OperationsProperties {
        if (!probeInterval.isZero()) {
            RowcastProperties.requireInRange("rowcast.operations.probe-interval", probeInterval);
        }
    }
}

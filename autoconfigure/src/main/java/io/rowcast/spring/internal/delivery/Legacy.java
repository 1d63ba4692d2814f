package io.rowcast.spring.internal.delivery;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.engine.Request;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.internal.bridge.Handover;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.TableVersions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a stop leaves of the session-bound subscriptions, so that the next start can let them go on without a RESET.
 *
 * @param rules the digest of each one's caller's rules, by its id
 */
public record Legacy(Handover handover, Map<String, Long> rules, TableVersions.Earlier tables, String position) {

    /** Of the lanes that have been given all that the engine has published for them, or still can be. For the engine's turn. */
    static Legacy of(SubscriptionEngine engine, List<Lane> lanes, Capture capture, String position) {
        Map<String, Long> rules = new HashMap<>();
        List<Request> requests = new ArrayList<>();
        for (Lane lane : lanes) {
            Lane.Admitted admitted = lane.admitted;
            boolean sound = !lane.isClosed() && !lane.isSuspended() && !lane.hasStartedOver() && lane.fatal == null;
            if (admitted != null && sound && !(lane instanceof PushedLane pushed && pushed.hasWork())) {
                rules.put(lane.id(), admitted.rules());
                requests.add(admitted.request());
            }
        }
        return new Legacy(
                BRIDGE.handOver(engine, requests, position), rules, new TableVersions(capture).asEarlier(), position);
    }

    /** Whether a start gets all that has been committed since. */
    boolean isContinuedBy(Capture capture) {
        return capture.gap() == null && !Positions.isAfter(capture.startPosition(), position);
    }
}

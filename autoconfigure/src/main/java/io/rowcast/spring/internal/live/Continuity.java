package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.definition.Durability;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an application's part among the instances keeps from one start to the next. */
final class Continuity {

    /** The id that its last start had among the instances; 0 if there was none. */
    volatile long formerId;

    /** The ids under which its declared subscriptions were stored, where those were not their own. */
    volatile Map<String, String> aliases = Map.of();

    volatile @Nullable Clients clients;

    /** So an old version that outlives a new one takes a renamed subscription back, and does not make another. */
    Declared withAlias(Declared declared) {
        String alias = aliases.get(declared.id());
        Durability durability = declared.durability();
        if (alias == null || durability == null) {
            return declared;
        }
        List<String> formerIds = Stream.concat(declared.formerIds().stream(), Stream.of(alias))
                .distinct()
                .toList();
        return new Declared(declared.plan(), declared.recipient(), new Durability(formerIds, durability.topic()));
    }
}

package io.rowcast.spring.internal.live;

import java.util.Map;
import java.util.TreeMap;
import org.springframework.context.ApplicationContext;

/** What a running application has in its store. */
public final class StoredStates {

    private StoredStates() {}

    /** The bytes of each state, by name. */
    public static Map<String, Long> of(ApplicationContext application) {
        Map<String, Long> sizes = new TreeMap<>();
        application
                .getBean(Hub.class)
                .durables()
                .keeper()
                .store()
                .load((state, entries) -> entries.forEachRemaining(entry ->
                        sizes.merge(state, (long) entry.getKey().length + entry.getValue().length, Long::sum)));
        return sizes;
    }
}

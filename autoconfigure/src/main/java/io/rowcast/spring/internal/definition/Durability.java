package io.rowcast.spring.internal.definition;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a durable subscription asks for beside its query.
 *
 * @param formerIds earlier ids, whose state it takes over
 * @param topic where Kafka gets its results; null for a listener, consumer or events
 */
public record Durability(List<String> formerIds, @Nullable String topic) {

    public static final Durability PLAIN = new Durability(List.of(), null);

    private static final Pattern TOPIC = Pattern.compile("(?!\\.{1,2}$)[a-zA-Z0-9._-]{1,249}");

    /** @throws IllegalArgumentException if Kafka would refuse the topic's name */
    public Durability {
        formerIds = List.copyOf(formerIds);
        if (topic != null && !TOPIC.matcher(topic).matches()) {
            throw new IllegalArgumentException(
                    "A topic's name has 1 to 249 letters, digits, dots, hyphens and underscores, unlike '" + topic
                            + "'");
        }
    }
}

package io.rowcast.spring.internal.kafka;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.ledger.Outlet;
import io.rowcast.spring.internal.ledger.Outlets;
import io.rowcast.spring.internal.read.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Makes outlets, and keeps a topic's producer for as long as a subscription sends to it. Thread-safe. */
public final class KafkaOutlets implements Outlets, AutoCloseable {

    private final Supplier<Map<String, Object>> producerSettings;
    private final TopicOptions defaults;
    private final Map<String, TopicOptions> bySubscription;
    private final Threads threads;

    private final Map<String, Topic> topics = new HashMap<>();
    private final Map<Topic, Integer> users = new HashMap<>();

    public KafkaOutlets(
            Supplier<Map<String, Object>> producerSettings,
            TopicOptions defaults,
            Map<String, TopicOptions> bySubscription,
            Threads threads) {
        this.producerSettings = producerSettings;
        this.defaults = defaults;
        this.bySubscription = Map.copyOf(bySubscription);
        this.threads = threads;
    }

    @Override
    public Set<String> configured() {
        return bySubscription.keySet();
    }

    @Override
    public Outlet open(String subscription, String topic, List<Table> tables) {
        Messages messages =
                new Messages(subscription, topic, tables, bySubscription.getOrDefault(subscription, defaults));
        Topic shared = use(topic, producerSettings.get());
        return new KafkaOutlet(shared, messages, () -> release(shared));
    }

    @Override
    public void close() {
        List<Topic> open;
        synchronized (this) {
            open = List.copyOf(topics.values());
            topics.clear();
            users.clear();
        }
        open.forEach(Topic::close);
    }

    private synchronized Topic use(String name, Map<String, Object> settings) {
        Topic topic = topics.computeIfAbsent(name, absent -> new Topic(name, settings, threads));
        users.merge(topic, 1, Integer::sum);
        return topic;
    }

    private void release(Topic topic) {
        synchronized (this) {
            if (users.computeIfPresent(topic, (same, count) -> count == 1 ? null : count - 1) != null) {
                return;
            }
            topics.remove(topic.name(), topic);
        }
        topic.close();
    }
}

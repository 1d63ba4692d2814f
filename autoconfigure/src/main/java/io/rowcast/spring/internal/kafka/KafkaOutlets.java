package io.rowcast.spring.internal.kafka;

import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.ledger.Outlet;
import io.rowcast.spring.internal.ledger.Outlets;
import io.rowcast.spring.internal.read.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Makes outlets, and keeps a topic's producers for as long as a subscription sends to it. Thread-safe. */
public final class KafkaOutlets implements Outlets, AutoCloseable {

    private final Supplier<Map<String, Object>> producerSettings;
    private final TopicOptions defaults;
    private final Map<String, TopicOptions> bySubscription;
    private final Threads threads;

    private final Map<String, Topic> topics = new HashMap<>();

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
    public void check(String subscription, List<Column> columns) {
        try {
            ChosenKey.positions(optionsOf(subscription).key(), columns);
        } catch (ChosenKey.Missing e) {
            throw new RowcastException("UNKNOWN_COLUMN", String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public Outlet open(String subscription, String incarnation, String topic, List<Table> tables) {
        TopicOptions options = optionsOf(subscription);
        String prefix = options.transactionIdPrefix();
        Messages messages = new Messages(subscription, topic, tables, options);
        Topic shared = use(topic, producerSettings.get());
        return new KafkaOutlet(
                shared, messages, prefix == null ? null : prefix + topic + "-" + incarnation, () -> release(shared));
    }

    @Override
    public void close() {
        List<Topic> open;
        synchronized (this) {
            open = List.copyOf(topics.values());
            topics.clear();
        }
        open.forEach(Topic::close);
    }

    private TopicOptions optionsOf(String subscription) {
        return bySubscription.getOrDefault(subscription, defaults);
    }

    private synchronized Topic use(String name, Map<String, Object> settings) {
        Topic topic = topics.computeIfAbsent(name, absent -> new Topic(name, settings, threads));
        topic.addUsers(1);
        return topic;
    }

    private void release(Topic topic) {
        synchronized (this) {
            if (topic.addUsers(-1) > 0) {
                return;
            }
            topics.remove(topic.name(), topic);
        }
        topic.close();
    }
}

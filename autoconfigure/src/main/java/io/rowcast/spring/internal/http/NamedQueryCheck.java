package io.rowcast.spring.internal.http;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.live.Feeds;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.SmartLifecycle;

/** Fails the start on a named query that no client could follow. */
public final class NamedQueryCheck implements SmartLifecycle {

    /** After capture has started, and before the web server does. */
    private static final int PHASE = SmartLifecycle.DEFAULT_PHASE - 2560;

    private static final Log LOG = LogFactory.getLog(NamedQueryCheck.class);

    private final Map<String, NamedQuery> queries;
    private final Feeds feeds;
    private volatile boolean running;

    public NamedQueryCheck(Map<String, NamedQuery> queries, Feeds feeds) {
        this.queries = queries;
        this.feeds = feeds;
    }

    @Override
    public void start() {
        queries.forEach(this::check);
        running = true;
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    private void check(String name, NamedQuery query) {
        try {
            feeds.checkNamed(
                    BRIDGE.unbound(query.sql()),
                    Options.DEFAULTS.withSnapshot(true).with(query.eviction()));
        } catch (RowcastException refusal) {
            // In ":a + :b", only the values that a client sends say which operator is meant.
            if (!refusal.code().equals("TYPE_MISMATCH")) {
                throw new InvalidNamedQueryException(name, refusal);
            }
            LOG.warn("rowcast.http.queries." + name
                    + " will be refused, unless the types of its parameters settle this: " + refusal.detail());
        }
    }
}

package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.source.Cluster;
import io.rowcast.spring.internal.source.LeaseLock;
import io.rowcast.spring.internal.source.SourceKind;
import io.rowcast.spring.internal.source.SourceSetup;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;

/** The instances of {@code rowcast.cluster.mode=kafka}, as one of them takes part. It lives as long as the context. */
public final class KafkaCluster implements Cluster {
    private final ApplicationContext context;
    private final ScaleOutSettings settings;
    private final ClientSettings clients;
    private final Hub hub;
    private volatile @Nullable Joined joined;
    private volatile @Nullable InstanceSetup latest;

    private KafkaCluster(ApplicationContext context, ScaleOutSettings settings, ClientSettings clients, Hub hub) {
        this.context = context;
        this.settings = settings;
        this.clients = clients;
        this.hub = hub;
    }

    /** Touches nothing yet. */
    public static KafkaCluster of(ApplicationContext context, ScaleOutSettings settings, boolean storeIsFile) {
        ClientSettings clients = context.getBeanProvider(ClientSettings.class).getIfAvailable();
        if (clients == null) {
            throw new SetupException(
                    "KAFKA_MISSING: rowcast.cluster.mode is kafka, which needs Spring Kafka.",
                    "Add spring-boot-starter-kafka, and set spring.kafka.bootstrap-servers.");
        }
        if (storeIsFile) {
            throw new SetupException(
                    "rowcast.cluster.mode is kafka, but instances cannot share a store in H2 or SQLite.",
                    "Point rowcast.store.url at PostgreSQL, MySQL or MariaDB, or remove it.");
        }
        return new KafkaCluster(context, settings, clients, context.getBean(Hub.class));
    }

    @Override
    public SourceSetup newSetup(SourceKind kind, Login login, String name, SetupSettings setup) throws SQLException {
        Joined among = joined;
        if (among == null) {
            among = join(kind, login, name, setup);
            joined = among;
        }
        InstanceSetup made = new InstanceSetup(among, kind.newGuestSetup(login, name, setup), hub::shardHost, latest);
        latest = made;
        return made;
    }

    @Override
    public void leave() {
        Joined among = joined;
        joined = null;
        latest = null;
        if (among != null) {
            among.holding().close(Deadline.after(settings.handOverTimeout()));
        }
    }

    @Override
    public @Nullable Standing standing() {
        Joined among = joined;
        return among == null ? null : among.holding().standing();
    }

    @Override
    public List<Integer> shards() {
        InstanceSetup setup = latest;
        return setup == null ? List.of() : setup.shards();
    }

    private Joined join(SourceKind kind, Login login, String name, SetupSettings setup) throws SQLException {
        LeaseLock lock = kind.leaseLock(login, name);
        if (lock == null) {
            throw new SetupException(
                    "rowcast.cluster.mode is kafka, but only one instance at a time can run on this source.",
                    "Remove that setting, or capture the log of PostgreSQL, MySQL or MariaDB.");
        }
        Broker broker =
                new Broker(clients, Objects.requireNonNullElse(settings.topicPrefix(), "rowcast." + name), setup);
        Holding holding = new Holding(context, settings, kind, lock, broker, hub::stores);
        holding.open();
        return new Joined(broker, holding, settings, new Threads(context.getClassLoader()), new AtomicReference<>());
    }
}

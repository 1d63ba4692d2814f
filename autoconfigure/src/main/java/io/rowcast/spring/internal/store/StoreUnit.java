package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.StoreDatabase;
import io.rowcast.spring.internal.store.database.StorePool;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.Transaction;
import org.hibernate.boot.MetadataSources;
import org.hibernate.boot.registry.BootstrapServiceRegistryBuilder;
import org.hibernate.boot.registry.StandardServiceRegistry;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactory;
import org.springframework.jdbc.datasource.AbstractDataSource;

/**
 * The private persistence unit. It is no bean, reads none of the application's settings, and keeps clear of Spring's
 * thread-bound transactions, so a listener's transaction never meets one of these.
 */
final class StoreUnit implements AutoCloseable {

    private final StoreDatabase database;
    private final StorePool pool;
    private final SessionFactory factory;

    @SuppressWarnings("ThreadLocalUsage") // Each unit has sessions of its own, and removes them.
    private final ThreadLocal<@Nullable Session> current = new ThreadLocal<>();

    final SourceRows sources;
    final ShardRows shards;
    final ChunkRows chunks;
    final SegmentRows segments;
    final CursorRows cursors;
    final ParkedRows parked;
    final RemovalRows removals;

    StoreUnit(StoreDatabase database, String quotedSchema, StorePool pool) {
        this.database = database;
        this.pool = pool;
        this.factory = start(database, quotedSchema);
        try (Session session = factory.openSession()) {
            current.set(session);
            JpaRepositoryFactory repositories = new JpaRepositoryFactory(currentEntityManager(current));
            repositories.setBeanClassLoader(StoreUnit.class.getClassLoader());
            sources = repositories.getRepository(SourceRows.class);
            shards = repositories.getRepository(ShardRows.class);
            chunks = repositories.getRepository(ChunkRows.class);
            segments = repositories.getRepository(SegmentRows.class);
            cursors = repositories.getRepository(CursorRows.class);
            parked = repositories.getRepository(ParkedRows.class);
            removals = repositories.getRepository(RemovalRows.class);
        } finally {
            current.remove();
        }
    }

    private static SessionFactory start(StoreDatabase database, String quotedSchema) {
        StandardServiceRegistry registry = new StandardServiceRegistryBuilder(new BootstrapServiceRegistryBuilder()
                        .applyClassLoader(StoreUnit.class.getClassLoader())
                        .build())
                // Those of a hibernate.properties file, and system properties.
                .clearSettings()
                .applySetting("hibernate.persistenceUnitName", "rowcast")
                .applySetting("jakarta.persistence.database-product-name", database.productName())
                .applySettings(database.hibernateSettings())
                .applySetting(database.schemaSetting(), quotedSchema)
                .applySetting("hibernate.connection.datasource", new NoConnections())
                .applySetting("hibernate.boot.allow_jdbc_metadata_access", false)
                .applySetting("hibernate.hbm2ddl.auto", "none")
                .applySetting("hibernate.cache.use_second_level_cache", false)
                .applySetting("hibernate.jdbc.log.errors", false)
                .applySetting("hibernate.jdbc.log.warnings", false)
                .applySetting("hibernate.jpa.static_metamodel.population", "disabled")
                .applySetting("hibernate.integration.envers.enabled", false)
                .applySetting("jakarta.persistence.validation.mode", "none")
                .build();
        return new MetadataSources(registry)
                .addResource("io/rowcast/store/entities.xml")
                .buildMetadata()
                .buildSessionFactory();
    }

    private static EntityManager currentEntityManager(ThreadLocal<@Nullable Session> current) {
        return (EntityManager) Proxy.newProxyInstance(
                Session.class.getClassLoader(), new Class<?>[] {Session.class}, (proxy, method, arguments) -> {
                    try {
                        return method.invoke(Objects.requireNonNull(current.get(), "No transaction"), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }

    /** The repositories work only in here. A nested call is a transaction of its own. */
    <T> T transaction(Access access, StorePool.Work<T> work) {
        return pool.transaction(access, connection -> {
            Session outer = current.get();
            try (Session session = factory.withOptions().connection(connection).openSession()) {
                current.set(session);
                return run(session.beginTransaction(), connection, work);
            } catch (PersistenceException e) {
                throw Failures.of(e);
            } finally {
                if (outer == null) {
                    current.remove();
                } else {
                    current.set(outer);
                }
            }
        });
    }

    private static <T> T run(Transaction transaction, Connection connection, StorePool.Work<T> work)
            throws SQLException {
        try {
            T result = work.run(connection);
            transaction.commit();
            return result;
        } catch (SQLException | RuntimeException e) {
            try {
                transaction.rollback();
            } catch (RuntimeException broken) {
                e.addSuppressed(broken);
            }
            throw e;
        }
    }

    /** Inserts at once, and does not keep the entity. */
    void insert(Object row) {
        Session session = session();
        session.persist(row);
        session.flush();
        session.detach(row);
    }

    /** Lets go of the entities that this transaction has read. */
    void forget() {
        session().clear();
    }

    /** The same for the rows that it has changed. */
    void unload() {
        session().doWork(database::unload);
    }

    private Session session() {
        return Objects.requireNonNull(current.get(), "No transaction");
    }

    @Override
    public void close() {
        factory.close();
    }

    /** Each session is handed its connection. Hibernate would warn if it had no source of its own. */
    private static final class NoConnections extends AbstractDataSource {

        @Override
        public Connection getConnection() throws SQLException {
            throw new SQLException("The store's persistence unit was used outside a transaction");
        }

        @Override
        public Connection getConnection(String username, String password) throws SQLException {
            return getConnection();
        }
    }
}

package io.rowcast.spring.test;

import jakarta.persistence.EntityManagerFactory;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.hibernate.boot.model.naming.PhysicalNamingStrategySnakeCaseImpl;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.engine.jdbc.connections.internal.UserSuppliedConnectionProviderImpl;
import org.hibernate.jpa.HibernatePersistenceConfiguration;
import org.springframework.boot.hibernate.SpringImplicitNamingStrategy;
import org.springframework.util.ConcurrentLruCache;

/**
 * A persistence unit without a connection, named as Spring Boot's is by default.
 *
 * @param ddl creates its tables
 */
record OfflineEntities(EntityManagerFactory factory, String ddl) {

    /** By the names of the catalogs' dialects. */
    private static final Map<String, String> HIBERNATE_DIALECTS = Map.of(
            "postgresql", "org.hibernate.dialect.PostgreSQLDialect",
            "mysql", "org.hibernate.dialect.MySQLDialect",
            "h2", "org.hibernate.dialect.H2Dialect",
            "sqlite", "org.hibernate.community.dialect.SQLiteDialect");

    /** Hibernate is slow to start, and each test makes a tester. */
    private static final ConcurrentLruCache<Model, OfflineEntities> STARTED =
            new ConcurrentLruCache<>(16, OfflineEntities::start);

    static OfflineEntities of(String dialect, Class<?>... entities) {
        return STARTED.get(new Model(dialect, List.of(entities)));
    }

    private static OfflineEntities start(Model model) {
        StringWriter ddl = new StringWriter();
        HibernatePersistenceConfiguration unit = new HibernatePersistenceConfiguration("rowcast-query-tester");
        model.entities().forEach(unit::managedClass);
        EntityManagerFactory factory = unit.property(AvailableSettings.DIALECT, HIBERNATE_DIALECTS.get(model.dialect()))
                .property(AvailableSettings.ALLOW_METADATA_ON_BOOT, false)
                .property(AvailableSettings.CONNECTION_PROVIDER, new UserSuppliedConnectionProviderImpl())
                .property(AvailableSettings.PHYSICAL_NAMING_STRATEGY, new PhysicalNamingStrategySnakeCaseImpl())
                .property(AvailableSettings.IMPLICIT_NAMING_STRATEGY, new SpringImplicitNamingStrategy())
                .property(AvailableSettings.JAKARTA_HBM2DDL_SCRIPTS_ACTION, "create")
                .property(AvailableSettings.JAKARTA_HBM2DDL_SCRIPTS_CREATE_TARGET, ddl)
                .createEntityManagerFactory();
        return new OfflineEntities(factory, ddl.toString());
    }

    private record Model(String dialect, List<Class<?>> entities) {}
}

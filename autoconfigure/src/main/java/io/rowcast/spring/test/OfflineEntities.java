package io.rowcast.spring.test;

import jakarta.persistence.EntityManagerFactory;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private static final Map<String, Product> PRODUCTS = Map.of(
            "postgresql", new Product("PostgreSQL", "15", "0"),
            "mysql", new Product("MySQL", "8", "4"),
            "h2", new Product("H2", "2", "4"),
            "sqlite", new Product("SQLite", "3", "45"));

    /** Hibernate is slow to start, and each test makes a tester. */
    private static final ConcurrentLruCache<Model, OfflineEntities> STARTED =
            new ConcurrentLruCache<>(16, OfflineEntities::start);

    static OfflineEntities of(String dialect, Class<?>... entities) {
        return STARTED.get(new Model(dialect, List.of(entities)));
    }

    private static OfflineEntities start(Model model) {
        Product product = Objects.requireNonNull(PRODUCTS.get(model.dialect()));
        StringWriter ddl = new StringWriter();
        HibernatePersistenceConfiguration unit = new HibernatePersistenceConfiguration("rowcast-query-tester");
        model.entities().forEach(unit::managedClass);
        EntityManagerFactory factory = unit.property(AvailableSettings.JAKARTA_HBM2DDL_DB_NAME, product.name())
                .property(AvailableSettings.JAKARTA_HBM2DDL_DB_MAJOR_VERSION, product.major())
                .property(AvailableSettings.JAKARTA_HBM2DDL_DB_MINOR_VERSION, product.minor())
                .property(AvailableSettings.ALLOW_METADATA_ON_BOOT, false)
                .property(AvailableSettings.CONNECTION_PROVIDER, new UserSuppliedConnectionProviderImpl())
                .property(AvailableSettings.PHYSICAL_NAMING_STRATEGY, new PhysicalNamingStrategySnakeCaseImpl())
                .property(AvailableSettings.IMPLICIT_NAMING_STRATEGY, new SpringImplicitNamingStrategy())
                .property(AvailableSettings.JAKARTA_HBM2DDL_SCRIPTS_ACTION, "create")
                .property(AvailableSettings.JAKARTA_HBM2DDL_SCRIPTS_CREATE_TARGET, ddl)
                .createEntityManagerFactory();
        return new OfflineEntities(factory, ddl.toString());
    }

    private record Product(String name, String major, String minor) {}

    private record Model(String dialect, List<Class<?>> entities) {}
}

package io.rowcast.spring.internal.capture;

import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariDataSource;
import io.rowcast.engine.Catalog;
import io.rowcast.spring.internal.setup.DirectConnections;
import io.rowcast.spring.internal.setup.SetupException;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Properties;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.jdbc.datasource.AbstractDriverBasedDataSource;
import org.springframework.util.ClassUtils;

/** The database behind the application's {@code DataSource}: its tables, and a way to reach it past the pool. */
record ApplicationDatabase(String name, Catalog catalog, DirectConnections connections) {

    private static final boolean HIKARI_PRESENT =
            ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", ApplicationDatabase.class.getClassLoader());

    static ApplicationDatabase read(ListableBeanFactory beans) throws SQLException {
        // With lazy or background initialisation, Hibernate has run its DDL only once a factory has answered.
        beans.getBeanProvider(EntityManagerFactory.class).forEach(EntityManagerFactory::getMetamodel);
        DataSource dataSource = beans.getBeanProvider(DataSource.class).getIfUnique();
        if (dataSource == null) {
            throw new SetupException(
                    "Rowcast has tables to watch, but the application has no DataSource, or several and no primary one.",
                    "Set spring.datasource.url, or mark the DataSource to watch with @Primary.");
        }
        // A pooled connection has the search path and the time zone under which the application's queries run.
        try (Connection connection = dataSource.getConnection()) {
            DatabaseMetaData metaData = connection.getMetaData();
            if (!"PostgreSQL".equals(metaData.getDatabaseProductName())) {
                throw new SetupException(
                        "The application's database is " + metaData.getDatabaseProductName()
                                + ", and Rowcast captures changes only from PostgreSQL.",
                        "Point spring.datasource.url at PostgreSQL, or set rowcast.enabled=false.");
            }
            String user = metaData.getUserName();
            DirectConnections connections =
                    new DirectConnections(metaData.getURL(), () -> driverProperties(beans, dataSource, user));
            return new ApplicationDatabase(connection.getCatalog(), Catalog.read(connection), connections);
        }
    }

    /**
     * False also if that cannot be told.
     *
     * @param slot gives its name from the database's
     */
    static boolean hasUnusedSlot(ListableBeanFactory beans, UnaryOperator<String> slot) {
        DataSource dataSource = beans.getBeanProvider(DataSource.class).getIfUnique();
        if (dataSource == null) {
            return false;
        }
        try (Connection connection = dataSource.getConnection()) {
            if (!"PostgreSQL".equals(connection.getMetaData().getDatabaseProductName())) {
                return false;
            }
            try (PreparedStatement query = connection.prepareStatement(
                    "select from pg_replication_slots"
                            + " where slot_name = ? and database = current_database() and plugin = 'pgoutput' and not active")) {
                query.setString(1, slot.apply(connection.getCatalog()));
                return query.executeQuery().next();
            }
        } catch (SQLException | RuntimeException e) {
            LogFactory.getLog(ApplicationDatabase.class).debug("Could not look for a replication slot", e);
            return false;
        }
    }

    /** Read anew for each connection, because a password may be rotated while the application runs. */
    private static Properties driverProperties(ListableBeanFactory beans, DataSource dataSource, String user) {
        Properties properties = new Properties();
        properties.setProperty("user", user);
        beans.getBeanProvider(JdbcConnectionDetails.class).ifUnique(details -> {
            // Boot offers these details also beside a DataSource that the application made from other settings.
            if (details.getPassword() != null
                    && (details.getUsername() == null || user.equals(details.getUsername()))) {
                properties.setProperty("password", details.getPassword());
            }
        });
        AbstractDriverBasedDataSource plain =
                DataSourceUnwrapper.unwrap(dataSource, AbstractDriverBasedDataSource.class);
        if (plain != null) {
            add(properties, plain.getConnectionProperties(), plain.getPassword());
        } else if (HIKARI_PRESENT) {
            HikariDataSource pool =
                    DataSourceUnwrapper.unwrap(dataSource, HikariConfigMXBean.class, HikariDataSource.class);
            if (pool != null) {
                add(properties, pool.getDataSourceProperties(), pool.getPassword());
            }
        }
        return properties;
    }

    private static void add(Properties target, @Nullable Properties settings, @Nullable String password) {
        if (settings != null) {
            settings.forEach((key, value) -> target.setProperty(key.toString(), value.toString()));
        }
        if (password != null) {
            target.setProperty("password", password);
        }
    }
}

package io.rowcast.spring.internal.capture;

import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariDataSource;
import io.rowcast.engine.Catalog;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.SourceKind;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.jdbc.datasource.AbstractDriverBasedDataSource;
import org.springframework.util.ClassUtils;

/** The database behind the application's {@code DataSource}: its tables, and a way to reach it past the pool. */
record ApplicationDatabase(String sourceName, Catalog catalog, SourceKind kind, Login login) {

    private static final boolean HIKARI_PRESENT =
            ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", ApplicationDatabase.class.getClassLoader());

    /** @param source gives its name from the database's */
    static ApplicationDatabase read(ListableBeanFactory beans, List<SourceKind> kinds, UnaryOperator<String> source)
            throws SQLException {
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
            String product = metaData.getDatabaseProductName();
            SourceKind kind = kindOf(product, kinds).orElseThrow(() -> unsupported(product, kinds));
            String name = source.apply(kind.databaseName(connection));
            kind.check(connection, name);
            String user = kind.userName(connection);
            String url = metaData.getURL();
            Login login = new Login(
                    url,
                    Objects.requireNonNullElse(configuredUrl(dataSource), url),
                    () -> driverProperties(beans, dataSource, user));
            return new ApplicationDatabase(name, Catalog.read(connection), kind, login);
        }
    }

    /**
     * Whether the database keeps changes for the source. False also if that cannot be told.
     *
     * @param source gives its name from the database's
     */
    static boolean hasLeftovers(ListableBeanFactory beans, List<SourceKind> kinds, UnaryOperator<String> source) {
        DataSource dataSource = beans.getBeanProvider(DataSource.class).getIfUnique();
        if (dataSource == null) {
            return false;
        }
        try (Connection connection = dataSource.getConnection()) {
            SourceKind kind = kindOf(connection.getMetaData().getDatabaseProductName(), kinds)
                    .orElse(null);
            return kind != null && kind.hasLeftovers(connection, source.apply(kind.databaseName(connection)));
        } catch (SQLException | RuntimeException e) {
            LogFactory.getLog(ApplicationDatabase.class).debug("Could not look for what an earlier start has left", e);
            return false;
        }
    }

    private static Optional<SourceKind> kindOf(String product, List<SourceKind> kinds) {
        return kinds.stream().filter(kind -> kind.productName().equals(product)).findFirst();
    }

    private static SetupException unsupported(String product, List<SourceKind> kinds) {
        String served = kinds.stream().map(SourceKind::productName).collect(Collectors.joining(" or "));
        return new SetupException(
                "The application's database is " + product + ", and with this rowcast.source.type Rowcast captures"
                        + " changes only from " + served + ".",
                "Point spring.datasource.url at " + served + ", change the type, or set rowcast.enabled=false.");
    }

    /** Read anew for each connection, because a password may be rotated while the application runs. */
    private static Properties driverProperties(
            ListableBeanFactory beans, DataSource dataSource, @Nullable String user) {
        Properties properties = new Properties();
        if (user != null) {
            properties.setProperty("user", user);
        }
        beans.getBeanProvider(JdbcConnectionDetails.class).ifUnique(details -> {
            // Boot offers these details also beside a DataSource that the application made from other settings.
            if (details.getPassword() != null
                    && (details.getUsername() == null || details.getUsername().equals(user))) {
                properties.setProperty("password", details.getPassword());
            }
        });
        AbstractDriverBasedDataSource plain = plain(dataSource);
        if (plain != null) {
            add(properties, plain.getConnectionProperties(), plain.getPassword());
        } else if (HIKARI_PRESENT) {
            HikariDataSource pool = pool(dataSource);
            if (pool != null) {
                add(properties, pool.getDataSourceProperties(), pool.getPassword());
            }
        }
        return properties;
    }

    private static @Nullable String configuredUrl(DataSource dataSource) {
        AbstractDriverBasedDataSource plain = plain(dataSource);
        if (plain != null) {
            return plain.getUrl();
        }
        HikariDataSource pool = HIKARI_PRESENT ? pool(dataSource) : null;
        return pool == null ? null : pool.getJdbcUrl();
    }

    private static @Nullable AbstractDriverBasedDataSource plain(DataSource dataSource) {
        return DataSourceUnwrapper.unwrap(dataSource, AbstractDriverBasedDataSource.class);
    }

    private static @Nullable HikariDataSource pool(DataSource dataSource) {
        return DataSourceUnwrapper.unwrap(dataSource, HikariConfigMXBean.class, HikariDataSource.class);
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

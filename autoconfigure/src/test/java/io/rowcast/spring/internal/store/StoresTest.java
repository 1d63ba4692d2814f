package io.rowcast.spring.internal.store;

import static io.rowcast.spring.internal.store.Site.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.store.Site.Product;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StoreSettings;
import jakarta.persistence.EntityManagerFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class StoresTest {

    private static final String SCHEMAS = "select count(*) from pg_namespace where nspname like 'rowcast%'";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void sourcesShareTheTablesAndNothingElse(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            Stores other = Site.stores(site.url, "other", 1, Site.TIMEOUT, false);
            assertThat(site.stores(2).exists()).isFalse();
            assertThat(folder).isEmptyDirectory();
            if (product == Product.POSTGRESQL) {
                assertThat(site.number(SCHEMAS)).isZero();
            }

            Store shop = site.open(2);
            Head head = shop.claim();
            assertThat(site.stores(2).exists()).isTrue();
            assertThat(other.exists()).isFalse();
            try (Store second = other.open(bytes("given"))) {
                Site.commit(second, second.claim(), writer -> writer.delete(1));
                Site.commit(shop, head, writer -> {
                    writer.put("a", bytes("k"), bytes("v"));
                    writer.append(Site.segment(1, 1, 1));
                });
                assertThat(second.keySecret()).isEqualTo(bytes("given"));
                assertThat(Site.contents(second)).isEmpty();
                assertThat(shop.ledger().read(1, 1, 1)).hasSize(1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void firstStartsAtTheSameTimeMakeOneStore(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            List<FutureTask<Store>> starts = Stream.generate(() -> new FutureTask<>(() -> site.open(2)))
                    .limit(3)
                    .toList();
            starts.forEach(start -> new Thread(start).start());
            for (FutureTask<Store> start : starts) {
                assertThat(start.get().keySecret())
                        .isEqualTo(starts.get(0).get().keySecret());
            }
            assertThat(site.number("select count(*) from #shard")).isEqualTo(2);
        }
    }

    @Test
    void printedSqlIsAllThatARoleWithoutRightsNeeds() throws Exception {
        try (Site site = new Site(Product.POSTGRESQL, folder)) {
            String role = "store_user_" + site.database;
            site.execute("create role " + role + " login");
            String url = site.url.replace("user=postgres", "user=" + role);
            Stores verifying = Site.stores(url, "shop", 2, Site.TIMEOUT, true);

            SetupException verify = catchThrowableOfType(SetupException.class, verifying::open);
            SetupException denied =
                    catchThrowableOfType(SetupException.class, Site.stores(url, "shop", 2, Site.TIMEOUT, false)::open);
            assertThat(verify).hasMessageContaining("rowcast.source.setup is verify");
            assertThat(denied).hasMessageContaining("the role " + role + " may not");
            assertThat(script(denied)).isEqualTo(script(verify));
            assertThat(site.number(SCHEMAS)).isZero();

            site.execute(script(verify));
            site.execute("revoke delete on #chunk from " + role);
            site.execute(script(catchThrowableOfType(SetupException.class, verifying::exists)));
            Store store = site.open(verifying);
            Site.commit(store, store.claim(), writer -> writer.put("a", bytes("k"), bytes("v")));
            assertThat(Site.contents(store)).containsOnlyKeys("a/k");
        }
    }

    @Test
    void verifyRunsDdlOnlyOutsideTheSourceDatabase() throws Exception {
        try (Site source = new Site(Product.POSTGRESQL, folder);
                Site elsewhere = new Site(Product.POSTGRESQL, folder)) {
            assertThatThrownBy(at(source.url + "&connectTimeout=9", source)::open)
                    .hasMessageContaining("verify");

            elsewhere.open(at(elsewhere.url, source));
            assertThat(elsewhere.number("select count(*) from \"user\".rowcast_shard"))
                    .isEqualTo(2);
            assertThat(source.number("select count(*) from pg_class where relname like 'rowcast%'"))
                    .isZero();
        }
    }

    @Test
    void failureToConnectShowsNoPassword() {
        try (Site site = new Site(Product.POSTGRESQL, folder)) {
            for (String url : List.of(
                    site.url.replace(site.database + "?", "absent?") + "&password=hunter2",
                    "jdbc:h2:relative;PASSWORD=hunter2")) {
                StoreException failure = catchThrowableOfType(StoreException.class, at(url, site)::open);
                assertThat(Throwables.getStackTrace(failure))
                        .contains("store is unavailable")
                        .doesNotContain("hunter2");
            }
        }
    }

    @Test
    void applicationKeepsItsJpaItsTransactionsAndItsMigrations() throws Exception {
        try (Site site = new Site(Product.POSTGRESQL, folder)) {
            // With Hibernate's own way of reaching every persistence unit.
            new ApplicationContextRunner()
                    .withSystemProperties("hibernate.hbm2ddl.auto=create-drop")
                    .withPropertyValues("spring.datasource.url=" + site.url)
                    .withUserConfiguration(ScanningTheStore.class)
                    .withConfiguration(AutoConfigurations.of(
                            DataSourceAutoConfiguration.class,
                            HibernateJpaAutoConfiguration.class,
                            DataJpaRepositoriesAutoConfiguration.class))
                    .run(context -> {
                        new TransactionTemplate(context.getBean(PlatformTransactionManager.class))
                                .executeWithoutResult(status -> {
                                    try (Store store = site.stores(2).open()) {
                                        Site.commit(store, store.claim(), writer -> {});
                                    }
                                    status.setRollbackOnly();
                                });
                        assertThat(context.getBean(EntityManagerFactory.class)
                                        .getMetamodel()
                                        .getEntities())
                                .isEmpty();
                        assertThat(context).doesNotHaveBean(Repository.class);
                    });

            assertThat(site.open(2).head().revision()).isEqualTo(1);
            // Flyway would refuse a schema that has tables but no history.
            assertThat(Flyway.configure()
                            .dataSource(site.url, null, null)
                            .load()
                            .migrate()
                            .success)
                    .isTrue();
        }
    }

    private static Stores at(String url, Site source) {
        return Site.stores(new StoreSettings(url, null, null, "user", 2, 3, Site.TIMEOUT), source.url, "shop", true);
    }

    private static String script(SetupException failure) {
        String message = String.valueOf(failure.getMessage());
        return message.substring(message.indexOf("\n\n"));
    }

    @AutoConfigurationPackage
    static class ScanningTheStore {}
}

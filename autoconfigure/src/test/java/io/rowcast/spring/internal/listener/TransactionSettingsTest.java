package io.rowcast.spring.internal.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.delivery.ListenerTransaction;
import java.lang.reflect.Method;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.ReflectionUtils;

/** Which listeners are exactly once. Nothing connects to these DataSources. */
@ExtendWith(OutputCaptureExtension.class)
class TransactionSettingsTest {

    private static final DataSource STORE = new DriverManagerDataSource();

    private final AnnotationConfigApplicationContext context =
            new AnnotationConfigApplicationContext(Managers.class, Methods.class, OnClass.class, Implementing.class);

    @AfterEach
    void close() {
        context.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"required", "mandatory", "supports", "jakarta", "qualified"})
    void methodOnTheStoresDataSourceGetsATransaction(String method) {
        assertThat(transaction(Methods.class, method, STORE)).isNotNull();
        assertThat(transaction(Methods.class, method, new TransactionAwareDataSourceProxy(STORE)))
                .isNotNull();
    }

    @Test
    void annotationMayBeOnTheClassOrAnInterface() {
        assertThat(transaction(OnClass.class, "on", STORE)).isNotNull();
        assertThat(transaction(Implementing.class, "on", STORE)).isNotNull();
    }

    @ParameterizedTest
    @CsvSource({
        "requiresNew, REQUIRES_NEW",
        "nested, NESTED",
        "notSupported, NOT_SUPPORTED",
        "never, NEVER",
        "readOnly, read-only",
        "notProxied, no transaction proxy",
        "unknownManager, nowhere"
    })
    void settingThatDefeatsItIsRefused(String method, String cause) {
        assertThatThrownBy(() -> transaction(Methods.class, method, STORE))
                .hasMessageStartingWith("INVALID_DECLARATION: @Transactional")
                .hasMessageContaining(cause);
    }

    @Test
    void anotherDatabaseIsAtLeastOnceAndSaysSo(CapturedOutput log) {
        assertThat(transaction(Methods.class, "plain", STORE)).isNull();
        assertThat(log).doesNotContain("at least once");

        assertThat(transaction(Methods.class, "elsewhere", STORE)).isNull();
        assertThat(transaction(Methods.class, "requiresNew", null)).isNull();

        assertThat(log.getAll().lines().filter(line -> line.contains("at least once")))
                .satisfiesExactly(
                        line -> assertThat(line).contains("#elsewhere", "transaction manager"),
                        line -> assertThat(line).contains("#requiresNew", "store is not in"));
    }

    private ListenerTransaction transaction(Class<?> type, String name, DataSource store) {
        Method method = ReflectionUtils.findMethod(type, name);
        Declaration declaration = new Declaration(
                "bean", type, method, MergedAnnotation.of(Subscribe.class).synthesize());
        Class<?> exposed = type == Implementing.class ? Declaring.class : type;
        Object bean = context.getBean(exposed);
        return new TransactionSettings(declaration, method, bean, context).on(store);
    }

    @EnableTransactionManagement
    static class Managers {

        @Bean
        @Primary
        JdbcTransactionManager main() {
            return new JdbcTransactionManager(STORE);
        }

        @Bean
        JdbcTransactionManager second() {
            return new JdbcTransactionManager(STORE);
        }

        @Bean
        JdbcTransactionManager other() {
            return new JdbcTransactionManager(new DriverManagerDataSource());
        }
    }

    static class Methods {

        @Transactional
        static void notProxied() {}

        void plain() {}

        @Transactional
        void required() {}

        @Transactional(propagation = Propagation.MANDATORY)
        void mandatory() {}

        @Transactional(propagation = Propagation.SUPPORTS)
        void supports() {}

        @jakarta.transaction.Transactional
        void jakarta() {}

        @Transactional("second")
        void qualified() {}

        @Transactional(transactionManager = "other", readOnly = true)
        void elsewhere() {}

        @Transactional("nowhere")
        void unknownManager() {}

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void requiresNew() {}

        @Transactional(propagation = Propagation.NESTED)
        void nested() {}

        @jakarta.transaction.Transactional(jakarta.transaction.Transactional.TxType.NOT_SUPPORTED)
        void notSupported() {}

        @Transactional(propagation = Propagation.NEVER)
        void never() {}

        @Transactional(readOnly = true)
        void readOnly() {}
    }

    @Transactional
    static class OnClass {

        void on() {}
    }

    interface Declaring {

        @Transactional
        void on();
    }

    static class Implementing implements Declaring {

        @Override
        public void on() {}
    }
}

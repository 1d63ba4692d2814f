package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.jpa.NativeQueryFallback;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Keeps Rowcast's libraries from breaking the application's repositories. They are there even when it is switched off. */
@AutoConfiguration
public final class RowcastRepositoriesAutoConfiguration {

    private RowcastRepositoriesAutoConfiguration() {}

    @Bean
    static BeanFactoryPostProcessor rowcastNativeQueryFallback() {
        return NativeQueryFallback::install;
    }
}

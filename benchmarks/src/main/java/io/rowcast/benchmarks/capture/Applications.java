package io.rowcast.benchmarks.capture;

import io.rowcast.spring.autoconfigure.RowcastAutoConfiguration;
import io.rowcast.spring.internal.source.Subscribers;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/** Applications that watch {@code orders}, with Rowcast's default settings. */
final class Applications {

    /** Of the slot and the publication. */
    static final String SOURCE = "benchmark";

    private Applications() {}

    static ConfigurableApplicationContext withStarter(String url) {
        return start(new SpringApplicationBuilder(Starter.class), url);
    }

    /** The source alone, without the engine and delivery. */
    static ConfigurableApplicationContext bare(String url, Subscribers subscribers) {
        return start(
                new SpringApplicationBuilder(Bare.class)
                        .initializers(context -> context.getBeanFactory().registerSingleton("bare", subscribers)),
                url);
    }

    private static ConfigurableApplicationContext start(SpringApplicationBuilder application, String url) {
        return application
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(
                        "spring.datasource.url=" + url, "rowcast.source.name=" + SOURCE, "rowcast.source.tables=orders")
                .run();
    }

    @EnableAutoConfiguration
    static class Starter {}

    @ImportAutoConfiguration({DataSourceAutoConfiguration.class, RowcastAutoConfiguration.class})
    static class Bare {}
}

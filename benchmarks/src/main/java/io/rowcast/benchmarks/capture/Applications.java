package io.rowcast.benchmarks.capture;

import io.rowcast.benchmarks.harness.RunOptions;
import io.rowcast.benchmarks.harness.TrialProcess;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.autoconfigure.RowcastAutoConfiguration;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;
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

    /** Runs a trial on a PostgreSQL of its own. Its arguments are the name, the database's URL and the sizes. */
    static Map<String, Double> trial(
            Class<?> trial, Map<String, String> settings, RunOptions options, Object name, Integer... sizes)
            throws RunnerException {
        try (ThrowawayPostgres postgres = ThrowawayPostgres.start(settings)) {
            Stream<Object> first = Stream.of(name, postgres.url("postgres"));
            return TrialProcess.run(
                    trial, options, Stream.concat(first, Stream.of(sizes)).toArray());
        } catch (IOException | InterruptedException e) {
            throw new RunnerException("The benchmark broke off", e);
        }
    }

    /** Subscriptions that start together share their question to the database. */
    static List<Subscription> together(int count, IntFunction<Subscription> subscribe) {
        ForkJoinPool pool = new ForkJoinPool(16);
        try {
            return pool.submit(() -> IntStream.range(0, count)
                            .parallel()
                            .mapToObj(subscribe)
                            .toList())
                    .join();
        } finally {
            pool.shutdown();
        }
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

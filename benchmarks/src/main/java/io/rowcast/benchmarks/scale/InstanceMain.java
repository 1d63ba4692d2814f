package io.rowcast.benchmarks.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.kafka.cluster.KafkaCluster;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** An application that answers each line of its input with a number, and ends with that input. */
@EnableAutoConfiguration
final class InstanceMain {
    static final String ANSWER = "answer ";

    private static final int SUBSCRIBING_THREADS = 64;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** By thread, so that those which have ended still count. */
    private static final Map<Long, Long> CPU_NANOS = new HashMap<>();

    private InstanceMain() {}

    public static void main(String[] properties) throws IOException, InterruptedException, ExecutionException {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(InstanceMain.class)
                        .web(WebApplicationType.NONE)
                        .bannerMode(Banner.Mode.OFF)
                        .registerShutdownHook(false)
                        .run(properties);
                BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                System.out.println(ANSWER + answer(line.split(" ", -1), context));
            }
        }
    }

    private static long answer(String[] words, ConfigurableApplicationContext context)
            throws InterruptedException, ExecutionException {
        return switch (words[0]) {
            case "subscribe" ->
                subscribe(context.getBean(Rowcast.class), Long.parseLong(words[1]), Long.parseLong(words[2]));
            case "shards" -> context.getBean(KafkaCluster.class).shards().size();
            case "cpu" -> cpuNanos();
            case "heap" -> Gauges.liveBytes();
            default -> throw new IllegalArgumentException(words[0]);
        };
    }

    /** Each is for one user's orders. Nobody takes their changes, which stay in the store. */
    private static long subscribe(Rowcast rowcast, long from, long to) throws InterruptedException, ExecutionException {
        AtomicLong next = new AtomicLong(from);
        Callable<Boolean> worker = () -> {
            for (long user = next.getAndIncrement(); user < to; user = next.getAndIncrement()) {
                rowcast.subscribe(
                                LiveQuery.sql("select id, amount from orders where user_id = ?", user)
                                        .durable("orders-" + user),
                                batch -> {})
                        .close();
            }
            return true;
        };
        ExecutorService pool = Executors.newFixedThreadPool(SUBSCRIBING_THREADS);
        try {
            for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(SUBSCRIBING_THREADS, worker))) {
                done.get();
            }
        } finally {
            pool.shutdownNow();
        }
        return to - from;
    }

    /** Without the collector's and the compiler's threads. */
    private static long cpuNanos() {
        for (long thread : THREADS.getAllThreadIds()) {
            CPU_NANOS.merge(thread, Math.max(0, THREADS.getThreadCpuTime(thread)), Math::max);
        }
        return CPU_NANOS.values().stream().mapToLong(Long::longValue).sum();
    }
}

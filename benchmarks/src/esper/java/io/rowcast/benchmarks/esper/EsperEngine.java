package io.rowcast.benchmarks.esper;

import com.espertech.esper.common.client.EventSender;
import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import com.espertech.esper.runtime.client.EPStatement;
import io.rowcast.benchmarks.engine.Engine;
import io.rowcast.benchmarks.engine.MatchSink;
import io.rowcast.benchmarks.workload.Field;
import io.rowcast.benchmarks.workload.Filter;
import io.rowcast.benchmarks.workload.Shape;
import io.rowcast.benchmarks.workload.Workload;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Esper in its fastest form: object-array events, no timer and no locks, one statement for each shape, one context
 * partition for each subscription, and a subscriber instead of a listener.
 *
 * <p>It has no transactions, so it takes their rows one by one. An update is its old row, then its new row. Its
 * comparisons take no {@code Instant}, so a timestamp is a number of milliseconds.
 */
public final class EsperEngine implements Engine {

    private static final String MATCHES = "matches";

    private final Workload workload;
    private final MatchSink sink;
    private final EPRuntime runtime;
    private final Map<Shape, EventSender> adders = new HashMap<>();
    private final EventSender remover;
    private final EventSender orders;

    /** For each subscription, the last update that it matched, so that one that matches both rows counts once. */
    private final int[] lastUpdate;

    private int update;
    private @Nullable Object[][] newRows = {};
    private @Nullable Object[][] oldRows = {};

    public EsperEngine(Workload workload, MatchSink sink) throws EPCompileException, EPDeployException {
        this.workload = workload;
        this.sink = sink;
        this.lastUpdate = new int[workload.updates() ? workload.filters().size() : 0];
        List<Shape> shapes =
                workload.filters().stream().map(Filter::shape).distinct().toList();
        Configuration configuration = configuration(shapes);
        this.runtime = EPRuntimeProvider.getRuntime("benchmark", configuration);
        String module = IntStream.range(0, shapes.size())
                .mapToObj(number -> statements(number, shapes.get(number)))
                .collect(Collectors.joining());
        EPStatement[] statements = runtime.getDeploymentService()
                .deploy(EPCompilerProvider.getCompiler().compile(module, new CompilerArguments(configuration)))
                .getStatements();
        for (EPStatement statement : statements) {
            if (statement.getName().startsWith(MATCHES)) {
                statement.setSubscriber(this, "onMatch");
            }
        }
        for (int number = 0; number < shapes.size(); number++) {
            adders.put(shapes.get(number), runtime.getEventService().getEventSender("Add" + number));
        }
        this.remover = runtime.getEventService().getEventSender("Remove");
        this.orders = runtime.getEventService().getEventSender("Orders");
    }

    /** Called by Esper. */
    public void onMatch(Integer subscription, Object[] row) {
        if (lastUpdate.length > 0) {
            if (lastUpdate[subscription] == update) {
                return;
            }
            lastUpdate[subscription] = update;
        }
        sink.accept(subscription, row);
    }

    @Override
    public void add(int subscription) {
        Filter filter = workload.filters().get(subscription);
        @Nullable Object[] binds = comparable(filter.binds());
        @Nullable Object[] event = Arrays.copyOf(binds, binds.length + 1);
        event[binds.length] = subscription;
        Objects.requireNonNull(adders.get(filter.shape())).sendEvent(event);
    }

    /** Has an effect only under churn: a partition that can end costs a filter, which the other workloads are spared. */
    @Override
    public void remove(int subscription) {
        remover.sendEvent(new Object[] {subscription});
    }

    @Override
    public void prepareEvents() {
        newRows = new Object[workload.events()][];
        Arrays.setAll(newRows, event -> comparable(workload.cells(workload.newRow(event))));
        oldRows = new Object[workload.updates() ? workload.events() : 0][];
        Arrays.setAll(oldRows, event -> comparable(workload.cells(workload.oldRow(event))));
    }

    @Override
    public void send(int transaction) {
        if (oldRows.length > 0) {
            update++;
            orders.sendEvent(oldRows[transaction]);
        }
        int rows = workload.rowsPerTransaction();
        for (int event = transaction * rows; event < (transaction + 1) * rows; event++) {
            orders.sendEvent(newRows[event]);
        }
    }

    @Override
    public int subscriptionNumber(Object subscription) {
        return (Integer) subscription;
    }

    @Override
    public int eventNumber(Object row) {
        return ((Long) ((Object[]) row)[0]).intValue();
    }

    @Override
    public void close() {
        runtime.destroy();
    }

    private Configuration configuration(List<Shape> shapes) {
        Configuration configuration = new Configuration();
        configuration.getRuntime().getThreading().setInternalTimerEnabled(false);
        configuration.getRuntime().getThreading().setListenerDispatchPreserveOrder(false);
        configuration.getRuntime().getThreading().setInsertIntoDispatchPreserveOrder(false);
        configuration.getRuntime().getExecution().setDisableLocking(true);
        configuration.getCompiler().getByteCode().setAllowSubscriber(true);
        Map<String, Class<?>> columns = new LinkedHashMap<>();
        workload.columns().forEach(field -> columns.put(field.column(), javaType(field)));
        addType(configuration, "Orders", columns);
        addType(configuration, "Remove", Map.of("number", Integer.class));
        for (int number = 0; number < shapes.size(); number++) {
            Map<String, Class<?>> properties = new LinkedHashMap<>();
            shapes.get(number)
                    .constantFields()
                    .forEach(field -> properties.put("c" + properties.size(), javaType(field)));
            properties.put("number", Integer.class);
            addType(configuration, "Add" + number, properties);
        }
        return configuration;
    }

    private String statements(int number, Shape shape) {
        return "create context Shape" + number + " initiated by Add" + number + " as s"
                + (workload.churns() ? " terminated by Remove(number = s.number)" : "") + ";\n"
                + "@name('" + MATCHES + number + "') context Shape" + number
                + " select context.s.number, o from Orders("
                + shape.condition(index -> "context.s.c" + index) + ") as o;\n";
    }

    private static void addType(Configuration configuration, String name, Map<String, Class<?>> properties) {
        configuration
                .getCommon()
                .addEventType(
                        name,
                        properties.keySet().toArray(String[]::new),
                        properties.values().toArray());
    }

    private static Class<?> javaType(Field field) {
        return Objects.requireNonNull(comparable(field.value(1))[0]).getClass();
    }

    private static @Nullable Object[] comparable(@Nullable Object... values) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Instant instant) {
                values[i] = instant.toEpochMilli();
            }
        }
        return values;
    }
}

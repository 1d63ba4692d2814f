package io.rowcast.benchmarks.esper;

import com.espertech.esper.common.client.EventSender;
import com.espertech.esper.runtime.client.EPRuntime;
import io.rowcast.benchmarks.workload.Filter;
import io.rowcast.benchmarks.workload.Shape;
import io.rowcast.benchmarks.workload.Workload;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A workload's filters as Esper is fastest with them: one statement for each shape, one context partition for each filter. */
final class Partitions {

    private final Workload workload;
    private final List<Shape> shapes;
    private final Map<Shape, EventSender> adders = new HashMap<>();

    Partitions(Workload workload, EsperSetUp setUp) {
        this.workload = workload;
        this.shapes = workload.filters().stream().map(Filter::shape).distinct().toList();
        setUp.addType("Remove", Map.of("number", Integer.class));
        for (int number = 0; number < shapes.size(); number++) {
            Map<String, Class<?>> properties = new LinkedHashMap<>();
            shapes.get(number)
                    .constantFields()
                    .forEach(field -> properties.put("c" + properties.size(), EsperSetUp.javaType(field)));
            properties.put("number", Integer.class);
            setUp.addType("Add" + number, properties);
        }
    }

    /** Statements that select the subscription's number, and then this of {@code Orders as o}. */
    String module(String selected) {
        return IntStream.range(0, shapes.size())
                .mapToObj(number -> "create context Shape" + number + " initiated by Add" + number + " as s"
                        + (workload.churns() ? " terminated by Remove(number = s.number)" : "") + ";\n"
                        + "@name('" + EsperSetUp.OUTPUT + number + "') context Shape" + number
                        + " select context.s.number, " + selected + " from Orders("
                        + shapes.get(number).condition(index -> "context.s.c" + index) + ") as o;\n")
                .collect(Collectors.joining());
    }

    void connect(EPRuntime runtime) {
        for (int number = 0; number < shapes.size(); number++) {
            adders.put(shapes.get(number), runtime.getEventService().getEventSender("Add" + number));
        }
    }

    void add(int subscription) {
        Filter filter = workload.filters().get(subscription);
        @Nullable Object[] binds = EsperSetUp.comparable(filter.binds());
        @Nullable Object[] event = Arrays.copyOf(binds, binds.length + 1);
        event[binds.length] = subscription;
        Objects.requireNonNull(adders.get(filter.shape())).sendEvent(event);
    }
}

package io.rowcast.benchmarks.esper;

import com.espertech.esper.common.client.configuration.Configuration;
import com.espertech.esper.compiler.client.CompilerArguments;
import com.espertech.esper.compiler.client.EPCompileException;
import com.espertech.esper.compiler.client.EPCompilerProvider;
import com.espertech.esper.runtime.client.EPDeployException;
import com.espertech.esper.runtime.client.EPRuntime;
import com.espertech.esper.runtime.client.EPRuntimeProvider;
import com.espertech.esper.runtime.client.EPStatement;
import io.rowcast.benchmarks.workload.Field;
import io.rowcast.benchmarks.workload.Workload;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Starts Esper in its fastest form: object-array events, no timer and no locks, and a subscriber instead of a listener. */
final class EsperSetUp {

    /** Starts the name of each statement whose output goes to the subscriber. */
    static final String OUTPUT = "output";

    private final Configuration configuration = new Configuration();

    EsperSetUp() {
        configuration.getRuntime().getThreading().setInternalTimerEnabled(false);
        configuration.getRuntime().getThreading().setListenerDispatchPreserveOrder(false);
        configuration.getRuntime().getThreading().setInsertIntoDispatchPreserveOrder(false);
        configuration.getRuntime().getExecution().setDisableLocking(true);
        configuration.getCompiler().getByteCode().setAllowSubscriber(true);
    }

    void addType(String name, Map<String, Class<?>> properties) {
        configuration
                .getCommon()
                .addEventType(
                        name,
                        properties.keySet().toArray(String[]::new),
                        properties.values().toArray());
    }

    /** The table's columns, to which more may be added. */
    static Map<String, Class<?>> columns(Workload workload) {
        Map<String, Class<?>> columns = new LinkedHashMap<>();
        workload.columns().forEach(field -> columns.put(field.column(), javaType(field)));
        return columns;
    }

    EPRuntime start(String module, long millis, Object subscriber, String method)
            throws EPCompileException, EPDeployException {
        EPRuntime runtime = EPRuntimeProvider.getRuntime("benchmark", configuration);
        runtime.getEventService().advanceTime(millis);
        EPStatement[] statements = runtime.getDeploymentService()
                .deploy(EPCompilerProvider.getCompiler().compile(module, new CompilerArguments(configuration)))
                .getStatements();
        for (EPStatement statement : statements) {
            if (statement.getName().startsWith(OUTPUT)) {
                statement.setSubscriber(subscriber, method);
            }
        }
        return runtime;
    }

    static Class<?> javaType(Field field) {
        return Objects.requireNonNull(comparable(field.value(1))[0]).getClass();
    }

    /** Esper's comparisons take no {@code Instant}, so a timestamp is a number of milliseconds. */
    static @Nullable Object[] comparable(@Nullable Object... values) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Instant instant) {
                values[i] = instant.toEpochMilli();
            }
        }
        return values;
    }
}

package io.rowcast.benchmarks.engine;

import io.rowcast.benchmarks.workload.Workload;
import java.util.Locale;

/** The engines that can be measured. */
public enum EngineKind {
    ROWCAST,
    /** The baseline. */
    ESPER,
    RULER,
    SCAN;

    private static final String ESPER_ENGINE = "io.rowcast.benchmarks.esper.EsperEngine";

    public Engine create(Workload workload, MatchSink sink) {
        return switch (this) {
            case ROWCAST -> new RowcastEngine(workload, sink);
            case ESPER -> esper(ESPER_ENGINE, Engine.class, workload, sink);
            case RULER -> new RulerEngine(workload, sink);
            case SCAN -> new ScanEngine(workload, sink);
        };
    }

    /** The others are there for scale: they run briefly, and only W1 to W4. */
    public boolean isContender() {
        return this == ROWCAST || this == ESPER;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Calls the one constructor of a class that only the build with Esper has. */
    public static <T> T esper(String className, Class<T> type, Object... arguments) {
        try {
            return type.cast(Class.forName(className).getConstructors()[0].newInstance(arguments));
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("Esper is not in this build. Run benchmarks/run without --no-build", e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Esper did not start", e);
        }
    }
}

package io.rowcast.benchmarks.capture;

import io.rowcast.benchmarks.harness.RunOptions;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What reads the slot for Rowcast. */
enum SourceType {
    DEBEZIUM,
    PGOUTPUT,
    WAL2JSON;

    static List<SourceType> chosenIn(RunOptions options) {
        return RunOptions.select(options.only(), List.of(values()), List.of(DEBEZIUM, PGOUTPUT));
    }

    /** Starts the name of each result. */
    String prefix() {
        return this == DEBEZIUM ? "" : type() + "-";
    }

    RunOptions applyTo(RunOptions options) {
        List<String> flags = Stream.concat(options.jvmFlags().stream(), Stream.of("-Drowcast.source.type=" + type()))
                .toList();
        return new RunOptions(options.quick(), options.only(), options.sizes(), options.engines(), flags);
    }

    private String type() {
        return this == DEBEZIUM ? "auto" : name().toLowerCase(Locale.ROOT);
    }
}

package io.rowcast.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;
import org.slf4j.LoggerFactory;

/** Runs a trial in a JVM of its own, so that none inherits another's heap or compiled code. */
public final class TrialProcess {

    private static final List<String> JVM_FLAGS = List.of("-XX:+UseParallelGC", "-Xms2g", "-Xmx2g");
    private static final String RESULT = "result ";

    private TrialProcess() {}

    /** The figures that the class's main method reports. Its log goes to this process's. */
    public static Map<String, Double> run(Class<?> trial, RunOptions options, Object... arguments)
            throws IOException, InterruptedException, RunnerException {
        Process process = start(
                Stream.concat(JVM_FLAGS.stream(), options.jvmFlags().stream()).toList(),
                trial,
                Stream.of(arguments).map(String::valueOf).toList(),
                ProcessBuilder.Redirect.INHERIT);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new RunnerException("The trial '" + arguments[0] + "' has failed");
        }
        return output.lines()
                .filter(line -> line.startsWith(RESULT))
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toMap(words -> words[1], words -> Double.valueOf(words[2])));
    }

    /** A JVM with this one's class path, which ends with this one at the latest. */
    public static Process start(List<String> flags, Class<?> main, List<String> arguments, ProcessBuilder.Redirect log)
            throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(arguments);
        Process process = new ProcessBuilder(command).redirectError(log).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return process;
    }

    /** All of a trial's main method. It ends the JVM, which a failed trial's threads would keep alive. */
    public static void report(Callable<Map<String, Double>> trial) {
        int status = 1;
        try {
            trial.call().forEach((name, figure) -> System.out.println(RESULT + name + " " + figure));
            status = 0;
        } catch (Exception e) {
            LoggerFactory.getLogger(TrialProcess.class).error("The trial broke off", e);
        } finally {
            System.exit(status);
        }
    }

    public static double figure(Map<String, Double> figures, String name) {
        return Objects.requireNonNull(figures.get(name), name);
    }
}

package io.rowcast.benchmarks.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowcast.benchmarks.harness.TrialProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process of {@link InstanceMain}. Its log goes to {@code target/scale.log}. */
final class Instance implements AutoCloseable {
    static final Path LOG = Path.of("target", "scale.log");

    private final Process process;
    private final PrintStream questions;
    private final BufferedReader answers;

    Instance(List<String> jvmFlags, List<String> properties) throws IOException {
        List<String> flags = new ArrayList<>(List.of("-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError"));
        flags.addAll(jvmFlags);
        process = TrialProcess.start(
                flags,
                InstanceMain.class,
                properties.stream().map(property -> "--" + property).toList(),
                ProcessBuilder.Redirect.appendTo(LOG.toFile()));
        questions = new PrintStream(process.getOutputStream(), true, UTF_8);
        answers = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    }

    long ask(String question) {
        questions.println(question);
        try {
            for (String line = answers.readLine(); line != null; line = answers.readLine()) {
                if (line.startsWith(InstanceMain.ANSWER)) {
                    return Long.parseLong(line.substring(InstanceMain.ANSWER.length()));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw new IllegalStateException("An instance has ended; see benchmarks/" + LOG);
    }

    /** Stops it gracefully. */
    @Override
    public void close() {
        questions.close();
        process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join().destroyForcibly();
    }
}

package io.rowcast.spring.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/** Starts the victim in a JVM of its own, and kills it. Each life has a log in the folder. */
final class Lives implements AutoCloseable {

    private static final int KILLED = 128 + 9;
    private static final int TERMINATED = 128 + 15;

    private final Path folder;
    private final Class<?> main;
    private final List<String> arguments;

    private @Nullable Process process;
    private @Nullable Process ending;
    private int life;
    private int questions;

    Lives(Path folder, Class<?> main, String... arguments) {
        this.main = main;
        this.folder = folder;
        this.arguments = List.of(arguments);
    }

    boolean isAlive() {
        return process != null;
    }

    void start(String... further) throws IOException {
        startWith(ClassArchive.options(), further);
    }

    void startWith(List<String> classes, String... further) throws IOException {
        life++;
        List<String> options = List.of(
                "-Xms256m",
                "-Xmx256m",
                "-Djava.io.tmpdir=" + folder,
                "-D" + Victim.CARELESS + "=" + Boolean.getBoolean(Victim.CARELESS));
        process = ChildJvm.of(
                        classes,
                        options,
                        main,
                        Stream.concat(arguments.stream(), Stream.of(further)).toList())
                .redirectOutput(log(life).toFile())
                .start();
    }

    /** Whether the latest life has finished starting, even if it has been killed since. */
    boolean wasReady() {
        return output(life).contains(Victim.READY);
    }

    /** Waits long enough for a loaded machine, but not for a victim that has ended. */
    void await(String what, Callable<Boolean> condition) {
        patiently(what).until(condition);
    }

    void eventually(ThrowingRunnable assertion) {
        patiently("an assertion").untilAsserted(assertion);
    }

    private ConditionFactory patiently(String what) {
        return Awaitility.await(what + ", in " + log(life))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval((polls, last) -> Duration.ofMillis(Math.min(10L * polls, 200)))
                .failFast(this::requireRunning)
                .atMost(Duration.ofMinutes(3));
    }

    void requireRunning() {
        if (process != null && !process.isAlive()) {
            throw new IllegalStateException("The victim ended by itself:\n" + output(life));
        }
    }

    void kill() {
        requireRunning();
        Process killed = Objects.requireNonNull(process);
        process = null;
        assertThat(killed.destroyForcibly().onExit().join().exitValue()).isEqualTo(KILLED);
    }

    /** Asks it to stop in order, as SIGTERM does. */
    void terminate() {
        requireRunning();
        ending = Objects.requireNonNull(process);
        process = null;
        // The process's own method would also close its input, on which it halts.
        ending.toHandle().destroy();
    }

    /** Of one that has been asked to stop. */
    void awaitEnd() {
        Process asked = ending;
        if (asked != null) {
            await("the stop", () -> !asked.isAlive());
            assertThat(asked.exitValue()).isEqualTo(TERMINATED);
            ending = null;
        }
    }

    void pause() throws IOException {
        signal("STOP");
    }

    void wake() throws IOException {
        signal("CONT");
    }

    private void signal(String name) throws IOException {
        String command = "kill -" + name + " " + Objects.requireNonNull(process).pid();
        assertThat(new ProcessBuilder("sh", "-c", command)
                        .start()
                        .onExit()
                        .join()
                        .exitValue())
                .isZero();
    }

    /** Waits for the answer of one that has started. */
    String ask(String text) {
        Victim.Question question = new Victim.Question(++questions, text);
        PrintStream input =
                new PrintStream(Objects.requireNonNull(process).getOutputStream(), true, StandardCharsets.UTF_8);
        input.println(question.number() + " " + text);
        Pattern answer = Pattern.compile(question.prefix() + "(.*)\\R");
        return patiently(text)
                .until(() -> answer.matcher(output(life)), Matcher::find)
                .group(1);
    }

    /** Each that any life reported, starting with its code. */
    List<String> failures() {
        return IntStream.rangeClosed(1, life)
                .mapToObj(this::output)
                .flatMap(String::lines)
                .filter(line -> line.startsWith(Victim.FAILURE))
                .map(line -> line.substring(Victim.FAILURE.length()))
                .toList();
    }

    @Override
    public String toString() {
        return "life " + life;
    }

    @Override
    public void close() {
        Stream.of(process, ending)
                .filter(Objects::nonNull)
                .forEach(running -> running.destroyForcibly().onExit().join());
    }

    private Path log(int number) {
        return folder.resolve("life-%03d.log".formatted(number));
    }

    private String output(int number) {
        try {
            return new String(Files.readAllBytes(log(number)), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.rowcast.spring.crash;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM with this one's classes, set up to start soon. */
public final class ChildJvm {

    private static final List<String> JAVA = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-XX:+ExitOnOutOfMemoryError");

    private ChildJvm() {}

    /** Not yet started. Its errors go to its output. */
    public static ProcessBuilder of(List<String> options, Class<?> main, List<String> arguments) throws IOException {
        return of(ClassArchive.options(), options, main, arguments);
    }

    /** The same, with other options that say where its classes are. */
    static ProcessBuilder of(List<String> classes, List<String> options, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>(JAVA);
        command.addAll(options);
        command.addAll(classes);
        command.add(main.getName());
        command.addAll(arguments);
        return new ProcessBuilder(command).redirectErrorStream(true);
    }
}

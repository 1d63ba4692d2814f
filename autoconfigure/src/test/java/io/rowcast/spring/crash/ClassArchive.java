package io.rowcast.spring.crash;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** The libraries' classes as the JVM loads them fastest. The first victim to ask has it made, for all later ones of this JVM. */
final class ClassArchive {

    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final Map<Boolean, String> BY_BEING_JAR = Stream.of(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .collect(
                    Collectors.partitioningBy(entry -> entry.endsWith(".jar"), Collectors.joining(File.pathSeparator)));

    private static @Nullable Process archiver;
    private static @Nullable Path archive;

    private ClassArchive() {}

    /** For a JVM that uses it. Until it has been asked for, that JVM lists the classes that it loads. */
    static synchronized List<String> options(Path loadedClasses) {
        // Classes can be archived only from jars, and those have to come first.
        List<String> options = new ArrayList<>(
                List.of("-classpath", BY_BEING_JAR.get(true) + File.pathSeparator + BY_BEING_JAR.get(false)));
        if (archiver == null) {
            options.add("-XX:DumpLoadedClassList=" + loadedClasses);
        } else if (!archiver.isAlive() && archiver.exitValue() == 0) {
            options.add("-XX:SharedArchiveFile=" + archive);
        }
        return options;
    }

    /** Does not wait. The list may still be growing. */
    static synchronized void makeFrom(Path loadedClasses) throws IOException {
        if (archiver != null) {
            return;
        }
        Path folder = Files.createTempDirectory("rowcast-classes");
        String classes = Files.readString(loadedClasses);
        Path list = Files.writeString(folder.resolve("list"), classes.substring(0, classes.lastIndexOf('\n') + 1));
        archive = folder.resolve("classes.jsa");
        Process started = new ProcessBuilder(
                        JAVA,
                        "-Xshare:dump",
                        "-XX:+UseSerialGC",
                        "-XX:SharedClassListFile=" + list,
                        "-XX:SharedArchiveFile=" + archive,
                        "-classpath",
                        BY_BEING_JAR.get(true))
                .redirectErrorStream(true)
                .redirectOutput(loadedClasses.resolveSibling("archiver.log").toFile())
                .start();
        archiver = started;
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            started.destroyForcibly().onExit().join();
            FileSystemUtils.deleteRecursively(folder.toFile());
        }));
    }
}

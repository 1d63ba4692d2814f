package io.rowcast.spring.crash;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** An application's classes as the JVM loads them fastest. Whichever of a build's JVMs asks first makes it for all of them. */
final class ClassArchive {

    private static final Path FOLDER = Path.of("target", "class-archive").toAbsolutePath();
    private static final Path ARCHIVE = FOLDER.resolve("classes.jsa");
    private static final Path MADE_FROM = FOLDER.resolve("made-from.txt");
    private static final List<Path> CLASS_PATH = Stream.of(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.isEmpty())
            .map(Path::of)
            .filter(Files::exists)
            .toList();

    private static @Nullable List<String> options;

    private ClassArchive() {}

    /** The class path among them. */
    static synchronized List<String> options() throws IOException {
        if (!System.getProperty("java.vm.info").contains("sharing")) {
            // The archive builds on the JDK's own, which not every JDK has.
            return List.of("-classpath", System.getProperty("java.class.path"));
        }
        if (options == null) {
            Files.createDirectories(FOLDER.getParent());
            try (FileChannel lock = FileChannel.open(FOLDER.resolveSibling("class-archive.lock"), CREATE, WRITE)) {
                lock.lock();
                String sources = sources();
                if (!Files.exists(MADE_FROM) || !Files.readString(MADE_FROM).equals(sources)) {
                    make();
                    Files.writeString(MADE_FROM, sources);
                }
            }
            options = List.of("-XX:SharedArchiveFile=" + ARCHIVE, "-classpath", jars());
        }
        return options;
    }

    private static String sources() throws IOException {
        StringBuilder sources = new StringBuilder(Runtime.version().toString());
        for (Path entry : CLASS_PATH) {
            try (Stream<Path> files = Files.walk(entry)) {
                long changed = files.mapToLong(file -> file.toFile().lastModified())
                        .max()
                        .orElseThrow();
                sources.append('\n').append(entry).append(' ').append(changed);
            }
        }
        return sources.toString();
    }

    private static void make() throws IOException {
        FileSystemUtils.deleteRecursively(FOLDER);
        Files.createDirectories(FOLDER);
        ToolProvider jar = ToolProvider.findFirst("jar").orElseThrow();
        for (Path folder : CLASS_PATH.stream().filter(Files::isDirectory).toList()) {
            String[] arguments = {"-c0Mf", asJar(folder), "-C", folder.toString(), "."};
            assertThat(jar.run(System.out, System.err, arguments)).isZero();
        }
        try (TestDatabase database = new TestDatabase()) {
            Results.createTables(database);
            startAndStopAnApplication(database);
        }
    }

    private static void startAndStopAnApplication(TestDatabase database) throws IOException {
        try (Lives application = new Lives(
                FOLDER,
                Member.class,
                "--spring.datasource.url=" + database.url(),
                "--rowcast.source.name=" + database.name())) {
            application.startWith(List.of("-XX:ArchiveClassesAtExit=" + ARCHIVE, "-classpath", jars()));
            application.await("the start", application::wasReady);
            application.terminate();
            application.awaitEnd();
        }
        assertThat(ARCHIVE).isNotEmptyFile();
    }

    private static String jars() {
        return String.join(
                File.pathSeparator, CLASS_PATH.stream().map(ClassArchive::asJar).toList());
    }

    /** Classes can be archived only from jars. */
    private static String asJar(Path entry) {
        return (Files.isDirectory(entry) ? FOLDER.resolve(CLASS_PATH.indexOf(entry) + ".jar") : entry).toString();
    }
}

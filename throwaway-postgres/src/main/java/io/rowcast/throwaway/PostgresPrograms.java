package io.rowcast.throwaway;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds PostgreSQL's programs on this machine. */
public final class PostgresPrograms {

    /** Set this system property to {@code true} to act as if PostgreSQL were not installed. */
    public static final String IGNORE_INSTALLED = "rowcast.postgres.embedded";

    /** Set this system property to the prefix of an installation, to use that in place of any other. */
    public static final String HOME = "rowcast.postgres.home";

    /** Where {@code .ci/run} puts conda-forge's build, which is newer than Debian's. */
    private static final Path NEWEST_HOME = Path.of("/opt/rowcast/postgresql");

    private static final Path DEBIAN_HOME = Path.of("/usr/lib/postgresql");

    private PostgresPrograms() {}

    /** The installed program of that name: Debian's newest version first, then the {@code PATH}. */
    public static Optional<Path> installed(String name) {
        if (Boolean.getBoolean(IGNORE_INSTALLED)) {
            return Optional.empty();
        }
        String home = System.getProperty(HOME);
        if (home != null) {
            return Optional.of(Path.of(home, "bin", name));
        }
        Stream<Path> onPath = Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .filter(directory -> !directory.isEmpty())
                .map(Path::of);
        return Stream.concat(debianDirectories().stream(), onPath)
                .map(directory -> directory.resolve(name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** The folder of an installed server. A client-only installation has {@code initdb} but no server. */
    static Optional<Path> installedServer() {
        return installed("postgres").map(Path::getParent);
    }

    /** The folder of a second, newer server. */
    public static Optional<Path> newestServer() {
        return Optional.of(NEWEST_HOME.resolve("bin"))
                .filter(folder ->
                        !Boolean.getBoolean(IGNORE_INSTALLED) && Files.isExecutable(folder.resolve("postgres")));
    }

    /** Whether a test must fail, and not skip, when a program or plugin is not installed. */
    public static boolean areRequired() {
        return "true".equals(System.getenv("CI")) && !Boolean.getBoolean(IGNORE_INSTALLED);
    }

    private static List<Path> debianDirectories() {
        File[] versions = DEBIAN_HOME.toFile().listFiles((folder, name) -> name.matches("\\d+"));
        return versions == null
                ? List.of()
                : Arrays.stream(versions)
                        .sorted(Comparator.comparing((File version) -> Integer.valueOf(version.getName()))
                                .reversed())
                        .map(version -> version.toPath().resolve("bin"))
                        .toList();
    }
}

package io.rowcast.throwaway;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/** The files of a server that is stopped. */
public final class DataFolder {

    static final String STANDBY_SIGNAL = "data/standby.signal";

    private final Path home;

    DataFolder(Path home) {
        this.home = home;
    }

    /** Copies all of them, replication slots included, as a snapshot of the disk would. There is one copy at a time. */
    public void backUp() throws IOException {
        Path data = home.resolve("data");
        try (Stream<Path> files = Files.walk(data)) {
            for (Path file : files.toList()) {
                Path copy = home.resolve("backup").resolve(data.relativize(file));
                Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }

    /** Puts the copy in their place. */
    public void restore() throws IOException {
        // The server's folder is deleted in the end, with all that is in it.
        Files.move(
                home.resolve("data"),
                Files.createTempDirectory(home, "replaced").resolve("data"));
        Files.move(home.resolve("backup"), home.resolve("data"));
    }

    /** Has the server come back on a new timeline, as a standby does that takes over. */
    public void promote() throws IOException {
        Files.setOwner(Files.createFile(home.resolve(STANDBY_SIGNAL)), Files.getOwner(home));
    }
}

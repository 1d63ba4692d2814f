package io.rowcast.spring.stored;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * A stopped PostgreSQL's files in a zip. A dump would not do: a store is bound to its slot, to positions in the log and to the
 * tables' oids, and would rightly find a gap.
 */
final class Archive {

    static final Path FOLDER = Path.of("src/test/resources/io/rowcast/spring/stored");

    private Archive() {}

    /** Never replaces an archive. Leaves out what belongs to one machine or one start. */
    static void pack(Path data, Path archive) throws IOException {
        Files.writeString(data.resolve("postgresql.conf"), "");
        try (Stream<Path> files = Files.walk(data);
                ZipOutputStream zip =
                        new ZipOutputStream(Files.newOutputStream(archive, StandardOpenOption.CREATE_NEW))) {
            zip.setLevel(Deflater.BEST_COMPRESSION);
            for (Path file : files.skip(1).sorted().toList()) {
                String name = data.relativize(file).toString();
                if (Files.isDirectory(file)) {
                    zip.putNextEntry(new ZipEntry(name + "/"));
                } else if (!name.matches("postmaster\\..*|epg-lock|pg_stat/.*|.*pg_internal\\.init")) {
                    zip.putNextEntry(new ZipEntry(name));
                    Files.copy(file, zip);
                }
            }
        }
    }

    static void unpack(Path archive, Path data) throws IOException {
        Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("rwx------"));
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(archive))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                if (entry.isDirectory()) {
                    Files.createDirectories(data.resolve(entry.getName()));
                } else {
                    Files.copy(zip, data.resolve(entry.getName()));
                }
            }
        }
    }
}

package io.rowcast.stored;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.DurableEngine;
import io.rowcast.engine.EngineSettings;
import io.rowcast.engine.Preparation;
import io.rowcast.engine.StateSink;
import io.rowcast.engine.StoredEntries;
import io.rowcast.engine.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/** A {@link DurableEngine} whose store is lines of text: a state's name, a key and a value. */
final class EntriesFile implements StateSink {

    static final Path FOLDER = Path.of("test/resources/io/rowcast/stored");
    private static final HexFormat HEX = HexFormat.of();

    final Catalog catalog = Catalog.fromDdl("create table score (id int primary key, points int not null)");
    final Table score = catalog.table("score");
    final DurableEngine engine = new DurableEngine(
            catalog, EngineSettings.defaults(), "game", "directory", (operation, consumer, query, tables) -> true);

    private final Map<String, String> entries = new TreeMap<>();

    static StoredEntries read(Path file) throws IOException {
        StoredEntries stored = new StoredEntries();
        for (String line : Files.readAllLines(file)) {
            String[] parts = line.split(" ", -1);
            stored.put(parts[0], HEX.parseHex(parts[1]), HEX.parseHex(parts[2]));
        }
        return stored;
    }

    Preparation commit(Preparation preparation) {
        preparation.writeTo(this);
        preparation.publish();
        return preparation;
    }

    /** Never replaces a file. */
    void save(Path file) throws IOException {
        Files.createDirectories(FOLDER);
        Files.write(
                file,
                entries.entrySet().stream()
                        .map(entry -> entry.getKey() + " " + entry.getValue())
                        .toList(),
                StandardOpenOption.CREATE_NEW);
    }

    @Override
    public void put(String state, byte[] key, byte[] value) {
        entries.put(place(state, key), HEX.formatHex(value));
    }

    @Override
    public void remove(String state, byte[] key) {
        entries.remove(place(state, key));
    }

    @Override
    public void removeAll(String state, byte[] prefix) {
        entries.keySet().removeIf(place -> place.startsWith(place(state, prefix)));
    }

    private static String place(String state, byte[] key) {
        return state + " " + HEX.formatHex(key);
    }
}

package io.rowcast.spring.internal.source.triggers;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/** A lock that ends with its process. */
final class LockFile {

    /** Closing any channel to a file gives up the process's lock on it, so a second one is never opened. */
    private static final Map<Path, FileChannel> HELD = new HashMap<>();

    private LockFile() {}

    static synchronized boolean tryLock(Path file) throws IOException {
        if (HELD.containsKey(file)) {
            return false;
        }
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() != null) {
                HELD.put(file, channel);
                return true;
            }
            return false;
        } catch (OverlappingFileLockException byAnotherClassLoader) {
            return false;
        } finally {
            if (!HELD.containsKey(file)) {
                channel.close();
            }
        }
    }

    static synchronized void unlock(Path file) throws IOException {
        FileChannel channel = HELD.remove(file);
        if (channel != null) {
            channel.close();
        }
    }
}

package io.rowcast.spring.internal.store;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/** Gives short names of a fixed length to what is stored. */
public final class Sha256 {

    private Sha256() {}

    /** The first {@code length} bytes of the digest. */
    public static byte[] prefix(byte[] contents, int length) {
        try {
            return Arrays.copyOf(MessageDigest.getInstance("SHA-256").digest(contents), length);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}

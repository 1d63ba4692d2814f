package io.rowcast.spring.internal.source.debezium.binlog;

import io.rowcast.spring.internal.setup.SetupException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import org.springframework.util.ResourceUtils;

/** MariaDB's driver takes certificates as PEM, and Debezium only in a key store's file. */
final class TrustStore {

    /** The file holds nothing secret, but must have one. */
    static final String PASSWORD = "rowcast";

    private TrustStore() {}

    /** Writes a temporary file, which the caller deletes. The setting is PEM itself, or where to find it. */
    static Path of(String serverSslCert) {
        try (InputStream pem = serverSslCert.startsWith("-----")
                ? new ByteArrayInputStream(serverSslCert.getBytes(StandardCharsets.US_ASCII))
                : ResourceUtils.getURL(serverSslCert).openStream()) {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry("server" + store.size(), certificate);
            }
            Path file = Files.createTempFile("rowcast-trust", ".jks");
            try (OutputStream out = Files.newOutputStream(file)) {
                store.store(out, PASSWORD.toCharArray());
            }
            return file;
        } catch (IOException | GeneralSecurityException e) {
            throw new SetupException(
                    "Rowcast cannot pass serverSslCert on to the reader of the binary log: " + e.getMessage() + ".",
                    "Check that setting, and that java.io.tmpdir can be written to.",
                    e);
        }
    }
}

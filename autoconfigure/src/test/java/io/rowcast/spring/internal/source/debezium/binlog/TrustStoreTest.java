package io.rowcast.spring.internal.source.debezium.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrustStoreTest {

    @Test
    void aCertificateIsTakenAsTextOrFromAFile(@TempDir Path folder) throws Exception {
        TrustManagerFactory ofJvm = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        ofJvm.init((KeyStore) null);
        Certificate certificate = ((X509TrustManager) ofJvm.getTrustManagers()[0]).getAcceptedIssuers()[0];
        String pem = "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                .formatted(Base64.getMimeEncoder().encodeToString(certificate.getEncoded()));
        Path file = Files.writeString(folder.resolve("ca.pem"), pem);

        for (String setting : List.of(pem, file.toString(), file.toUri().toString())) {
            Path written = TrustStore.of(setting);
            KeyStore store = KeyStore.getInstance(written.toFile(), TrustStore.PASSWORD.toCharArray());
            Files.delete(written);
            assertThat(store.getCertificateAlias(certificate)).isNotNull();
        }
        assertThatThrownBy(() -> TrustStore.of(folder.resolve("none.pem").toString()))
                .hasMessageContainingAll("serverSslCert", "none.pem");
    }
}

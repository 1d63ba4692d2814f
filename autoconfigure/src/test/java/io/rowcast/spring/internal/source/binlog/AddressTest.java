package io.rowcast.spring.internal.source.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressTest {

    @ParameterizedTest
    @CsvSource(textBlock = """
            jdbc:mysql://db/shop,                                         db:3306,    IF_OFFERED
            jdbc:mysql:///shop?useSSL=false,                              localhost:3306, NONE
            jdbc:mysql://[::1]:13/shop?useSSL=true,                       [::1]:13,   REQUIRED
            jdbc:mysql://db/shop?useSSL=true&verifyServerCertificate=true, db:3306,   VERIFY_ISSUER
            jdbc:mariadb://db:1/shop?sslMode=verify-ca,                   db:1,       VERIFY_ISSUER
            jdbc:mariadb://db/shop?useSsl=true,                           db:3306,    VERIFY_HOST
            jdbc:mariadb://db/shop?sslMode=unheard-of,                    db:3306,    VERIFY_HOST
            """)
    void theLogIsReadWhereAndAsSecurelyAsTheApplicationConnects(String url, String server, Address.Tls tls) {
        Address address = Address.of(url, new Properties());

        assertThat(address).hasToString(server);
        assertThat(address.tls()).isEqualTo(tls);
    }

    @Test
    void severalServersAreRefusedWithoutShowingTheUrl() {
        assertThatThrownBy(() -> Address.of("jdbc:mysql://one,two/shop?password=secret", new Properties()))
                .hasMessageContaining("does not name just one")
                .hasMessageNotContaining("secret");
    }
}

package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DefaultSourceNameTest {

    @Test
    void plainNamesStayReadable() {
        assertThat(DefaultSourceName.of("shop", "orders")).isEqualTo("rowcast_shop_orders");
    }

    @Test
    void otherNamesBecomeValidAndStayApart() {
        String lengthy = "a".repeat(70);
        assertThat(List.of("my-shop", "my.shop", "My_Shop", "my_shop", "läden", lengthy + "1", lengthy + "2"))
                .map(application -> DefaultSourceName.of(application, "db"))
                .allMatch(name -> name.matches("[a-z0-9_]{1,63}"))
                .doesNotHaveDuplicates();
    }
}

package io.rowcast.spring.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.internal.json.BatchJson;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

class OutageAnswersTest {

    private static final String CAUSE = "password authentication failed for user shop";

    @ParameterizedTest
    @ValueSource(strings = {"UNAVAILABLE", "TIMEOUT", "READ_TIMEOUT", "INTERRUPTED"})
    void outageIsNotTheClientsFault(String code) throws IOException {
        assertThat(answer(code).getStatus()).isEqualTo(503);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UNAVAILABLE", "CAPTURE_STOPPED"})
    void itsCauseIsKeptFromTheClient(String code) throws IOException {
        byte[] event = BatchJson.failure("s", new SubscriptionFailure("s", code, CAUSE, "0/0"));

        assertThat(new String(event, UTF_8)).contains(code).doesNotContain("shop");
        assertThat(answer(code).getContentAsString()).contains(code).doesNotContain("shop");
    }

    private static MockHttpServletResponse answer(String code) throws IOException {
        MockHttpServletResponse response = new MockHttpServletResponse();
        Problem.of(new RowcastException(code, CAUSE, null)).send(new MockHttpServletRequest(), response);
        return response;
    }
}

package io.rowcast.spring.internal.http;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class AdmissionsTest {

    private static final Requester ANN = new Requester("ann", "127.0.0.1", Requester.NOBODY, null);
    private static final Requester BOB = new Requester("bob", "127.0.0.1", Requester.NOBODY, null);
    private static final Origin LARGE = new Origin(null, null, 1024 + 5000);

    private final Admissions admissions = new Admissions(100, 100, 10_000);

    @Test
    void largeRequestsShareOneLimitThatSmallOnesPass() {
        admissions.reserve(ANN, LARGE, 0);
        admissions.reserve(ANN, LARGE, 0);

        assertThatThrownBy(() -> admissions.reserve(BOB, LARGE, 0)).hasMessageContaining("10000 bytes");
        assertThatNoException().isThrownBy(() -> admissions.reserve(BOB, new Origin(null, null, 1024), 0));

        admissions.cancel(ANN, LARGE);
        assertThatNoException().isThrownBy(() -> admissions.reserve(BOB, LARGE, 0));
    }
}

package io.rowcast.spring.internal.ledger;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** The tests of a class share one store, in which each has a subscription of its own. */
abstract class OfficeTests {

    static Office office;

    long items;

    @BeforeAll
    static void open() {
        office = new Office();
    }

    @AfterAll
    static void close() {
        office.close();
    }

    @BeforeEach
    void subscribe() {
        office.reset();
        items = office.newSubscription();
    }
}

package io.rowcast.spring.test;

import static io.rowcast.Change.Kind.DELETED;
import static io.rowcast.Change.Kind.INSERTED;
import static io.rowcast.Change.Kind.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.rowcast.spring.LiveQuery;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ChangesAssertTest {

    @Test
    void whatIsTruePasses() {
        changes()
                .hasKinds(INSERTED, INSERTED, UPDATED, DELETED)
                .hasInserted("5%", "5%")
                .mapping(String::length)
                .hasUpdated(3)
                .hasDeleted(2)
                .hasExpired()
                .hasNoOthers();
        changes().rows().containsExactly("5%", "5%", "10%", "5%");
    }

    @Test
    void eachAssertionFailsForWhatIsNot() {
        assertFails(ChangesAssert::isEmpty, "no change");
        assertFails(ChangesAssert::hasReset, "a RESET");
        assertFails(changes -> changes.hasKinds(INSERTED, INSERTED, DELETED, UPDATED), "the kinds");
        assertFails(changes -> changes.hasInserted("5%"), "INSERTED to be exactly [\"5%\"]");
        assertFails(changes -> changes.hasInserted("5%", "10%"), "INSERTED to be");
        assertFails(changes -> changes.hasInserted("5%", "5%", "5%"), "INSERTED to be");
        assertFails(changes -> changes.hasUpdated("5%"), "UPDATED to be");
        assertFails(changes -> changes.hasDeleted(), "DELETED to be");
        assertFails(changes -> changes.hasExpired("5%"), "EXPIRED to be");
        assertFails(changes -> changes.hasInserted("5%", "5%").hasDeleted("5%").hasNoOthers(), "such as UPDATED");
        assertFails(changes -> changes.mapping(String::length).rows().contains(4), "[2, 2, 3, 2]");
    }

    @Test
    void aFailureShowsTheQueryAndEveryChange() {
        assertThat(catchThrowable(() -> changes().hasUpdated("7%")).getMessage())
                .isEqualToNormalizingNewlines("""
                [select rate from tax where rate like '%'] \

                Expecting UPDATED to be exactly ["7%"]
                but the changes are:
                  INSERTED "5%"
                  INSERTED "5%"
                  UPDATED "10%"
                  DELETED "5%\"""");
    }

    private static void assertFails(Consumer<ChangesAssert<String>> assertion, String message) {
        assertThatThrownBy(() -> assertion.accept(changes()))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("select rate from tax", message);
    }

    private static ChangesAssert<String> changes() {
        QueryTester tester = QueryTester.fromDdl("create table tax (id int primary key, rate text)");
        TestSubscription<String> rates = tester.subscribe(
                LiveQuery.sql("select rate from tax where rate like '%'").mapTo(String.class));
        tester.insert("tax", Map.of("id", 1, "rate", "5%"))
                .insert("tax", Map.of("id", 2, "rate", "5%"))
                .update("tax", Map.of("id", 1, "rate", "10%"))
                .delete("tax", Map.of("id", 2));
        return rates.assertChanges();
    }
}

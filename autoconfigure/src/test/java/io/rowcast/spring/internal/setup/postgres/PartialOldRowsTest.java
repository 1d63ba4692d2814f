package io.rowcast.spring.internal.setup.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.RecordingSubscribers.Committed;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class PartialOldRowsTest {

    private static final String[] VERIFY = {"rowcast.source.setup=verify", "rowcast.source.tables=manual"};
    private static final String FULL_IDENTITY = "ALTER TABLE public.manual REPLICA IDENTITY FULL;";

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private final RecordingSubscribers subscribers = new RecordingSubscribers();

    @BeforeEach
    void publishTable() {
        database.execute("""
                create table manual (id int primary key, code int not null, rev int not null default 7, body text);
                create unique index by_code on manual (code);
                alter table manual alter body set storage external;
                insert into manual values (1, 10, 1, repeat('A', 20000));
                create publication %s for table manual""".formatted(database.name()));
    }

    @Test
    void cellsThatTheDefaultIdentityLeavesOutAreMissing(CapturedOutput log) throws Exception {
        database.capture(subscribers, VERIFY);
        database.execute("update manual set rev = 2", "update manual set id = 2", "delete from manual");

        assertThat(subscribers.capture().partialOldRows()).map(Table::name).containsExactly("manual");
        Committed update = subscribers.next();
        assertThat(results(update, "id")).isEmpty();
        assertThat(results(update, "id, rev")).containsExactly("UNANSWERED rev");
        assertThat(results(update, "id, body")).containsExactly("UNANSWERED body");
        Committed newKey = subscribers.next();
        assertThat(results(newKey, "id")).containsExactly("DELETED [1]", "INSERTED [2]");
        assertThat(results(newKey, "id, body")).contains("UNANSWERED body");
        Committed delete = subscribers.next();
        assertThat(results(delete, "id")).containsExactly("DELETED [2]");
        for (String column : List.of("code", "rev", "body")) {
            assertThat(delete.results(subscribers.catalog(), "select id from manual where " + column + " is null"))
                    .containsExactly("UNANSWERED " + column);
        }
        assertThat(log.getAll()).containsOnlyOnce("REPLICA IDENTITY FULL").contains(FULL_IDENTITY);
    }

    @Test
    void anIndexIdentityDoesNotVouchForThePrimaryKey() throws Exception {
        database.execute("alter table manual replica identity using index by_code");
        database.capture(subscribers, VERIFY);
        database.execute("update manual set id = 2", "update manual set id = 3, code = 11", "delete from manual");

        assertThat(subscribers.capture().partialOldRows()).hasSize(1);
        for (int i = 0; i < 3; i++) {
            assertThat(results(subscribers.next(), "id")).contains("UNANSWERED id");
        }
    }

    @Test
    void subscriptionThatNeedsOldRowsFailsTheStart() {
        FailureAnalysis failure = database.failureOf(new RecordingSubscribers("manual"), VERIFY);

        assertThat(failure.getAction()).contains(FULL_IDENTITY);
        assertThat(failure.getDescription()).doesNotContain("may be left out");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "alter table manual replica identity nothing",
                "alter table manual drop constraint manual_pkey",
                "alter table manual drop constraint manual_pkey, add primary key (id) deferrable",
                "alter table manual replica identity using index by_code; drop index by_code"
            })
    void tableThatLogsNoKeyFailsTheStart(String ddl) {
        database.execute(ddl);

        assertThat(database.failureOf(subscribers, VERIFY).getAction()).contains(FULL_IDENTITY);
    }

    @Test
    void scriptForAnUnpreparedDatabaseOffersTheFullIdentity() {
        database.execute("drop publication " + database.name());
        FailureAnalysis failure = database.failureOf(subscribers, VERIFY);
        assertThat(failure.getDescription()).contains("may be left out", "public.manual");

        database.runRemedy(failure);
        database.capture(subscribers, VERIFY);

        assertThat(subscribers.capture().partialOldRows()).isEmpty();
    }

    private List<String> results(Committed transaction, String columns) {
        return transaction.results(subscribers.catalog(), "select " + columns + " from manual");
    }
}

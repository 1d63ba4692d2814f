package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.MISSING;
import static io.rowcast.engine.EngineFixture.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Missing cells and evaluation failures. */
class DoubtTest {

    private final EngineFixture db = new EngineFixture("""
            create table t (id int primary key, x int, y int);
            create table bag (x int)""");
    private final Table table = db.table("t");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x is null                      |   | a unanswered x
            x = 1 and y = 1                |   |
            x = 1 or y = 1                 |   | a unanswered x
            x = 1 and y = 1                | 1 | a unanswered x
            x = 1 and y = 1                | 2 |
            x = 1 or y = 1                 | 1 | a INSERTED {id=1}
            not (x = 1 and y = 1)          | 2 | a INSERTED {id=1}
            not (x = 1 or y = 1)           |   |
            x = null                       | 1 |
            x + y > 0                      |   |
            x not in (1, null)             | 1 |
            x in (1, 2)                    | 1 | a unanswered x
            x > 5 and x < 3                | 1 | a unanswered x
            coalesce(y, x) = 1             | 1 | a INSERTED {id=1}
            coalesce(y, x) = 1             |   | a unanswered x
            (x = 1 and y = 1) is not true  |   | a INSERTED {id=1}
            case when y = 1 then 1 else x end = 1 | 1 | a INSERTED {id=1}
            1 / y > 0 and x = 1            | 0 | a unanswered x
            """)
    void missingCellIsUnansweredOnlyWhenItDecides(String filter, Integer y, String expected) {
        db.subscribe("a", "select id from t where " + filter);

        assertThat(db.commit(table.insert(1, MISSING, y)))
                .isEqualTo(Stream.ofNullable(expected).toList());
    }

    @Test
    void keyOnlyDeleteIsUnansweredForAFilterOnAnotherColumn() {
        db.subscribe("other", "select * from t where x = 1");
        db.subscribe("key", "select * from t where id = 7");
        db.subscribe("spared", "select * from t where id = 8 and x = 1");

        Outcome outcome = db.outcome(table.delete(7, MISSING, MISSING));

        assertThat(EngineFixture.lines(outcome)).containsExactly("key DELETED {id=7}", "other unanswered x");
        assertThat(outcome.unanswered().get(0).key()).hasToString("{id=7}");
        assertThat(outcome.unanswered().get(0).position()).isEqualTo(outcome.position());
        assertThatThrownBy(() -> outcome.batches().get(0).changes().get(0).row().get("x"))
                .hasMessageContaining("did not send");
    }

    @Test
    void updateWithoutOldRowChangesAWildcardButLeavesAListUnanswered() {
        db.subscribe("star", "select * from t");
        db.subscribe("list", "select id, x from t");
        db.subscribe("key", "select id from t");

        assertThat(db.commit(table.update(null, row(1, 2, 3))))
                .containsExactly("star UPDATED {id=1, x=2, y=3} was {id=1}", "list unanswered x");
    }

    @Test
    void unchangedCellIsTakenFromTheOldRow() {
        db.subscribe("a", "select * from t where x = 5");

        assertThat(db.commit(table.update(row(1, 5, 1), row(1, MISSING, 2))))
                .containsExactly("a UPDATED {id=1, x=5, y=2} was {id=1, x=5, y=1}");
    }

    @Test
    void missingSelectedCellOfANewRowIsUnanswered() {
        db.subscribe("star", "select * from t");
        db.subscribe("sum", "select id, y + x from t");
        db.subscribe("spared", "select id, y from t");

        assertThat(db.commit(table.insert(1, MISSING, 2)))
                .containsExactlyInAnyOrder("star unanswered x", "sum unanswered x", "spared INSERTED {id=1, y=2}");
    }

    @Test
    void rowThatTheTransactionMadeNeedsNoOldImage() {
        db.subscribe("a", "select * from t where x = 1");

        assertThat(db.commit(table.insert(1, 1, 1), table.update(null, row(1, 1, 2))))
                .containsExactly("a INSERTED {id=1, x=1, y=2}");
        assertThat(db.commit(table.insert(2, 1, 1), table.delete(2, MISSING, MISSING)))
                .isEmpty();
    }

    @Test
    void updateOfAnUnknownRowIsNeverAnInsert() {
        db.subscribe("a", "select * from bag");

        assertThat(db.commit(db.table("bag").update(null, row(1)))).containsOnly("a unanswered x");
    }

    @Test
    void failureNamesItsCauseAndSparesAllOthers() {
        db.subscribe("filter", "select id from t where 10 / x > 1");
        db.subscribe("select", "select id, 10 / x from t");
        db.subscribe("decided", "select id from t where 10 / x > 1 or y = 4242");
        db.subscribe("excluded", "select 10 / x from t where 10 / x > 1 and y = 2");
        db.subscribe("plain", "select id from t");

        Outcome outcome = db.outcome(table.insert(1, 0, 4242), table.insert(2, 5, 1));

        assertThat(EngineFixture.lines(outcome))
                .containsExactlyInAnyOrder(
                        "filter failed",
                        "filter INSERTED {id=2}",
                        "select failed",
                        "select INSERTED {id=2, ?column?=2}",
                        "decided INSERTED {id=1}",
                        "decided INSERTED {id=2}",
                        "plain INSERTED {id=1}",
                        "plain INSERTED {id=2}");
        assertThat(outcome.failures()).allSatisfy(failure -> {
            assertThat(failure.code()).isEqualTo("EVALUATION_FAILED");
            assertThat(failure.message())
                    .contains("public.t", "division by zero")
                    .doesNotContain("4242");
            assertThat(failure.position()).isEqualTo(outcome.position());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"doc not in ('1', '2', '3', '4', '5', '6', '7')", "'1' = any(docs)", "doc > '1'"})
    void valueThatCannotBeComparedSparesAllOthers(String filter) {
        EngineFixture json = new EngineFixture("create table j (id int primary key, doc jsonb, docs jsonb[])");
        json.subscribe("a", "select id from j where " + filter);
        json.subscribe("plain", "select id from j");
        String deep = "[".repeat(600) + "]".repeat(600);

        assertThat(json.commit(json.table("j").insert(1, deep, List.of("2", deep))))
                .containsExactly("plain INSERTED {id=1}", "a failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"note::date is null", "timestamp '2024-01-01' at time zone note is null"})
    void valueThatOnlyTheDatabaseCanReadSaysSo(String filter) {
        EngineFixture notes = new EngineFixture("create table n (id int primary key, note text)");
        notes.subscribe("a", "select id from n where " + filter);

        assertThat(notes.outcome(notes.table("n").insert(1, "01/02/2024")).failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.message())
                        .contains("Rowcast does not reproduce")
                        .doesNotContain("01/02"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            (array[ | ])::text
            substr( | ::bytea::text, 3)
            """)
    void textThatDoublesAtEachStepFailsBeforeItFillsTheHeap(String opening, String closing) {
        db.subscribe("a", "select " + opening.repeat(50) + "(x || ' ')" + closing.repeat(50) + " from t");
        db.subscribe("plain", "select id from t");

        assertThat(db.commit(table.insert(1, 1, 1))).containsExactly("plain INSERTED {id=1}", "a failed");
    }

    @Test
    void failureReplacesTheWholeTransition() {
        db.subscribe("a", "select id from t where 10 / x > 1");

        assertThat(db.commit(table.update(row(1, 5, 0), row(1, 0, 0)))).containsExactly("a failed");
        assertThat(db.commit(table.update(row(1, 0, 0), row(1, 5, 0)))).containsExactly("a failed");
    }

    @Test
    void doubtAboutOneRowOfABagSparesThoseThatLookTheSame() {
        db.subscribe("a", "select 7 as v from bag where 10 / x > 1");
        Table bag = db.table("bag");

        assertThat(db.commit(bag.insert(0), bag.insert(1), bag.insert(2)))
                .containsExactly("a INSERTED {v=7}", "a INSERTED {v=7}", "a failed");
        assertThat(db.commit(bag.delete(1), bag.delete(MISSING))).containsExactly("a DELETED {v=7}", "a unanswered x");
        assertThat(db.commit(bag.update(row(2), row(0)))).containsExactly("a failed");
        assertThat(db.commit(bag.update(row(MISSING), row(1)), bag.insert(2)))
                .containsExactly("a INSERTED {v=7}", "a unanswered x");
    }

    @Test
    void stateThatNobodyCouldSeeDoesNotFail() {
        db.subscribe("a", "select id, 10 / x as share from t");

        assertThat(db.commit(table.update(row(1, 5, 0), row(1, 0, 0)), table.update(row(1, 0, 0), row(1, 2, 0))))
                .containsExactly("a UPDATED {id=1, share=5} was {id=1, share=2}");
    }

    @Test
    void nullColumnDoesNotHideAFailureButNullConstantDoes() {
        db.subscribe("column", "select y + 1 / x as v from t");
        db.subscribe("constant", "select null + 1 / x as v from t");

        assertThat(db.commit(table.insert(1, 0, null))).containsExactly("constant INSERTED {v=null}", "column failed");
    }
}

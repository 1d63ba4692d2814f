package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Tier;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A read rule that cannot be enforced refuses the subscription, and says why. */
class ApplicationRuleRefusalsTest extends RuledTickets {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select id from all_tickets                                         | through a view
            select t.id from tickets t join all_tickets a using (id)           | through a view
            select id from events_low                                          | partition of public.events
            select id from events_low union select 1                           | a partition
            select ticket_count()                                              | a function that may read any table
            select query_to_xml('table tickets', true, true, '')::text         | a function that may read any table
            select id from only tickets                                        | puts a subquery in the place of public.tickets
            select id from tickets tablesample system (100)                    | puts a subquery in the place of public.tickets
            select count(*) from (table tickets) t                             | puts a subquery in the place of public.tickets
            select xmin::text from tickets                                     | puts a subquery in the place of public.tickets
            """)
    void aQueryThatTheRuleCannotReachIsRefused(String sql, String reason) {
        AccessRules rules = rules(OWNED)
                .withRule(database.catalog().table("events"), rule("select * from events where owner = :me"));

        assertDenied(() -> ruled.subscribe(request("a", sql, GRANTED, rules)), reason);
    }

    @Test
    void whatNoRuleRestrictsIsServed() throws SQLException {
        AccessRules all = open.withRule(tickets, caller -> Query.of("select * from tickets where 1=1"));
        ruled.subscribe(request("other view", "select id from all_projects", "ann", rules(OWNED)));
        ruled.subscribe(request("exempt", "select count(*), ticket_count() from all_tickets", GRANTED, all));
        ruled.settle();

        assertThat(ruled.rows("other view")).hasSize(3);
        assertThat(ruled.rows("exempt")).containsExactly(List.of("14", "14"));
        assertThat(all.isProtected(tickets)).isTrue();
        assertThat(open.isProtected(tickets)).isFalse();
    }

    @Test
    void anInspectionWithoutTheRulesIsRefused() throws SQLException {
        Request request = request("a", "select id from all_tickets", "ann", rules(OWNED));
        Inspection unruled = ruled.reader().inspect(request.query(), user("ann"));
        Inspection ofAnother = ruled.reader().inspect(request.as(user("ann"), open));

        assertDenied(() -> ruled.engine.register(request.reread(unruled, "a view")), "inspect(request)");
        assertDenied(() -> ruled.engine.register(request.reread(ofAnother, "a view")), "inspect(request)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select * from projects                                    | names its table first
            select * from tickets limit 1                             | no other clauses
            select distinct on (owner) * from tickets                 | no other clauses
            select owner from tickets group by owner                  | no other clauses
            select * from tickets union select * from tickets         | one SELECT
            select * from tickets t right join projects p on true     | no RIGHT
            select * from only tickets                                | no ONLY
            select * from tickets where id in (select id from nowhere)| no table 'nowhere'
            select * from tickets where owner = ?                     | takes 1 bind
            select * from tickets where nothing = 1                   | the database refuses the read rule
            delete from tickets                                       | failed
            """)
    void aWrongRuleRefusesTheSubscription(String rule, String reason) {
        AccessRules rules = open.withRule(tickets, caller -> Query.of(rule));

        assertDenied(() -> ruled.subscribe(request("a", "select id from tickets", "ann", rules)), reason);
    }

    @Test
    void aRuleThatFailsRefusesOnlyThoseWhoReadItsTable() throws SQLException {
        AccessRules throwing = open.withRule(tickets, caller -> {
            throw new IllegalStateException("a secret");
        });
        assertThatThrownBy(() -> ruled.subscribe(request("a", "select id from tickets", "ann", throwing)))
                .hasMessageContaining("it threw java.lang.IllegalStateException")
                .hasMessageNotContaining("a secret");
        assertDenied(
                () -> ruled.subscribe(
                        request("a", "select id from tickets", "ann", open.withRule(tickets, caller -> null))),
                "it gave null");
        assertThat(ruled.subscribe(request("a", "select id from projects", "ann", throwing))
                        .tier())
                .isEqualTo(Tier.MATCH);
        assertThatThrownBy(() -> throwing.withRule(tickets, rule(OWNED)))
                .hasMessageContaining("has a read rule already");
        assertThatThrownBy(() -> open.withRule(database.catalog().table("all_tickets"), rule(OWNED)))
                .hasMessageContaining("cannot have a read rule");
    }

    @Test
    void aQueryMayNameTheTableOnlySoOften() {
        String sql = "select id from tickets" + " union select id from tickets".repeat(128);

        assertThatThrownBy(() -> ruled.subscribe(request("a", sql, "ann", rules(OWNED))))
                .hasMessageContainingAll("LIMIT_EXCEEDED", "more than 128 times");
    }
}

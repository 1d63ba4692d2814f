package io.rowcast.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.RowRule;
import io.rowcast.internal.plan.FoldedRule;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A folded rule admits what the server shows, whether its policies come as written, from the catalog or from DDL. */
class PolicyFoldingTest {

    private static final Caller ANN = Caller.of(
            "policy_ann",
            Map.of(
                    "app.user", "ann",
                    "app.tenant", "1",
                    "app.teams", "red,bob",
                    "app.ids", "1,4",
                    "app.projects", "{2,NULL,3}",
                    "request.jwt.claims",
                            "{\"sub\": \"00000000-0000-0000-0000-00000000000a\", \"tenant\": 2, \"name\": \"Ann\"}"));
    private static final Caller BOB = Caller.of(
            "policy_bob",
            Map.of(
                    "app.user", "bob",
                    "app.tenant", "2",
                    "app.teams", "blue,",
                    "app.projects", "{}",
                    "request.jwt.claim.sub", "00000000-0000-0000-0000-00000000000b"));
    private static final List<Caller> CALLERS =
            List.of(ANN, BOB, Caller.of("policy_ann"), Caller.of("policy_bob").with("app.user", "stranger"));

    private static PolicyDatabase database;

    @BeforeAll
    static void open() throws SQLException {
        database = new PolicyDatabase();
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    static Stream<String> folded() {
        return lines("folded-policies.txt");
    }

    static Stream<String> unfolded() {
        return lines("unfolded-policies.txt");
    }

    @ParameterizedTest
    @MethodSource("folded")
    void admitsWhatTheServerShows(String line) throws SQLException {
        List<String> parts = List.of(line.split(" && RESTRICT ", -1));
        RowRule written = database.rule(List.of(parts.get(0).split(" ;; ", -1)), parts.subList(1, parts.size()));
        int shown = 0;

        for (RowRule rule : List.of(written, database.install(written), database.throughDdl(written))) {
            FoldedRule folded = fold(rule);
            for (Caller caller : CALLERS) {
                List<String> expected = database.shownTo(caller);
                assertThat(database.passing(folded, caller))
                        .as("%s for %s", rule.permissive(), caller)
                        .isEqualTo(expected);
                shown += expected.size();
            }
        }

        assertThat(shown).as("rows that somebody sees under %s", line).isPositive();
    }

    @ParameterizedTest
    @MethodSource("unfolded")
    void saysWhyAPolicyIsNotFolded(String line) throws SQLException {
        String[] parts = line.split(" => ", -1);
        RowRule written = permitting(parts[0]);

        assertRefused(written, parts[1]);
        assertRefused(database.install(written), parts[1]);
        assertRefused(database.throughDdl(written), "cannot be folded");
    }

    @Test
    void restrictivePoliciesAloneAdmitNothing() throws SQLException {
        FoldedRule rule = fold(database.install(database.rule(List.of(), List.of("true", "random() < 2"))));

        assertThat(database.passing(rule, ANN)).isEqualTo(database.shownTo(ANN)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            owner = current_setting('app.user') | owner
            tenant = nullif(current_setting('app.tenant'), '')::int | tenant
            editor = current_user | editor
            author = (select auth.uid()) | author
            team = any (string_to_array(current_setting('app.teams'), ',')) | team
            project = any (current_setting('app.projects', true)::int[]) | project
            project in (select unnest(string_to_array(current_setting('app.ids'), ','))::int) | project
            owner = me() or owner = any (my_teams()) | owner
            project in (select project from members where person = current_setting('app.user')) | project
            exists (select from members m where m.team = docs.team and m.person = me()) | team
            exists (select from admins where person = me()) or owner = me() | owner
            """)
    void theIndexFindsACallerByEquality(String policy, String column) throws SQLException {
        for (RowRule rule : List.of(permitting(policy), database.install(permitting(policy)))) {
            assertThat(database.filter(fold(rule), ANN).describeAccess(database.docs))
                    .isEqualTo("equality on " + column);
        }
    }

    @Test
    void anIdentityAndASetOnOneColumnAreKeptApart() throws SQLException {
        FoldedRule rule = fold(database.rule(List.of("owner = me()", "owner = any (my_teams())"), List.of()));
        Caller nobody = Caller.of("policy_ann");
        List<String> anns = database.passing(rule, nobody.with("app.user", "ann"));
        List<String> bobs = database.passing(rule, nobody.with("app.teams", "bob"));

        assertThat(rule.parameters())
                .containsExactly(new FoldedRule.Setting("app.user"), new FoldedRule.Setting("app.teams"));
        assertThat(anns).hasSize(30).doesNotContainAnyElementsOf(bobs);
        assertThat(database.passing(rule, ANN)).hasSize(60).containsAll(anns).containsAll(bobs);
        assertThat(database.passing(rule, nobody)).isEmpty();
        assertThat(database.passing(rule, nobody.with("app.teams", ""))).isEmpty();
    }

    @Test
    void equalParametersAreOne() {
        String member = "project in (select project from members where person in (me(), current_user, me()))";
        FoldedRule rule = fold(database.rule(List.of("owner = me()", member), List.of(member, "editor = me()")));

        FoldedRule.Setting user = new FoldedRule.Setting("app.user");
        assertThat(rule.parameters()).hasSize(2).startsWith(user);
        assertThat(((FoldedRule.Members) rule.parameters().get(1)).parameters())
                .containsExactly(user, new FoldedRule.Role());
    }

    @Test
    void membershipsAndCallsAreBounded() {
        List<String> policies = IntStream.range(0, 9)
                .mapToObj(i -> "project in (select project from members where id = " + i + ")")
                .toList();

        assertThat(fold(database.rule(policies.subList(0, 8), List.of())).parameters())
                .hasSize(8);
        assertRefused(database.rule(policies, List.of()), "more than 8 different subqueries");
        assertRefused(permitting("owner = me()" + " || me()".repeat(64)), "more than 64 calls");
    }

    @Test
    void theCatalogCanForbidFolding() {
        List<String> policy = List.of("id in (select id from members)");
        List<QualifiedName> elsewhere = List.of(new QualifiedName("other", "members"));

        assertRefused(new RowRule(List.of("true"), List.of(), List.of(), List.of(), "an operator"), "an operator");
        assertRefused(new RowRule(policy, List.of(), List.of(), elsewhere, null), "made with another table");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "(",
                "owner = $1",
                "missing = 1",
                "id",
                "true; drop table docs",
                "true) from members where (true",
                "id in (select)",
                "id = (select)",
                "id = any ()",
                "exists (select from nowhere)",
                "current_setting() = ''"
            })
    void malformedTextIsNotFoldedEither(String policy) {
        assertRefused(permitting(policy), "cannot be folded");
    }

    private static void assertRefused(RowRule rule, String reason) {
        assertThatThrownBy(() -> fold(rule), "%s", rule.permissive())
                .isInstanceOf(RowcastException.class)
                .hasMessageStartingWith("NEEDS_REREAD")
                .hasMessageContainingAll("of public.docs", reason);
    }

    private static RowRule permitting(String policy) {
        return database.rule(List.of(policy), List.of());
    }

    private static FoldedRule fold(RowRule rule) {
        return database.analyzer.fold(database.docs, rule);
    }

    private static Stream<String> lines(String file) {
        return PolicyDatabase.resource(file).lines().filter(line -> !line.startsWith("#"));
    }
}

package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A query with a token dropped, doubled or misplaced is refused cleanly, or means what it means to the database. */
class MangledQueryTest {

    private static final Pattern TOKEN = Pattern.compile("'[^']*'|\"[^\"]*\"|[\\w.]+|[-+*/<>=~!@#%^&|?:]+|\\S");

    @Test
    void isRefusedOrAgrees() throws SQLException {
        Random random = new Random(Integer.getInteger("rowcast.firstSeed", 1));
        try (SampleDatabase database = new SampleDatabase("UTC")) {
            DifferentialRun run = new DifferentialRun(database);
            QueryGenerator generator = new QueryGenerator(random, database);
            for (int i = 0; i < Integer.getInteger("rowcast.mangled", 2000); i++) {
                String rest = generator
                        .next()
                        .inlined()
                        .replaceFirst("select (id|\\*)", "")
                        .replace("?", "@>");
                List<String> tokens = TOKEN.matcher(rest)
                        .results()
                        .map(MatchResult::group)
                        .collect(Collectors.toCollection(ArrayList::new));
                int place = random.nextInt(tokens.size());
                String token = random.nextInt(3) == 0 ? tokens.get(place) : tokens.remove(place);
                if (random.nextInt(3) > 0) {
                    tokens.add(random.nextInt(tokens.size() + 1), token);
                }
                run.follow(SampleQuery.of("select id, 1 as one " + String.join(" ", tokens)));
            }
            run.dispatch(new SampleWriter(database).insertInTurn(4));

            assertThat(run.differences()).isEmpty();
            assertThat(run.followed()).hasSizeGreaterThan(50);
            assertThat(run.tolerated()).hasSizeLessThan(run.followed().size() / 10);
        }
    }
}

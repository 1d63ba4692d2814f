package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The standbys that a commit waits for before other connections see it.
 *
 * @param names the server's {@code synchronous_standby_names}
 */
public record SynchronousStandbys(String names) {

    private static final Pattern NAME = Pattern.compile("\"(?:[^\"]|\"\")*+\"|[^\\s,()\"]+");
    private static final Pattern OWN_NAME =
            Pattern.compile("\"?(\\*|" + DirectConnections.APPLICATION_NAME + ")\"?", Pattern.CASE_INSENSITIVE);

    public static SynchronousStandbys read(SqlSession session) throws SQLException {
        return new SynchronousStandbys(session.texts("select current_setting('synchronous_standby_names')")
                .get(0));
    }

    /** Goes by the names, because only a privileged role can see which standby is the synchronous one just now. */
    public boolean includeRowcast() {
        return NAME.matcher(names).results().map(MatchResult::group).anyMatch(OWN_NAME.asMatchPredicate());
    }

    /** For when they include Rowcast. */
    public String warning() {
        return "synchronous_standby_names is '" + names + "', so PostgreSQL may take Rowcast for a synchronous"
                + " standby. Commits then wait for listeners, and a listener may be called before other connections"
                + " see the change. List the real standbys by name in synchronous_standby_names.";
    }
}

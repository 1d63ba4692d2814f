package io.rowcast.server.internal.match;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.common.SqlAnswers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.SequenceInputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class MatchCommandTest {

    private static final String SCHEMA = """
            create table orders (id int primary key, note text, total int);
            create table lines (id int primary key, order_id int, amount int);
            alter table lines replica identity full;
            """;
    private static final String LARGE = "select * from orders where total > 100";
    private static final String FIRST = change("insert", "1,'é😀 \\'}\\\\',250", "");
    private static final String SECOND = change("insert", "2,null,101", "");

    @TempDir
    static Path folder;

    private static String schema;
    private static ThrowawayPostgres server;
    private static String database;
    private static List<String> pgoutput;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final StringWriter errors = new StringWriter();
    private Progress progress = new Progress(new PrintWriter(errors), false, false, () -> 0);

    @BeforeAll
    static void runTransactions() throws IOException, SQLException {
        schema = Files.write(folder.resolve("schema.sql"), ("\uFEFF" + SCHEMA).getBytes(UTF_16LE))
                .toString();
        server = ThrowawayPostgres.shared();
        database = server.createDatabase();
        Stream.of(
                        SCHEMA + "create publication everything for all tables",
                        "select pg_create_logical_replication_slot('match', 'pgoutput')",
                        "insert into orders select n, 'é' || n, 50 * n from generate_series(1, 9) n",
                        "insert into lines select n, n % 5 + 3, n from generate_series(1, 9) n",
                        "update orders set total = 500 - total where id % 2 = 0",
                        "delete from orders where id in (1, 5); update orders set id = 20 where id = 7",
                        "delete from lines where id = 3; update lines set amount = 0 where id = 6")
                .forEach(sql -> server.execute(database, sql));
        pgoutput =
                select("select data from pg_logical_slot_get_binary_changes('match', null, null, 'proto_version', '1',"
                        + " 'publication_names', 'everything')");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                LARGE,
                "select note from orders where total > 100",
                "select count(*), sum(total) from orders",
                "select order_id, sum(amount) from lines group by order_id",
                "select id, total from orders order by total desc, id limit 3",
                "select l.id, o.note from lines l join orders o on o.id = l.order_id"
            })
    void batchesAddUpToWhatTheDatabaseReturns(String sql) throws SQLException {
        assertThat(match("pgoutput", sql, String.join("\n", pgoutput).getBytes(UTF_8)))
                .as("%s", errors)
                .isZero();

        Map<JsonNode, JsonNode> rows = new HashMap<>();
        for (JsonNode change : changes()) {
            switch (change.get("kind").asString()) {
                case "RESET" -> rows.clear();
                case "DELETED" -> assertThat(rows.remove(change.get("key"))).isEqualTo(change.get("row"));
                default -> rows.put(change.get("key"), change.get("row"));
            }
        }
        assertThat(rows.values())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(select("select to_json(r) from (" + sql + ") r").stream()
                        .map(JsonMapper.shared()::readTree)
                        .toList());
    }

    @Test
    void jsonAsPeopleSaveItGivesTheSame() {
        String clean = FIRST + "\n" + SECOND + "\n";
        assertThat(output("wal2json", clean.getBytes(UTF_8)).lines())
                .hasSize(2)
                .first()
                .isEqualTo(
                        "{\"subscription\":\"match\",\"sequence\":1,\"position\":\"0/1\",\"complete\":true,\"changes\":[{\"kind\":"
                                + "\"INSERTED\",\"cause\":\"WRITE\",\"key\":{\"id\":1},\"row\":{\"id\":1,\"note\":\"é😀 \\\"}\\\\\",\"total\":250},"
                                + "\"previous\":null}]}");
        String pretty =
                JsonMapper.shared().readTree("[" + FIRST + "," + SECOND + "]").toPrettyString();

        assertThat(List.of(
                        ("\uFEFF" + clean).getBytes(UTF_8),
                        ("\r\n" + clean.replace("\n", " \r\n\r\n")).getBytes(UTF_8),
                        (FIRST + SECOND).getBytes(UTF_8),
                        pretty.getBytes(UTF_8),
                        pretty.substring(1, pretty.length() - 1).getBytes(UTF_8),
                        ("\uFEFF" + clean).getBytes(UTF_16LE),
                        ("\uFEFF" + clean).getBytes(UTF_16BE)))
                .map(saved -> output("wal2json", saved))
                .containsOnly(output("wal2json", clean.getBytes(UTF_8)));
    }

    @Test
    void hexAsPeopleSaveItGivesTheSame() {
        String psql = String.join("\n", pgoutput);

        assertThat(List.of(
                        psql.replace("\\x", "").getBytes(UTF_8),
                        psql.replace("\\x", "\\\\x").getBytes(UTF_8),
                        psql.replace("\\x", "").toUpperCase(Locale.ROOT).getBytes(UTF_8),
                        ("\uFEFF" + psql.replace("\n", " \r\n\r\n ")).getBytes(UTF_16LE)))
                .map(saved -> output("pgoutput", saved))
                .containsOnly(output("pgoutput", psql.getBytes(UTF_8)));
    }

    @Test
    void debeziumsLastTransactionEndsWithTheInput() {
        String created =
                "{'op':'c','after':{'id':1,'note':null,'total':250},'source':{'schema':'public','table':'orders','txId':5}}";

        assertThat(output("debezium", (created + "\nnull").replace('\'', '"').getBytes(UTF_8)))
                .contains("INSERTED");
    }

    @Test
    void filterFollowsRowsThatWereThereBefore() {
        String input = FIRST
                + change("update", "7,'a',300", "7,'a',200")
                + change("update", "1,'b',50", "1,'é😀 \\'}\\\\',250");

        assertThat(match("wal2json", "select total from orders where total > 100", input.getBytes(UTF_8)))
                .isZero();

        assertThat(changes())
                .map(change -> change.get("kind").asString())
                .containsExactly("INSERTED", "UPDATED", "DELETED");
        assertThat(changes().get(2).get("key")).isEqualTo(changes().get(0).get("key"));
    }

    @Test
    void badInputNamesItsLineAndCauseAfterWhatCameBefore() {
        String start = SECOND + "\n\n";
        assertRefused(
                "wal2json",
                start + change("insert", "'x',null,1", ""),
                "line 3: INVALID_VALUE",
                "column id of public.orders");
        assertThat(changes()).hasSize(1);
        assertRefused("wal2json", start + "{\"change\":[", "line 3: the input ends before this message does");
        assertRefused("wal2json", start + "{\"a\":\"b\n" + SECOND, "line 3: a string is cut");
        assertRefused("wal2json", start + " data \n------", "line 3", "psql");
        assertRefused("wal2json", "[" + SECOND, "before its array does");
        assertRefused("debezium", start, "line 1", "not Debezium's");
        assertRefused("pgoutput", pgoutput.get(0) + "\n4", "line 2", "pairs of hex digits");
        assertRefused("pgoutput", pgoutput.get(0), "line 1", "the stream ends before transaction");
        assertRefused("canal", "", "--format");

        assertThat(match("wal2json", LARGE, (start + FIRST).getBytes(ISO_8859_1)))
                .isOne();
        assertThat(errors.toString()).contains("line 3: the text is not UTF-8");
        assertThat(match("wal2json", LARGE, start.getBytes(UTF_16LE))).isOne();
        assertThat(errors.toString()).contains("byte-order mark");
        assertThat(match("wal2json", LARGE, start.getBytes(UTF_8), "--max-message-bytes", "9"))
                .isOne();
        assertThat(errors.toString()).contains("more than 9 bytes");
    }

    @Test
    void whatCannotBeAnsweredIsSaid() {
        assertThat(match("wal2json", "select 1 / (total - 250) from orders", (FIRST + "\n" + SECOND).getBytes(UTF_8)))
                .isOne();
        assertThat(errors.toString()).contains("line 1: EVALUATION_FAILED");
        assertThat(match(
                        "wal2json",
                        "select sum(total) from orders",
                        change("update", "7,'a',3", "7,'a',2").getBytes(UTF_8)))
                .isOne();
        assertThat(errors.toString()).contains("line 1", "must start from empty tables");
        assertThat(match("wal2json", "select totl from orders", new byte[0])).isOne();
        assertThat(errors.toString()).contains("UNKNOWN_COLUMN");
        assertThat(match(
                        "wal2json",
                        LARGE,
                        new byte[0],
                        folder.resolve("absent.json").toString()))
                .isOne();
        assertThat(errors.toString()).contains("absent.json");
    }

    @Test
    void aNumberInDoubtCostsOnlyItsChangeOrNothingWithTheOption() throws IOException {
        Path ddl = Files.writeString(folder.resolve("real.sql"), SCHEMA.replace("total int", "total real"));
        byte[] input = String.join(
                        "\n",
                        change("insert", "1,'a',null", ""),
                        change("insert", "2,'b',5", ""),
                        change("update", "1,'a',7", "1"),
                        change("update", "2,'b',null", "2"))
                .getBytes(UTF_8);
        List<String> arguments = new ArrayList<>(
                List.of("--schema", ddl.toString(), "--format", "wal2json", "--sql", "select * from orders"));

        assertThat(run(new ByteArrayInputStream(input), arguments.toArray(String[]::new)))
                .isOne();
        assertThat(errors.toString()).contains("line 1: UNANSWERED", "line 4: UNANSWERED", "total", "finite-numbers");
        assertThat(kindsAndIds()).containsExactly("INSERTED 2", "UPDATED 1");

        arguments.add("--option=finite-numbers=true");
        assertThat(run(new ByteArrayInputStream(input), arguments.toArray(String[]::new)))
                .isZero();
        assertThat(kindsAndIds()).containsExactly("INSERTED 1", "INSERTED 2", "UPDATED 1", "UPDATED 2");
    }

    @Test
    void followsH2WhoseNamesAreInUpperCase() throws IOException {
        Path ddl = Files.writeString(
                folder.resolve("h2.sql"), "create table orders (id int primary key, note text, total int)");
        byte[] input = (SECOND + change("update", "2,null,102", "2")).getBytes(UTF_8);

        run(new ByteArrayInputStream(input), "--schema=" + ddl, "--dialect=h2", "--format=wal2json", "--sql", LARGE);

        assertThat(errors.toString()).isEmpty();
        assertThat(changes())
                .extracting(change -> change.get("kind").asString() + " " + change.at("/row/TOTAL"))
                .containsExactly("INSERTED 101", "UPDATED 102");
    }

    @Test
    void pipeGetsEachBatchBeforeMoreIsRead() {
        List<Integer> printedAtEachWait = new ArrayList<>();
        InputStream waiting = new InputStream() {
            @Override
            public int read() {
                printedAtEachWait.add(changes().size());
                return -1;
            }
        };

        run(
                new SequenceInputStream(new ByteArrayInputStream(FIRST.getBytes(UTF_8)), waiting),
                "--schema",
                schema,
                "--format",
                "wal2json",
                "--sql",
                LARGE);

        assertThat(printedAtEachWait).containsExactly(1);
    }

    @Test
    void longFileShowsProgressAndTakesItAway() throws IOException {
        Path file = Files.writeString(folder.resolve("long.json"), "{\"change\":[]}   ".repeat(8192));
        AtomicLong clock = new AtomicLong();
        progress = new Progress(new PrintWriter(errors), true, false, () -> clock.addAndGet(3_000_000_000L));

        assertThat(match("wal2json", LARGE, new byte[0], file.toString())).isZero();

        assertThat(errors.toString())
                .startsWith("\r50% of")
                .contains("\r100% of")
                .endsWith(" \r");
    }

    @Test
    void helpNeedsNoOtherOption() {
        assertThat(run(InputStream.nullInputStream(), "--help")).isZero();
        assertThat(out.toString(UTF_8)).contains("--schema", "--dialect", "--format", "--sql");
    }

    private void assertRefused(String format, String input, String... said) {
        assertThat(match(format, LARGE, input.getBytes(UTF_8))).isOne();
        assertThat(errors.toString()).startsWith("match: ").contains(said).hasLineCount(1);
    }

    private String output(String format, byte[] input) {
        assertThat(match(format, LARGE, input)).as("%s", errors).isZero();
        return out.toString(UTF_8);
    }

    private int match(String format, String sql, byte[] input, String... more) {
        return run(
                new ByteArrayInputStream(input),
                Stream.concat(
                                Stream.of(
                                        "--schema",
                                        schema,
                                        "--dialect",
                                        "postgresql",
                                        "--format",
                                        format,
                                        "--sql",
                                        sql),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            maxwell | {'database':'shop','table':'Orders','type':'insert','xid':1,'commit':true,'data':{'ID':1,'note':'É','total':12.5}}
            debezium | {'op':'c','source':{'connector':'mysql','db':'shop','table':'Orders'},'after':{'ID':1,'note':'É','total':'BOI='}}
            """)
    void followsMySqlUnderItsCollation(String format, String message) throws IOException {
        Path dump = Files.writeString(
                folder.resolve("dump.sql"),
                "CREATE TABLE `Orders` (`ID` int, `note` text, `total` decimal(9,2), PRIMARY KEY (`ID`));");
        InputStream in = new ByteArrayInputStream(message.replace('\'', '"').getBytes(UTF_8));

        int status = run(
                in,
                "--schema",
                dump.toString(),
                "--dialect",
                "mysql",
                "--format",
                format,
                "--sql",
                "select id, total / 3 as part from Orders where note = 'e'");

        assertThat(status).as(errors.toString()).isZero();
        assertThat(out.toString(UTF_8)).contains("\"row\":{\"id\":1,\"part\":4.166667}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"wal2json", "debezium"})
    void followsSqliteUnderItsAffinities(String format) throws IOException {
        Path dump = Files.writeString(folder.resolve("sqlite.sql"), """
                CREATE TABLE IF NOT EXISTS "Orders" (ID integer primary key autoincrement, note text collate nocase, total numeric, tag);
                CREATE TABLE sqlite_sequence(name,seq);
                """);
        String insert = format.equals("wal2json")
                ? "{'change':[{'kind':'insert','table':'Orders','columnnames':['ID','note','total','tag'],"
                        + "'columntypes':['','','','%5$s'],'columnvalues':[%1$s,%2$s,%3$s,%4$s]}]}"
                : "{'op':'c','source':{'table':'Orders','txId':%1$s},'after':{'ID':%1$s,'note':%2$s,'total':%3$s,'tag':%4$s}}";
        String delete = format.equals("wal2json")
                ? "{'change':[{'kind':'delete','table':'Orders','oldkeys':{'keynames':['ID'],'keyvalues':[1]}}]}"
                : "{'op':'d','source':{'table':'Orders','txId':9},'before':{'ID':1}}";
        String input = insert.formatted(1, "'PAID'", "'7.00'", 5, "")
                + insert.formatted(2, "'paid'", 7.5, "'05'", "blob")
                + insert.formatted(3, "'open'", 7, 5, "")
                + delete;
        String[] arguments = {
            "--schema",
            dump.toString(),
            "--dialect",
            "sqlite",
            "--format",
            format,
            "--sql",
            "select total / 2 as half, typeof(tag) as typeof from orders where note = 'Paid'"
        };

        int status = run(new ByteArrayInputStream(input.replace('\'', '"').getBytes(UTF_8)), arguments);

        assertThat(status).as(errors.toString()).isZero();
        assertThat(changes().stream().filter(change -> change.hasNonNull("row")))
                .extracting(change -> change.get("kind").asString() + " "
                        + change.get("row").toString().replace("\"", ""))
                .containsExactly(
                        "INSERTED {half:3,typeof:integer}",
                        "INSERTED {half:3.75,typeof:" + (format.equals("wal2json") ? "blob}" : "text}"),
                        "DELETED {half:3,typeof:integer}");
        arguments[5] = "pgoutput";
        assertThat(run(InputStream.nullInputStream(), arguments)).isOne();
        assertThat(errors.toString()).contains("Use wal2json or debezium");
    }

    private int run(InputStream in, String... arguments) {
        out.reset();
        errors.getBuffer().setLength(0);
        return MatchCommand.run(arguments, in, out, new PrintWriter(errors, true), progress);
    }

    private List<String> kindsAndIds() {
        return changes().stream()
                .map(change -> change.get("kind").asString() + " " + change.at("/key/id"))
                .toList();
    }

    private List<JsonNode> changes() {
        return out.toString(UTF_8)
                .lines()
                .flatMap(line ->
                        JsonMapper.shared().readTree(line).get("changes").valueStream())
                .toList();
    }

    /** A transaction as wal2json writes it in version 1. A single quote stands for a double one. */
    private static String change(String kind, String row, String oldRow) {
        String names = oldRow.contains(",") ? "'id','note','total'" : "'id'";
        String old = oldRow.isEmpty() ? "" : ",'oldkeys':{'keynames':[" + names + "],'keyvalues':[" + oldRow + "]}";
        return ("{'change':[{'kind':'" + kind
                        + "','schema':'public','table':'orders','columnnames':['id','note','total'],"
                        + "'columnvalues':[" + row + "]" + old + "}]}")
                .replace('\'', '"');
    }

    private static List<String> select(String sql) throws SQLException {
        try (Connection connection = server.connect(database)) {
            return SqlAnswers.column(connection, sql);
        }
    }
}

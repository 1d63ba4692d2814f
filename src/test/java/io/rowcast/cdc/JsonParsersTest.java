package io.rowcast.cdc;

import static io.rowcast.cdc.Parsed.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the producers write only under other releases or settings, and what they never write. */
class JsonParsersTest {

    private static final Catalog CATALOG = Catalog.fromDdl("""
            create table t (id int primary key, n numeric, price numeric(8,2));
            create table days (ts timestamp, d date)""");
    private static final ParserSettings DEFAULTS = ParserSettings.defaults();
    private static final String INSERT =
            "{'kind':'insert','schema':'public','table':'t','columnnames':['id'],'columnvalues':[1]}";

    @Test
    void numbersKeepEveryDigit() {
        String row = "t null -> [1, 12345678901234567890.10, 12.50]";

        assertThat(wal2json(
                                DEFAULTS,
                                inserted(
                                        "t",
                                        cell("id", "1"),
                                        cell("n", "12345678901234567890.10"),
                                        cell("price", "12.5")))
                        .changes())
                .containsExactly(row);
        assertThat(debezium(DEFAULTS, created(7, 1, "'id':1,'n':12345678901234567890.10,'price':'BOI='"))
                        .changes())
                .containsExactly(row);
    }

    @Test
    void nullIsNullWhereWal2jsonQuotesNumbers() {
        String quoted = "{'name':'id','type':'integer','value':'1'}";
        String ofDomain = "{'name':'id','type':'code','value':'1'}";

        assertThat(wal2json(
                                DEFAULTS,
                                inserted("t", quoted, cell("n", "null"), cell("price", "'NaN'")),
                                inserted("t", ofDomain, cell("n", "null")))
                        .changes())
                .containsExactly("t null -> [1, null, NaN]", "t null -> [1, ?, ?]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                     | Thu Feb 01 10:00:00.5 2024    | 02-01-2024    | [2024-02-01 10:00:00.5, 2024-02-01]
                     | Thu 01 Feb 10:00:00 0044 BC   | 01-02-0044 BC | [0044-02-01 10:00:00 BC, 0044-02-01 BC]
                     | 01.02.2024 10:00:00           | 01.02.2024    | [2024-02-01 10:00:00, 2024-02-01]
            SQL, DMY | 01/02/2024 10:00:00           | 01/02/2024    | [2024-02-01 10:00:00, 2024-02-01]
            SQL, MDY | 02/01/2024 10:00:00           | -infinity     | [2024-02-01 10:00:00, -infinity]
            """)
    void datesAreReadInAnyStyle(String style, String timestamp, String date, String row) {
        ParserSettings settings = style == null ? DEFAULTS : DEFAULTS.withOption("DateStyle", style);

        assertThat(wal2json(settings, inserted("days", cell("ts", "'" + timestamp + "'"), cell("d", "'" + date + "'")))
                        .changes())
                .containsExactly("days null -> " + row);
    }

    @Test
    void whatCouldMeanTwoThingsNamesTheOption() {
        assertThatThrownBy(() -> wal2json(DEFAULTS, inserted("days", cell("d", "'01/02/2024'"))))
                .hasMessageContainingAll("column d of public.days", "DateStyle");
        String digits = created(7, 1, "'id':1,'price':'1234'");
        assertThatThrownBy(() -> debezium(DEFAULTS, digits)).hasMessageContaining("decimal.handling.mode");

        assertThat(debezium(DEFAULTS.withOption("decimal.handling.mode", "string"), digits)
                        .changes())
                .containsExactly("t null -> [1, ?, 1234.00]");
        assertThat(debezium(DEFAULTS.withOption("decimal.handling.mode", "precise"), digits)
                        .changes())
                .containsExactly("t null -> [1, ?, -26588.24]");
        assertThatThrownBy(() -> debezium(DEFAULTS.withOption("decimal.mode", "string")))
                .hasMessageContaining("no option 'decimal.mode'");
        assertThatThrownBy(() -> debezium(DEFAULTS.withOption("decimal.handling.mode", "x")))
                .hasMessageContaining("precise, string");
    }

    @Test
    void debeziumsTransactionsGoByTheirIdAndPositionsOnlyRise() {
        Parsed parsed = debezium(
                DEFAULTS,
                "",
                "null",
                "{'schema':null,'payload':null}",
                "{'ts_ms':1}",
                "{'status':'END','id':'6:16','event_count':1}",
                created(8, 32, "'id':1"),
                created(8, 32, "'id':2"),
                created(7, 16, "'id':3"),
                "{'status':'BEGIN','id':'9:64','event_count':null}",
                created(9, 64, "'id':4"),
                "{'status':'END','id':'9:80','event_count':1}");

        assertThat(parsed.transactions).map(changes -> changes.size()).containsExactly(2, 1, 1);
        assertThat(parsed.commits)
                .containsExactly(
                        new Commit("0/20", false, 8, null),
                        new Commit("0/21", false, 7, null),
                        new Commit("0/50", true, 9, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'change':[secret]}                        | message 1: it is not JSON at its line 1, column
            {'change':[                                | Unexpected end-of-input
            []                                         | it is not a JSON object
            {'change':[]} {}                           | more follows its JSON value
            {'op':'c'}                                 | it is not wal2json's
            {'change':[1]}                             | an element of 'change' is not an object
            {'change':[{'kind':'secret'}]}             | message 1, change 1: 'kind' is not
            {'change':[{'kind':'insert','table':'t'}]} | it lacks 'columnnames'
            {'change':[{'kind':'insert','table':'t','columnnames':['id'],'columnvalues':[]}]}         | differ in length
            {'change':[{'kind':'insert','table':'t','columnnames':['id'],'columnvalues':['secret']}]} | column id of public.t
            {'change':[{'kind':'insert','table':'t','columnnames':['id'],'columnvalues':[[1]]}]}      | column id of public.t
            {'change':[],'nextlsn':'secret'}           | a position is not written like
            {'action':'C'}                             | a commit comes outside a transaction
            {'action':'B','xid':1.5}                   | 'xid' is not a whole number
            {'action':'B','xid':5}                     | the stream ends before transaction 5 has committed
            """)
    void wal2jsonErrorHasItsCauseAndNoValue(String message, String cause) {
        assertThatThrownBy(() -> wal2json(DEFAULTS, message))
                .isInstanceOf(RowcastException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':1,'ts_ms':2}                                     | is not Debezium's envelope
            {'op':'x'}                                             | 'op' is not
            {'op':'c'}                                             | it lacks 'source'
            {'op':'c','source':{'connector':'mysql','table':'t'}}  | UNSUPPORTED_DATABASE
            {'op':'c','source':{'table':'t'}}                      | it lacks 'after'
            {'op':'c','source':{'table':'t'},'after':{'id':true}}  | column id of public.t
            {'op':'c','source':{'table':'t'},'after':{'price':'*'}}                      | is not in Base64
            {'op':'c','source':{'table':'t'},'after':{'n':{'scale':-9999999,'value':'AQ=='}}} | out of range
            {'op':'c','source':{'table':'days'},'after':{'d':9223372036854775807}}       | out of range
            """)
    void debeziumErrorHasItsCause(String message, String cause) {
        assertThatThrownBy(() -> debezium(DEFAULTS, message)).hasMessageContainingAll("message 1", cause);
    }

    @Test
    void limitsHold() {
        String many = "{'change':[" + String.join(",", Collections.nCopies(100, INSERT)) + "]}";

        assertThat(wal2json(DEFAULTS.withValues(8).withNesting(4).withMessageBytes(many.length()), many)
                        .changes())
                .hasSize(100);
        assertThatThrownBy(() -> wal2json(DEFAULTS.withValues(7), many))
                .hasMessageContainingAll("LIMIT_EXCEEDED", "7 JSON values");
        assertThatThrownBy(() -> wal2json(DEFAULTS.withNesting(3), many))
                .hasMessageContainingAll("LIMIT_EXCEEDED", "3 levels");
        assertThatThrownBy(() -> wal2json(DEFAULTS.withMessageBytes(many.length() - 1), many))
                .hasMessageContaining("LIMIT_EXCEEDED");
        assertThatThrownBy(() -> debezium(DEFAULTS, "{'a':" + "[".repeat(100_000)))
                .hasMessageContaining("64 levels");
        assertThat(DEFAULTS.messageBytes()).isEqualTo(64 * 1024 * 1024);
    }

    @Test
    void sinksOwnFailurePassesAsItIs() {
        RowcastException own = new RowcastException("OWN", "failure", null);
        ChangeSink failing = ChangeSink.collecting(transaction -> {
            throw own;
        });

        assertThatThrownBy(() -> ChangeParser.wal2json(CATALOG, DEFAULTS).parse("{\"change\":[]}", failing))
                .isSameAs(own);
    }

    private static String cell(String name, String value) {
        return "{'name':'" + name + "','value':" + value + "}";
    }

    private static String inserted(String table, String... cells) {
        return "{'action':'I','schema':'public','table':'" + table + "','columns':[" + String.join(",", cells) + "]}";
    }

    private static String created(int transaction, int position, String cells) {
        return "{'op':'c','after':{" + cells + "},'source':{'schema':'public','table':'t','txId':" + transaction
                + ",'lsn':" + position + "}}";
    }

    private static Parsed wal2json(ParserSettings settings, String... messages) {
        return new Parsed(CATALOG).read(ChangeParser.wal2json(CATALOG, settings), json(messages));
    }

    private static Parsed debezium(ParserSettings settings, String... messages) {
        return new Parsed(CATALOG).read(ChangeParser.debezium(CATALOG, settings), json(messages));
    }
}

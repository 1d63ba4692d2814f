package io.rowcast.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.engine.Catalog;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages of MySQL's producers that are written by hand. */
class MaxwellParserTest {

    private static final Catalog CATALOG = Catalog.fromDdl(
            "mysql", "create table T (id int primary key, x int, Y decimal(22,2), seen timestamp, raw binary(2))");

    @Test
    void aNullInOldWasNullAndAnAbsentCellIsUnchanged() {
        assertThat(read(row(
                                "update",
                                "'data':{'id':1,'x':5,'Y':12345678901234567890.10,'seen':null,'raw':'AQ=='},'old':{'x':null}"))
                        .changes())
                .containsExactly(
                        "t [1, null, 12345678901234567890.10, null, 0x0100] -> [1, 5, 12345678901234567890.10, null, 0x0100]");
    }

    @Test
    void aMinimalRowImageTellsOnlyTheOldKey() {
        assertThat(read(row("update", "'data':{'id':1,'x':5}"), row("update", "'data':{'id':2,'x':6},'old':{'id':1}"))
                        .changes())
                .containsExactly(
                        "t [1, ?, ?, ?, ?] -> null",
                        "t null -> [1, 5, ?, ?, ?]",
                        "t [1, ?, ?, ?, ?] -> null",
                        "t null -> [2, 6, ?, ?, ?]");
    }

    @Test
    void aTimestampIsInUtcWhateverTheQuerysZone() {
        Catalog zoned = CATALOG.withTimeZone(ZoneId.of("+05:30"));
        List<byte[]> insert = Parsed.json(row("insert", "'data':{'id':1,'seen':'2025-03-09 02:30:00'}"));

        assertThat(new Parsed(zoned)
                        .read(ChangeParser.maxwell(zoned, ParserSettings.defaults()), insert)
                        .changes())
                .containsExactly("t null -> [1, ?, ?, 2025-03-09 08:00:00, ?]");
    }

    @Test
    void aTransactionEndsAtItsCommitOrAtAnothersRow() {
        Parsed parsed = read(
                row("insert", "'xid':7,'data':{'id':1}"),
                "{'type':'table-alter','database':'shop','table':'T','ts':1477053308000}",
                "{'type':'insert','database':'shop','table':'other','xid':7,'commit':true,'position':'b.000012:255','ts':9,'data':{}}",
                row("insert", "'xid':8,'data':{'id':2}"),
                row("bootstrap-start", "'data':{}"),
                row("bootstrap-insert", "'data':{'id':3}"));

        assertThat(parsed.transactions).map(List::size).containsExactly(1, 1, 1);
        assertThat(parsed.commits.get(0)).isEqualTo(new Commit("C/FF", false, 7, Instant.ofEpochSecond(9)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'database':'shop','table':'T','pk.id':1} | MALFORMED_MESSAGE | it has no 'type'
            {'type':'upsert'} | MALFORMED_MESSAGE | 'type' is not
            {'type':'insert','database':'shop','table':'T'} | MALFORMED_MESSAGE | it lacks 'data'
            {'type':'insert','database':'shop','table':'T','data':{'x':'secret'}} | MALFORMED_MESSAGE | column x of default.t
            {'type':'insert','database':'shop','table':'T','data':{'x':1e99}} | INVALID_VALUE | column x of default.t
            {'type':'insert','database':'shop','table':'T','data':{'raw':'secret!'}} | MALFORMED_MESSAGE | not in Base64
            {'type':'insert','database':'shop','table':'T','position':'4','data':{}} | MALFORMED_MESSAGE | 'position' is not
            {'type':'insert','database':'another','table':'T','data':{}} | MALFORMED_MESSAGE | two databases have a table t
            """)
    void aBadMessageIsRefusedWithItsPlaceAndCause(String message, String code, String cause) {
        assertThatThrownBy(() -> read(row("insert", "'data':{'id':1}"), message))
                .hasMessageStartingWith(code + ": message 2")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }

    @Test
    void aFormatNeedsItsOwnDialect() {
        assertThatThrownBy(() -> ChangeParser.maxwell(Catalog.fromDdl(""), ParserSettings.defaults()))
                .hasMessageContaining("maxwell needs the dialect mysql");
        assertThatThrownBy(() -> ChangeParser.wal2json(CATALOG, ParserSettings.defaults()))
                .hasMessageContaining("wal2json cannot be read with the dialect mysql");
    }

    private static String row(String type, String rest) {
        return "{'database':'shop','table':'T','type':'" + type + "'," + rest + "}";
    }

    private static Parsed read(String... messages) {
        return new Parsed(CATALOG)
                .read(ChangeParser.maxwell(CATALOG, ParserSettings.defaults()), Parsed.json(messages));
    }
}

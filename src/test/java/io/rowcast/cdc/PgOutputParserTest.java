package io.rowcast.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.engine.Catalog;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages that a server rarely or never sends. */
class PgOutputParserTest {

    private static final Catalog CATALOG = Catalog.fromDdl("create table t (id int primary key, s text)");
    private static final String RELATION =
            "52 00000001 7075626c696300 7400 64 0002 01 696400 00000017 ffffffff 00 7300 00000019 ffffffff";
    private static final String BEGIN = "42 0000000100000010 0000000000000000 c0000002";
    private static final String INSERT = "49 00000001 4e 0002 74 00000002 2d37 74 00000002 c3a9";
    private static final String COMMIT = "43 00 0000000100000010 0000000100000040 0000000000000001";

    private final ChangeParser parser = ChangeParser.pgoutput(CATALOG, ParserSettings.defaults());
    private final Parsed parsed = new Parsed(CATALOG);

    @Test
    void commitAtThePreviousEndIsANewTransaction() {
        parsed.read(
                parser,
                hex(
                        BEGIN,
                        RELATION,
                        INSERT,
                        COMMIT,
                        "42 0000000100000040 0000000000000000 00000003",
                        INSERT,
                        "43 00 0000000100000040 0000000100000070 0000000000000000"));

        assertThat(parsed.changes()).containsExactly("t null -> [-7, é]", "t null -> [-7, é]");
        assertThat(parsed.commits)
                .containsExactly(
                        new Commit("1/40", true, 3_221_225_474L, Instant.parse("2000-01-01T00:00:00.000001Z")),
                        new Commit("1/70", true, 3, Instant.parse("2000-01-01T00:00:00Z")));
    }

    @Test
    void changesAreGivenBeforeTheirCommitFromAnyKindOfBuffer() {
        hex(BEGIN, RELATION).forEach(message -> parser.parse(ByteBuffer.wrap(message), parsed));
        byte[] insert = hex(INSERT).get(0);
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(99).position(9).slice(), ByteBuffer.allocateDirect(99))) {
            buffer.position(5).put(insert).flip().position(5).order(ByteOrder.LITTLE_ENDIAN);
            parser.parse(buffer, parsed);
            assertThat(buffer.position()).isEqualTo(5);
        }

        assertThat(parsed.open).map(Object::toString).containsExactly("t null -> [-7, é]", "t null -> [-7, é]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                  | byte 0: it ends 1 bytes too early
            5a                                                  | no message of type 0x5a
            77 00                                               | replication protocol's header
            53 00000001 01                                      | streaming off
            62                                                  | two_phase off
            49 00000002 4e 0000                                 | no Relation message has described table 2
            49 00000001 4e 0001 6e                              | a row has 1 cells
            49 00000001 4b 0002 6e 6e                           | lacks its new row
            44 00000001 4e 0002 6e 6e                           | lacks its old row
            49 00000001 4e 0002 78                              | no cell of kind 0x78
            49 00000001 4e 0002 74 7fffffff 31                  | byte 13: it ends 2147483646 bytes too early
            49 00000001 4e 0002 74 ffffffff                     | a length is negative
            49 00000001 4e 0002 6e 74 00000001 e9               | column s of public.t: a text is not UTF-8
            49 00000001 4e 0002 74 00000001 78 6e               | column id of public.t: invalid input syntax
            49 00000001 4e 0002 74 0000000a 34323934393637323937 6e | column id of public.t: integer out of range
            49 00000001 4e 0002 62 00000005 0000000001 6e       | are not the binary form of type integer
            49 00000001 4e 0002 6e 6e 00                        | 1 bytes follow its end
            42 0000000000000000 0000000000000000 00000001       | before transaction 3221225474 has committed
            43 00 0000000000000001 0000000000000002 0000000000000000 | the open transaction does at 1/10
            """)
    void errorHasItsPlaceAndCauseAndEndsTheTransaction(String message, String cause) {
        assertThatThrownBy(() -> parsed.read(parser, hex(BEGIN, RELATION, INSERT, message)))
                .hasMessageContainingAll("message 4, byte ", cause);

        assertThat(parsed.open).isEmpty();
        assertThat(parsed.commits).isEmpty();
        assertThatIllegalStateException().isThrownBy(() -> parsed.read(parser, hex(COMMIT)));
    }

    @Test
    void streamMayNotEndInATransaction() {
        assertThatThrownBy(() -> parsed.read(parser, hex(BEGIN, RELATION, INSERT)))
                .hasMessage(
                        "MALFORMED_MESSAGE: after message 3: the stream ends before transaction 3221225474 has committed");
    }

    @Test
    void rowNeedsATransaction() {
        assertThatThrownBy(() -> parsed.read(parser, hex(RELATION, INSERT)))
                .hasMessageContaining("outside a transaction");
    }

    private static List<byte[]> hex(String... messages) {
        return Arrays.stream(messages)
                .map(message -> HexFormat.of().parseHex(message.replace(" ", "")))
                .toList();
    }
}

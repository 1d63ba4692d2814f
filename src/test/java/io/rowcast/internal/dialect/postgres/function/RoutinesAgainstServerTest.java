package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.dialect.postgres.value.ServerAnswers.argument;
import static io.rowcast.internal.dialect.postgres.value.ServerAnswers.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.postgres.value.Samples;
import io.rowcast.internal.dialect.postgres.value.ServerAnswers;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls every number, time and JSON overload and every cast, here and on the server. */
class RoutinesAgainstServerTest {

    private static final long SEED = Long.getLong("rowcast.seed", 1);
    private static final int CALLS = Integer.getInteger("rowcast.calls", 300);

    private static final Set<String> SHARED_WITH_TEXT = Set.of("||", "~");
    private static final Set<String> POWERS = Set.of("^", "pow", "power");
    private static final List<String> UNITS = Samples.split(
            "microseconds|ms|second|minute|mm|HOUR|day|week|month|quarter|year"
                    + "|decade|century|millennium|epoch|dow|isodow|doy|isoyear|julian|timezone|timezone_hour|timezone_minute");
    private static final List<String> ZONES =
            Samples.split("UTC|america/new_york|America/Sao_Paulo|Asia/Kolkata|Etc/GMT+5");
    private static final List<String> PATTERNS =
            Samples.split("|YYYY-MM-DD\"T\"HH24:MI:SS.US|FMDay, FMDD FMMonth FMYYYY BC"
                    + "|Day DAY day Dy DY dy Month MONTH Mon mon|YYY YY Y FMYY IYYY IYY IY I IW FMIW WW W Q DDD FMDDD D ID"
                    + "|HH HH12 FMHH12 AM pm ad fmMI FMSS SSSS MS FMMS FF1 FF2 FF5|TZH:TZM OF FMOF|yyyy-mm-dd hh24:mi:ss"
                    + "|\"a \\\"b\\\" YYYY\" \\\"DD\\\" \\ é FM-DD \"open|YYYYMMDDFM");
    private static final List<SqlType> MODIFIED = List.of(
            SqlType.NUMERIC.withModifiers(4, 2),
            SqlType.NUMERIC.withModifiers(2, 2),
            SqlType.VARCHAR.withModifiers(3, 0),
            SqlType.CHAR.withModifiers(3, 0),
            SqlType.TIME.withModifiers(0, 0),
            SqlType.TIMESTAMP.withModifiers(3, 0),
            SqlType.TIMESTAMPTZ.withModifiers(0, 0),
            SqlType.INTERVAL.withModifiers(3, 0),
            SqlType.arrayOf(SqlType.NUMERIC.withModifiers(8, 1)));

    private final Samples samples = new Samples(SEED);

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/New_York", "America/Sao_Paulo"})
    void everyOverloadAnswersAsTheServer(String zone) throws SQLException {
        try (ServerAnswers server = new ServerAnswers(zone)) {
            FunctionTable table = table(server.schema());
            for (Routine routine : table.all()) {
                if (table.isReproduced(routine) && (zone.equals("UTC") || dependsOnZone(routine))) {
                    List<List<String>> declined = server.compare(
                            call(routine), routine.result(), rows(routine), row -> apply(server, routine, row));
                    assertThat(declined).as("%s declined", call(routine)).hasSizeLessThan(CALLS / 3);
                }
            }
            assertThat(server.differences()).isEmpty();
        }
    }

    /** Halves, powers of ten and their neighbours are where a scale or a last digit could tip. */
    @Test
    void numericPowersOnTheEdgeAnswerAsTheServerOrDecline() throws SQLException {
        List<String> bases = Samples.split(
                "0|0.00|0.5|-0.5|1.5|2|5|0.05|0.25|10|-100|0.1|0.001|1e30|1e-30|10.00|12.345|99.99"
                        + "|9.9999999999999999999|10.000000000000000001|3.1622776601683793|1.0000001|0.000000005|123456789.5|1e200|999999.99|9999999999.99|0.9999999999|316227.766016838");
        List<List<String>> rows = bases.stream()
                .flatMap(base -> IntStream.concat(IntStream.rangeClosed(-20, 20), IntStream.of(365, 1000, -1000))
                        .mapToObj(exponent -> List.of(base, String.valueOf(exponent))))
                .toList();
        try (ServerAnswers server = new ServerAnswers("UTC")) {
            Routine power = table(server.schema()).overloads("power").stream()
                    .filter(routine -> routine.result().equals(SqlType.NUMERIC))
                    .findFirst()
                    .orElseThrow();

            assertThat(server.compare(call(power), power.result(), rows, row -> apply(server, power, row)))
                    .as("declined")
                    .hasSizeLessThan(rows.size() / 10);
            assertThat(server.differences()).isEmpty();
        }
    }

    @Test
    void everyOverloadOfAListedNameIsListedWithItsResultType() throws SQLException {
        try (ServerAnswers server = new ServerAnswers("UTC")) {
            List<Routine> routines = table(server.schema()).all();
            List<String> onServer = server.column(
                    """
                    with scalars(t) as (select unnest(?::text[]::regtype[])::oid)
                    select name || '[' || array_to_string(parameters::regtype[], ', ') || '] ' || result::regtype
                    from (select proname::text, proargtypes::oid[], prorettype from pg_proc where provariadic = 0
                          union select oprname, array_remove(array[oprleft, oprright], 0), oprresult from pg_operator)
                         x(name, parameters, result)
                    where name = any(?) and parameters <@ array(select t from scalars)""",
                    Samples.TYPES.stream().map(ServerAnswers::sql).toArray(String[]::new),
                    routines.stream()
                            .map(Routine::name)
                            .filter(name -> !SHARED_WITH_TEXT.contains(name))
                            .toArray(String[]::new));
            List<String> listed = routines.stream()
                    .map(each -> each.name() + each.parameters() + " " + each.result())
                    .toList();
            assertThat(onServer)
                    .hasSizeGreaterThan(200)
                    .filteredOn(signature -> !listed.contains(signature))
                    .isEmpty();
        }
    }

    @Test
    void everyCastExistsAndAnswersAsOnTheServer() throws SQLException {
        try (ServerAnswers server = new ServerAnswers("America/New_York")) {
            PostgresCasts casts = new PostgresCasts(server.schema(), server.values());
            for (SqlType from : Samples.TYPES) {
                for (SqlType to :
                        Stream.concat(Samples.TYPES.stream(), MODIFIED.stream()).toList()) {
                    Optional<PostgresCasts.Cast> cast = casts.find(from, to);
                    if (cast.isPresent()) {
                        checkCast(server, from, to, cast.get());
                    } else {
                        assertThatThrownBy(
                                        () -> server.column("select null::" + sql(from) + "::" + sql(to)),
                                        "%s to %s",
                                        from,
                                        to)
                                .hasMessageContaining("cannot cast");
                    }
                }
            }
            assertThat(server.differences()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"to_char, 1, DDth", "to_char, 1, TZ", "to_char, 1, TMMonth", "timezone, 0, EST", "timezone, 0, +02"})
    void aConstantThatIsNotReproducedIsRefusedBeforeAnyRow(String name, int position, String constant) {
        FunctionTable table = table(ServerAnswers.schema("UTC", 15));
        Routine routine = table.overloads(name).get(0);
        assertThatThrownBy(() -> table.checkConstant(routine, position, constant))
                .hasMessageStartingWith("NEEDS_REREAD");
    }

    private static FunctionTable table(DatabaseSchema schema) {
        FunctionTable table = new FunctionTable();
        NumberFunctions.addTo(table, schema.majorVersion());
        TemporalFunctions.addTo(table, schema);
        JsonFunctions.addTo(table);
        return table;
    }

    private void checkCast(ServerAnswers server, SqlType from, SqlType to, PostgresCasts.Cast cast)
            throws SQLException {
        List<String> texts = samples.of(from, CALLS / 10);
        if (from.kind().isText()) {
            texts.addAll(samples.of(to, 0));
        }
        Routine routine = Objects.requireNonNullElse(
                cast.routine(), new Routine("same", List.of(from), to, (Routine.OnValues) only -> only[0]));
        server.compare(
                argument(0, from) + "::" + sql(to),
                to,
                texts.stream().map(List::of).toList(),
                row -> apply(server, routine, row));
        if (from.kind() != to.kind()) {
            List<String> context = server.column(
                    "select castcontext from pg_cast where castsource = ?::regtype and casttarget = ?::regtype",
                    sql(from),
                    sql(to));
            assertThat(cast.implicit()).as("%s to %s is implicit", from, to).isEqualTo(context.contains("i"));
        }
    }

    private static boolean dependsOnZone(Routine routine) {
        return routine.parameters().contains(SqlType.TIMESTAMPTZ)
                || routine.result().equals(SqlType.TIMESTAMPTZ);
    }

    private static String call(Routine routine) {
        List<String> arguments = IntStream.range(0, routine.parameters().size())
                .mapToObj(i -> argument(i, routine.parameters().get(i)))
                .toList();
        if (Character.isLetter(routine.name().charAt(0))) {
            return "pg_catalog." + routine.name() + "(" + String.join(", ", arguments) + ")";
        }
        return arguments.size() == 1 ? routine.name() + arguments.get(0) : String.join(routine.name(), arguments);
    }

    private List<List<String>> rows(Routine routine) {
        List<List<String>> pools = IntStream.range(0, routine.parameters().size())
                .mapToObj(i -> pool(routine, i))
                .toList();
        boolean byUnit = pools.contains(UNITS);
        return Stream.generate(() -> pools.stream().map(samples::pick).toList())
                .limit(byUnit ? 5L * CALLS : CALLS)
                .distinct()
                .toList();
    }

    private List<String> pool(Routine routine, int position) {
        SqlType type = routine.parameters().get(position);
        String name = routine.name();
        if (type.equals(SqlType.TEXT) && !routine.parameters().get(0).name().startsWith("json")) {
            return name.equals("to_char") ? PATTERNS : position == 0 && !name.equals("timezone") ? UNITS : ZONES;
        }
        if (type.equals(SqlType.INTEGER)
                && (name.startsWith("make_") || name.startsWith("->") || name.matches("round|trunc"))) {
            return Samples.split(position == 0 ? "2024|2018|-44|0|12|23|24" : "0|1|2|3|3|4|10|11|11|12|30|-1|-3");
        }
        if (type.equals(SqlType.DOUBLE)
                && (name.startsWith("make_") || routine.result().equals(SqlType.INTERVAL))) {
            return Samples.split("0|1|-1|0.1|0.3|1.5|-2.25|7|0.999999|33.333333|59.9999995|60|1000|NaN");
        }
        if (POWERS.contains(name)) {
            boolean numeric = type.equals(SqlType.NUMERIC);
            if (position == 1) {
                return Samples.split(
                        numeric ? "0|1|-1|2|-2|3|3.0|-3|4|7|-10|17|2.00000000000000000000|40" : "0|1|2|3|-1|7|22");
            }
            return numeric ? samples.of(type, 200) : Samples.split("0|-0|1|-1|2|-2|0.5|1.5|10|-10|3|1024");
        }
        return samples.of(type, 20);
    }

    private static @Nullable Object apply(ServerAnswers server, Routine routine, List<String> texts) {
        List<SqlType> types = routine.parameters();
        Object[] arguments = IntStream.range(0, texts.size())
                .mapToObj(i -> server.values().parse(types.get(i), texts.get(i)))
                .toArray();
        if (routine.body() instanceof Routine.OnValues body) {
            Object result = body.apply(arguments);
            if (result != null) {
                assertThat(server.values().convert(routine.result(), result)).hasSameClassAs(result);
            }
            return result;
        }
        long first = Words.of(types.get(0), arguments[0]);
        long word = routine.body() instanceof Routine.OnWords body
                ? body.apply(first, Words.of(types.get(1), arguments[1]))
                : ((Routine.OnWord) routine.body()).apply(first);
        Object result = Words.toValue(routine.result(), word);
        assertThat(Words.of(routine.result(), result))
                .as("the word is one of its type")
                .isEqualTo(word);
        return result;
    }
}

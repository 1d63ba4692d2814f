package io.rowcast.server.internal.match;

import io.rowcast.RowcastException;
import io.rowcast.cdc.ChangeParser;
import io.rowcast.cdc.ParserSettings;
import io.rowcast.engine.Catalog;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reads the command line, and feeds the input's messages to a {@link LiveResult}. */
@Command(
        name = "java -jar rowcast-server.jar match",
        sortOptions = false,
        sortSynopsis = false,
        abbreviateSynopsis = true,
        requiredOptionMarker = '*',
        usageHelpWidth = 100,
        description =
                "Follows one query through a change stream, starting from empty tables, and prints one batch of its"
                        + " result's changes a line, as JSON. It needs no database.",
        footer = "%nExit status: 0, or 1 after bad input or a change that could not be answered.")
@SuppressWarnings("FieldCanBeFinal") // Picocli sets them.
public final class MatchCommand {

    private static final String STANDARD_INPUT = "-";

    private enum Format {
        WAL2JSON,
        DEBEZIUM,
        MAXWELL,
        PGOUTPUT
    }

    @Option(
            names = "--schema",
            required = true,
            paramLabel = "FILE",
            description = "DDL, such as pg_dump --schema-only or mysqldump --no-data writes.")
    private String schema = "";

    @Option(names = "--sql", required = true, paramLabel = "QUERY", description = "The query.")
    private String sql = "";

    @Option(
            names = "--format",
            required = true,
            paramLabel = "FORMAT",
            description = "wal2json (1 or 2), debezium, maxwell, or pgoutput (one hex message a line).")
    private Format format = Format.WAL2JSON;

    @Option(
            names = "--dialect",
            paramLabel = "DIALECT",
            description = "postgresql, which is the default, mysql (for MariaDB too), sqlite or h2.")
    private String dialect = "postgresql";

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "The query's, such as Europe/Paris. Default: UTC.")
    private ZoneId zone = ZoneOffset.UTC;

    @Option(
            names = "--option",
            paramLabel = "NAME=VALUE",
            description =
                    "A setting of the producer, such as decimal.handling.mode=string, DateStyle=DMY or finite-numbers=true.")
    private Map<String, String> options = new LinkedHashMap<>();

    @Option(names = "--max-message-bytes", paramLabel = "N", description = "The largest message. Default: 64 MiB.")
    private int messageBytes = ParserSettings.defaults().messageBytes();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    private boolean help;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The changes. Default: standard input.")
    private String file = STANDARD_INPUT;

    private MatchCommand() {}

    /** Runs on the process's own streams, and returns its exit status. */
    public static int run(String[] arguments) {
        PrintWriter errors = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
        // Unlike System.out, this one fails when its reader has gone.
        return run(arguments, System.in, new FileOutputStream(FileDescriptor.out), errors, Progress.onTerminal(errors));
    }

    static int run(String[] arguments, InputStream in, OutputStream out, PrintWriter errors, Progress progress) {
        MatchCommand command = new MatchCommand();
        CommandLine line = new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false);
        String problem;
        try {
            line.parseArgs(arguments);
            if (command.help) {
                out.write(line.getUsageMessage(CommandLine.Help.Ansi.OFF).getBytes(StandardCharsets.UTF_8));
                return 0;
            }
            return command.match(in, out, errors, progress) ? 0 : 1;
        } catch (CommandLine.ParameterException e) {
            problem = e.getMessage() + ". See match --help";
        } catch (BadInput | RowcastException | IOException e) {
            problem = String.valueOf(e.getMessage());
        } catch (UncheckedIOException e) {
            problem = "cannot write: " + e.getMessage();
        }
        progress.clear();
        errors.println("match: " + problem);
        return 1;
    }

    /** Returns whether every change was answered. */
    private boolean match(InputStream standardInput, OutputStream out, PrintWriter errors, Progress progress)
            throws IOException {
        Catalog catalog = catalog();
        ParserSettings settings = ParserSettings.defaults().withMessageBytes(messageBytes);
        for (Map.Entry<String, String> option : options.entrySet()) {
            settings = settings.withOption(option.getKey(), option.getValue());
        }
        boolean piped = file.equals(STANDARD_INPUT);
        String advice = format == Format.WAL2JSON && !options.containsKey("finite-numbers")
                ? "wal2json writes NaN and the infinities as null. If the tables have none, add --option finite-numbers=true"
                : null;
        LiveResult result =
                new LiveResult(catalog, sql, advice, query -> new Printer(query.columns(), out, errors, progress));
        ChangeParser parser =
                parser(catalog, settings.withTables(result.description().tables()));
        try (InputStream in = piped ? standardInput : new FileInputStream(file);
                Printer printer = result.printer()) {
            long size = piped || !Files.isRegularFile(Path.of(file)) ? 0 : Files.size(Path.of(file));
            SavedText text = new SavedText(in, read -> {
                printer.flush();
                progress.show(read, size);
            });
            result.start();
            follow(
                    format == Format.PGOUTPUT ? new HexLines(text, messageBytes) : new JsonValues(text, messageBytes),
                    parser,
                    result);
            return !printer.hasReported();
        }
    }

    private void follow(Messages messages, ChangeParser parser, LiveResult result) throws IOException {
        result.printer().locateWith(() -> place(messages));
        try {
            for (ByteBuffer message = messages.next(); message != null; message = messages.next()) {
                parser.parse(message, result);
            }
            parser.finish(result);
        } catch (BadInput | RowcastException e) {
            throw new BadInput(place(messages) + ": " + e.getMessage());
        } finally {
            result.abort();
        }
    }

    private String place(Messages messages) {
        return (file.equals(STANDARD_INPUT) ? "" : file + ", ") + "line " + messages.line();
    }

    private Catalog catalog() throws IOException {
        try (InputStream in = new FileInputStream(schema)) {
            return Catalog.fromDdl(dialect.toLowerCase(Locale.ROOT), new SavedText(in, read -> {}).readAll())
                    .withTimeZone(zone);
        } catch (BadInput | RowcastException e) {
            throw new BadInput(schema + ": " + e.getMessage());
        }
    }

    private ChangeParser parser(Catalog catalog, ParserSettings settings) {
        return switch (format) {
            case WAL2JSON -> ChangeParser.wal2json(catalog, settings);
            case DEBEZIUM -> ChangeParser.debezium(catalog, settings);
            case MAXWELL -> ChangeParser.maxwell(catalog, settings);
            case PGOUTPUT -> ChangeParser.pgoutput(catalog, settings);
        };
    }
}

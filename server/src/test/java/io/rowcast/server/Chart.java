package io.rowcast.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The Helm chart under some values, as the installed Helm sees it. It is given no cluster. */
final class Chart {

    private static final Path CHART = Path.of("../helm").toAbsolutePath().normalize();

    private final Path folder;
    private final Path values;

    Chart(Path folder, String values) throws IOException {
        this.folder = folder;
        this.values = Files.writeString(folder.resolve("values.yaml"), values);
    }

    Output lint() throws IOException, InterruptedException {
        return helm(List.of("lint", "--strict"));
    }

    Output template(String... options) throws IOException, InterruptedException {
        return helm(
                Stream.concat(Stream.of("template", "shop"), Stream.of(options)).toList());
    }

    /** Its manifests. */
    List<JsonNode> render(String... options) throws IOException, InterruptedException {
        Output output = template(options);
        assertThat(output.status()).as(output.errors()).isZero();
        LoaderOptions strict = new LoaderOptions();
        strict.setAllowDuplicateKeys(false);
        List<JsonNode> manifests = new ArrayList<>();
        new Yaml(strict)
                .loadAll(output.text())
                .forEach(one -> manifests.add(JsonMapper.shared().valueToTree(one)));
        return manifests;
    }

    private Output helm(List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(program()));
        command.addAll(arguments);
        command.addAll(List.of(CHART.toString(), "--values", values.toString()));
        Path errors = folder.resolve("helm.log");
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
        // Nothing of the user's own set-up.
        builder.environment().clear();
        builder.environment().put("HOME", folder.toString());
        Process process = builder.start();
        String text = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Output(process.waitFor(), text, Files.readString(errors));
    }

    private static String program() {
        String missing = "helm is neither in /opt/rowcast/helm/bin nor on the PATH";
        return Stream.concat(
                        Stream.of("/opt/rowcast/helm/bin"),
                        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)))
                .map(directory -> new File(directory, "helm"))
                .filter(program -> program.isFile() && program.canExecute())
                .map(File::getPath)
                .findFirst()
                .orElseGet(() -> "true".equals(System.getenv("CI")) ? fail(missing) : abort(missing));
    }

    record Output(int status, String text, String errors) {}
}

package io.rowcast.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.JsonNode;

/** Reads the chart's manifests as a kubelet would, for a process on this machine. */
record RenderedPod(List<JsonNode> manifests) {

    JsonNode manifest(String kind, String name) {
        return manifests.stream()
                .filter(one -> one.get("kind").asString().equals(kind)
                        && one.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + kind + " " + name));
    }

    JsonNode deployment() {
        return manifest("Deployment", "shop-rowcast");
    }

    JsonNode spec() {
        return deployment().at("/spec/template/spec");
    }

    JsonNode container() {
        return spec().at("/containers/0");
    }

    /** The number of a port that is given by number or by name. */
    int port(JsonNode port) {
        return port.isNumber()
                ? port.asInt()
                : named(container().get("ports"), port.asString())
                        .get("containerPort")
                        .asInt();
    }

    JsonNode variable(String name) {
        return named(container().get("env"), name);
    }

    /**
     * Makes its volumes below a root, and gives its environment with their paths moved there.
     *
     * @param secrets by {@code name/key}
     */
    Map<String, String> start(Path root, Map<String, String> secrets) throws IOException {
        Map<String, String> environment = new HashMap<>();
        for (JsonNode variable : container().get("env")) {
            JsonNode secret = variable.at("/valueFrom/secretKeyRef");
            environment.put(
                    variable.get("name").asString(),
                    secret.isMissingNode()
                            ? variable.get("value").stringValue()
                            : Objects.requireNonNull(
                                    secrets.get(secret.get("name").asString() + "/"
                                            + secret.get("key").asString())));
        }
        for (JsonNode mount : container().get("volumeMounts")) {
            String path = mount.get("mountPath").asString();
            Path folder = Files.createDirectories(root.resolve(path.substring(1)));
            JsonNode source =
                    named(spec().get("volumes"), mount.get("name").asString()).path("configMap");
            if (!source.isMissingNode()) {
                for (Map.Entry<String, JsonNode> file : manifest(
                                "ConfigMap", source.get("name").asString())
                        .get("data")
                        .properties()) {
                    Files.writeString(
                            folder.resolve(file.getKey()), file.getValue().asString());
                }
            }
            // The root may itself be below /tmp.
            if (!path.equals("/tmp")) {
                environment.replaceAll((name, value) -> value.replace(path, folder.toString()));
            }
        }
        return environment;
    }

    static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(one -> one.get("name").asString().equals(name))
                .reduce((one, other) -> {
                    throw new AssertionError(name + " is there twice");
                })
                .orElseThrow(() -> new AssertionError("No " + name + " in " + list));
    }
}

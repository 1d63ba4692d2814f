package io.rowcast.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(300)
class HelmChartTest {

    private static final String APPLICATION = """
            replicaCount: 3
            image: {repository: example/shop, digest: "sha256:%s"}
            imagePullSecrets: [{name: pull}]
            ports: {http: 9000, management: 9000}
            startupProbe: null
            shutdown: {delaySeconds: 7, requestsSeconds: 30, rowcastSeconds: 60}
            env: {JAVA_TOOL_OPTIONS: -Xmx1g, QUOTED: "a \\"b\\": #c"}
            secretEnv: {SERVER_PORT: {name: ports, key: http}}
            envFrom: [{secretRef: {name: more}}]
            podDisruptionBudget: {maxUnavailable: 34%%}
            serviceMonitor: {enabled: true, labels: {release: monitoring}}
            podLabels: {team: sales, app.kubernetes.io/name: other}
            podAnnotations: {note: "1"}
            serviceAccountName: shop
            volumes: [{name: keys, secret: {secretName: keys}}]
            volumeMounts: [{name: keys, mountPath: /etc/keys}]
            nodeSelector: {disk: fast}
            affinity: {nodeAffinity: {}}
            config:
              spring.datasource.password: ${SHOP_PASSWORD}
              management: {endpoints: {web: {exposure: {include: [health, prometheus, rowcast]}}}}
            """.formatted("a".repeat(64));

    @TempDir
    private Path folder;

    @Test
    void withItsDefaultsItLintsAndRunsUnprivileged() throws Exception {
        Chart chart = new Chart(folder, "");
        assertLints(chart);
        RenderedPod pod = new RenderedPod(chart.render());

        assertThat(pod.manifests())
                .extracting(one -> one.get("kind").asString())
                .containsExactlyInAnyOrder("ConfigMap", "Deployment", "PodDisruptionBudget", "Service");
        assertThat(pod.spec().at("/securityContext/runAsNonRoot").booleanValue())
                .isTrue();
        assertThat(pod.container().at("/securityContext/readOnlyRootFilesystem").booleanValue())
                .isTrue();
        for (String written : List.of(
                "/tmp",
                pod.variable("ROWCAST_DELIVERY_SPILLDIRECTORY").get("value").asString())) {
            assertThat(pod.container().get("volumeMounts").valueStream())
                    .anyMatch(mount -> mount.get("mountPath").asString().equals(written)
                            && RenderedPod.named(
                                            pod.spec().get("volumes"),
                                            mount.get("name").asString())
                                    .has("emptyDir"));
        }
        assertSelectsItsPods(pod);

        JsonNode security = pod.spec().get("securityContext");
        assertThat(Files.readString(Path.of("Dockerfile")))
                .contains(
                        "docker build -t " + pod.container().get("image").asString(),
                        "USER " + security.get("runAsUser") + ":" + security.get("runAsGroup"));
        assertThat(Files.readString(Path.of("pom.xml")))
                .contains("<version>" + pod.container().get("image").asString().split(":")[1] + "</version>");
    }

    @Test
    void anApplicationsValuesReachItsManifests() throws Exception {
        Chart chart = new Chart(folder, APPLICATION);
        assertLints(chart);
        RenderedPod pod = new RenderedPod(chart.render("--kube-version", "1.30.0"));
        JsonNode container = pod.container();

        assertThat(pod.deployment().at("/spec/replicas").intValue()).isEqualTo(3);
        assertThat(container.get("image").asString()).startsWith("example/shop@sha256:aaa");
        assertThat(container.get("ports")).hasSize(1);
        assertThat(pod.port(container.at("/readinessProbe/httpGet/port"))).isEqualTo(9000);
        assertThat(container.has("startupProbe")).isFalse();
        assertThat(pod.variable("JAVA_TOOL_OPTIONS").get("value").asString()).isEqualTo("-Xmx1g");
        assertThat(pod.variable("QUOTED").get("value").asString()).isEqualTo("a \"b\": #c");
        assertThat(pod.variable("SERVER_PORT").has("value")).isFalse();
        assertThat(container.get("env").toString()).doesNotContain("EXPOSURE");
        assertThat(pod.spec().propertyNames()).contains("imagePullSecrets", "serviceAccountName", "nodeSelector");
        assertThat(pod.spec().get("affinity").propertyNames()).containsExactly("nodeAffinity");
        assertThat(pod.manifest("PodDisruptionBudget", "shop-rowcast")
                        .at("/spec/maxUnavailable")
                        .asString())
                .isEqualTo("34%");
        assertSelectsItsPods(pod);

        JsonNode monitor = pod.manifest("ServiceMonitor", "shop-rowcast");
        assertThat(monitor.at("/metadata/labels/release").asString()).isEqualTo("monitoring");
        assertThat(pod.manifest("Service", "shop-rowcast-metrics")
                        .at("/metadata/labels")
                        .properties())
                .containsAll(monitor.at("/spec/selector/matchLabels").properties());

        assertThat(container.at("/lifecycle/preStop/sleep/seconds").intValue()).isEqualTo(7);
        assertThat(pod.variable("SPRING_LIFECYCLE_TIMEOUTPERSHUTDOWNPHASE").toString())
                .contains("30s");
        assertThat(pod.variable("ROWCAST_SHUTDOWNTIMEOUT").toString()).contains("60s");
        assertThat(pod.spec().get("terminationGracePeriodSeconds").intValue()).isGreaterThan(7 + 30 + 60);
        assertThat(new RenderedPod(chart.render("--kube-version", "1.29.0"))
                        .container()
                        .at("/lifecycle/preStop/exec/command"))
                .hasToString("[\"sleep\",\"7\"]");
    }

    @Test
    void valuesThatOnlyLookLikeSomethingElseAreTakenAsTheyAreMeant() throws Exception {
        RenderedPod pod = new RenderedPod(new Chart(folder, """
                fullnameOverride: "no"
                serviceMonitor: {enabled: true}
                env: {STORE_PASSWORD: $(SHOP_PASSWORD)}
                config:
                  management.endpoints.jmx.exposure.include: health
                  rowcast.http.queries: {reset-password: select id from resets}
                  rowcast.subscriptions: {paid: {on: [inserted]}}
                """).render());

        assertThat(pod.manifest("ConfigMap", "no").at("/data/application.yml").asString())
                .contains("\"on\":", "reset-password");
        assertThat(pod.manifest("Deployment", "no").toString()).contains("health,prometheus");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicas: 3                                                  | replicas
            replicaCount: -1                                             | replicaCount
            shutdown: {rowcastSeconds: 10s}                              | rowcastSeconds
            secretEnv: {SPRING_DATASOURCE_PASSWORD: swordfish}           | SPRING_DATASOURCE_PASSWORD
            config: {spring: {datasource: {password: swordfish}}}        | Name a Secret in secretEnv
            config: {rowcast.store.password: "1234"}                     | Name a Secret in secretEnv
            config: {spring.datasource.url: "jdbc:h2:shop;PASSWORD=sw"}  | Name a Secret in secretEnv
            config: {users: [{password: $wordfish}]}                     | config.users.password holds a password
            config: {url: "jdbc:postgresql:shop?sslpassword=sw"}         | config.url holds a password
            config: {jaas: 'PlainLoginModule required password="sw";'}   | config.jaas holds a password
            env: {SPRING_DATASOURCE_PASSWORD: swordfish}                 | env.SPRING_DATASOURCE_PASSWORD holds
            javaOptions: -Xmx1g -Djavax.net.ssl.keyStorePassword=sw      | javaOptions holds a password
            """)
    void wrongValuesAreRefusedByName(String values, String cause) throws Exception {
        Chart.Output output = new Chart(folder, values).template();

        assertThat(output.status()).isEqualTo(1);
        assertThat(output.errors()).contains(cause);
    }

    private static void assertLints(Chart chart) throws Exception {
        Chart.Output output = chart.lint();
        assertThat(output.status()).as(output.text() + output.errors()).isZero();
    }

    private static void assertSelectsItsPods(RenderedPod pod) {
        for (JsonNode selector : List.of(
                pod.deployment().at("/spec/selector/matchLabels"),
                pod.manifest("PodDisruptionBudget", "shop-rowcast").at("/spec/selector/matchLabels"),
                pod.manifest("Service", "shop-rowcast").at("/spec/selector"))) {
            assertThat(selector.properties())
                    .isNotEmpty()
                    .isSubsetOf(pod.deployment()
                            .at("/spec/template/metadata/labels")
                            .properties());
        }
    }
}

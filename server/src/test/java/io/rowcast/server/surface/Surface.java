package io.rowcast.server.surface;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.server.internal.match.MatchCommand;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.http.SubscriptionRoutes;
import io.rowcast.spring.internal.operations.RowcastEndpoint;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.ClassUtils;
import org.springframework.util.DigestUtils;
import org.springframework.web.bind.annotation.RequestMapping;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine.Model.CommandSpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** All that users can name in this build, one fact a line. */
final class Surface {

    private static final String CONFIGURED = "io.rowcast.spring.internal.listener.ConfiguredSubscriptions$Entry";

    private final SortedSet<String> facts = new TreeSet<>();

    private Surface() {}

    static SortedSet<String> read() throws IOException {
        Surface surface = new Surface();
        surface.addTypes();
        surface.addProperties();
        surface.addRoutes();
        surface.addCommandLine();
        surface.addScripts();
        surface.addChartValues("", new Yaml().load(Files.readString(Path.of("../helm/values.yaml"))));
        Stream.of(ErrorCode.values()).forEach(code -> surface.facts.add("code " + code));
        // Users' H2 databases have this name in their triggers.
        surface.facts.add("trigger " + ownPath(find("io/rowcast/**/H2ChangeTrigger.class")[0]));
        return surface.facts;
    }

    private static String ownPath(Resource file) throws IOException {
        String path = file.getURL().toString();
        return path.substring(path.lastIndexOf("io/rowcast/"));
    }

    private void addTypes() throws IOException {
        Set<String> published = Stream.of(SubscriptionEngine.class, Rowcast.class, MatchCommand.class)
                .map(Surface::origin)
                .collect(Collectors.toSet());
        for (Resource file : find("io/rowcast/**/*.class")) {
            String name = ownPath(file).replaceFirst("\\.class$", "");
            if (!name.contains("/internal/")) {
                Class<?> type = load(name.replace('/', '.'));
                if (published.contains(origin(type)) && JavaSurface.isVisible(type)) {
                    facts.addAll(JavaSurface.of(type));
                }
            }
        }
    }

    private void addProperties() throws IOException {
        for (Resource file : find("META-INF/spring-configuration-metadata.json")) {
            for (JsonNode property :
                    JsonMapper.shared().readTree(file.getContentAsByteArray()).path("properties")) {
                String name = property.get("name").asString();
                if (name.contains("rowcast.")) {
                    addProperty(name, property.get("type").asString());
                    if (property.has("defaultValue")) {
                        facts.add("property " + name + " defaults to " + property.get("defaultValue"));
                    }
                }
            }
        }
        for (RecordComponent option : load(CONFIGURED).getRecordComponents()) {
            if (!option.getName().equals("unquotedOn")) {
                addProperty(
                        "rowcast.subscriptions.*." + DataObjectPropertyName.toDashedForm(option.getName()),
                        option.getGenericType().getTypeName());
            }
        }
    }

    /** An enum's class may be renamed, but not its values. */
    private void addProperty(String name, String type) {
        if (type.startsWith("io.rowcast.")) {
            for (Object value : load(type).getEnumConstants()) {
                facts.add("property " + name + " takes " + value.toString().toLowerCase(Locale.ROOT));
            }
        } else {
            facts.add("property " + name + " is " + type.replaceAll("\\b[a-z]\\w*\\.", ""));
        }
    }

    private void addRoutes() {
        String base = mapping(SubscriptionRoutes.class).path()[0];
        for (Method method : SubscriptionRoutes.class.getDeclaredMethods()) {
            RequestMapping route = mapping(method);
            if (route != null) {
                Stream.of(route.path()).forEach(path -> facts.add("route " + route.method()[0] + " " + base + path));
            }
        }
        for (Method method : RowcastEndpoint.class.getDeclaredMethods()) {
            boolean reads = method.isAnnotationPresent(ReadOperation.class);
            if (reads || method.isAnnotationPresent(WriteOperation.class)) {
                Stream.of(method.getParameters())
                        .filter(parameter -> BeanUtils.isSimpleProperty(parameter.getType()))
                        .forEach(parameter -> facts.add("route " + (reads ? "GET" : "POST")
                                + " /actuator/rowcast takes " + parameter.getName()));
            }
        }
    }

    private static RequestMapping mapping(AnnotatedElement element) {
        return AnnotatedElementUtils.findMergedAnnotation(element, RequestMapping.class);
    }

    private void addCommandLine() {
        CommandSpec.forAnnotatedObject(BeanUtils.instantiateClass(MatchCommand.class))
                .options()
                .forEach(option -> Stream.of(option.names())
                        .forEach(name ->
                                facts.add("command match " + name + (option.required() ? JavaSurface.REQUIRED : ""))));
    }

    /** A store that has run a script never runs it again, so a change needs a new one. */
    private void addScripts() throws IOException {
        for (Resource script : find("io/rowcast/store/*/V*.sql")) {
            String statements =
                    script.getContentAsString(UTF_8).replaceAll("--.*", "").replaceAll("\\s+", " ");
            facts.add("script " + ownPath(script) + " "
                    + DigestUtils.md5DigestAsHex(statements.strip().getBytes(UTF_8)));
        }
    }

    private void addChartValues(String prefix, Map<?, ?> values) {
        values.forEach((name, value) -> {
            facts.add("chart " + prefix + name);
            if (prefix.isEmpty() && value instanceof Map<?, ?> inner) {
                addChartValues(name + ".", inner);
            }
        });
    }

    private static Resource[] find(String pattern) throws IOException {
        return new PathMatchingResourcePatternResolver().getResources("classpath*:" + pattern);
    }

    private static Class<?> load(String name) {
        return ClassUtils.resolveClassName(name, Surface.class.getClassLoader());
    }

    private static String origin(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation().toString();
    }
}

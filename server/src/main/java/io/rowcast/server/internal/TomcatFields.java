package io.rowcast.server.internal;

import java.lang.reflect.Field;
import java.util.Objects;
import org.springframework.util.ReflectionUtils;

/** Reaches the buffers that no setting does. The server ships its own Tomcat, and does not start if one has moved. */
final class TomcatFields {

    private TomcatFields() {}

    static Field open(Class<?> type, String name) {
        Field field = Objects.requireNonNull(ReflectionUtils.findField(type, name), name);
        ReflectionUtils.makeAccessible(field);
        return field;
    }
}

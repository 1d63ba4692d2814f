package io.rowcast.server.surface;

import static java.util.stream.Collectors.joining;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** What code outside may rely on in a type, one fact a line. A compatible change only adds lines. */
final class JavaSurface {

    /** Ends the line of a member that every implementation, or every use of an annotation, must have. */
    static final String REQUIRED = " [required]";

    private JavaSurface() {}

    static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getDeclaringClass() == null || isVisible(type.getDeclaringClass()));
    }

    static List<String> of(Class<?> type) {
        List<String> facts = new ArrayList<>();
        facts.add("is " + kind(type) + variables(type.getTypeParameters()));
        Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class && !type.isEnum() && !type.isAnnotation())
                .forEach(parent -> facts.add("is a " + parent.getTypeName()));
        if (type.isAnnotation()) {
            facts.add("is kept until " + type.getAnnotation(Retention.class).value());
            Stream.of(type.getAnnotation(Target.class).value()).forEach(target -> facts.add("goes on a " + target));
        } else if (isOpen(type)) {
            facts.add("can be extended");
        }
        visible(type.getDeclaredFields()).map(JavaSurface::describe).forEach(facts::add);
        visible(type.getDeclaredConstructors())
                .map(constructor -> "new" + signature(constructor))
                .forEach(facts::add);
        visible(type.getDeclaredMethods())
                .filter(method -> !ReflectionUtils.isObjectMethod(method))
                .map(JavaSurface::describe)
                .forEach(facts::add);
        return facts.stream()
                .map(fact -> type.getName() + " " + fact.replaceAll("\\bjava\\.(lang|util)\\.(?=[A-Z])", ""))
                .toList();
    }

    private static String kind(Class<?> type) {
        if (type.isInterface()) {
            return type.isAnnotation() ? "annotation" : "interface";
        }
        return type.isEnum() ? "enum" : "class";
    }

    private static boolean isOpen(Class<?> type) {
        return !Modifier.isFinal(type.getModifiers()) && !type.isSealed();
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static <M extends Member> Stream<M> visible(M[] members) {
        return Stream.of(members).filter(member -> !member.isSynthetic() && isVisible(member.getModifiers()));
    }

    /** A compiler copies a constant's value into its users. */
    private static String describe(Field field) {
        boolean constant = Modifier.isStatic(field.getModifiers())
                && (field.getType().isPrimitive() || field.getType() == String.class);
        return field.getName() + ": " + name(field.getAnnotatedType()) + access(field)
                + (constant ? " = " + ReflectionUtils.getField(field, null) : "");
    }

    private static String describe(Method method) {
        Object fallback = method.getDefaultValue();
        boolean required =
                Modifier.isAbstract(method.getModifiers()) && fallback == null && isOpen(method.getDeclaringClass());
        return method.getName() + signature(method) + ": " + name(method.getAnnotatedReturnType()) + access(method)
                + (fallback == null ? "" : " = " + Arrays.deepToString(new Object[] {fallback}))
                + (required ? REQUIRED : "");
    }

    private static String access(Member member) {
        int modifiers = member.getModifiers() & (Modifier.STATIC | Modifier.PROTECTED);
        return modifiers == 0 ? "" : " [" + Modifier.toString(modifiers) + "]";
    }

    private static String signature(Executable member) {
        return variables(member.getTypeParameters())
                + Stream.of(member.getAnnotatedParameterTypes())
                        .map(JavaSurface::name)
                        .collect(joining(", ", "(", member.isVarArgs() ? "...)" : ")"))
                + Stream.of(member.getGenericExceptionTypes())
                        .map(thrown -> " throws " + thrown.getTypeName())
                        .collect(joining());
    }

    private static String variables(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : Stream.of(variables)
                        .map(variable -> variable.getName()
                                + Stream.of(variable.getBounds())
                                        .filter(bound -> bound != Object.class)
                                        .map(Type::getTypeName)
                                        .map(bound -> " extends " + bound)
                                        .collect(joining()))
                        .collect(joining(", ", "<", ">"));
    }

    private static String name(AnnotatedType type) {
        return type.getType().getTypeName() + (type.isAnnotationPresent(Nullable.class) ? "?" : "");
    }
}

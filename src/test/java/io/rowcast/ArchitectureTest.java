package io.rowcast;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String INTERNAL = "io.rowcast.internal.";

    /** The part of the engine's API that is for the starter alone. */
    private static final String BRIDGE = INTERNAL + "bridge";

    private static final List<String> DIALECTS = List.of("postgres", "mysql", "sqlite", "h2");

    /** Every internal package but the bridge, in the order of the flow. Each may use only those before it. */
    private static final List<String> FLOW = List.of("""
            error position type catalog plan syntax dialect dialect.common
            dialect.postgres.value dialect.postgres.catalog dialect.postgres.ddl dialect.postgres.access
            dialect.postgres.function dialect.postgres.typing dialect.postgres.guard dialect.postgres.read dialect.postgres
            dialect.mysql.value dialect.mysql.typing dialect.mysql.catalog dialect.mysql.read dialect.mysql
            dialect.sqlite.value dialect.sqlite.function dialect.sqlite.typing dialect.sqlite.catalog dialect.sqlite.read
            dialect.sqlite
            dialect.h2.value dialect.h2.typing dialect.h2.catalog dialect.h2.read dialect.h2
            sql.parse sql.bind sql.layout sql read
            vm template index result totals operator stage queue answer fold retain compile match
            """.split("\\s+"));

    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("throwaway"))
            .importPackages("io.rowcast");

    @Test
    void stagesDependInTheOrderOfTheFlow() {
        for (int i = 0; i < FLOW.size(); i++) {
            String[] later = Stream.concat(
                            FLOW.stream().skip(i + 1).map(stage -> INTERNAL + stage),
                            Stream.of("io.rowcast.engine", "io.rowcast.cdc", BRIDGE))
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage(INTERNAL + FLOW.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(later)
                    .check(CORE);
        }
        classes()
                .that()
                .resideInAPackage(INTERNAL + ".")
                .should()
                .resideInAnyPackage(FLOW.stream().map(stage -> INTERNAL + stage).toArray(String[]::new))
                .orShould()
                .resideInAPackage(BRIDGE)
                .check(CORE);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(resideInAPackage("io.rowcast.engine"), resideInAPackage(BRIDGE))
                .check(CORE);
    }

    @Test
    void coreUsesNoFramework() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "",
                        "java..",
                        "javax.crypto..",
                        "io.rowcast..",
                        "org.jspecify..",
                        "net.sf.jsqlparser..",
                        "tools.jackson.core..",
                        "it.unimi.dsi.fastutil..")
                .check(CORE);
    }

    @Test
    void parserTypesStopAtTheSyntax() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNAL + "sql.parse")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("net.sf.jsqlparser..")
                .check(CORE);
    }

    @Test
    void streamParsersUseNoStageOfTheEngine() {
        noClasses()
                .that()
                .resideInAPackage("io.rowcast.cdc")
                .should()
                .dependOnClassesThat(resideInAPackage(INTERNAL + ".")
                        .and(not(resideInAnyPackage(INTERNAL + "error", INTERNAL + "position", BRIDGE))))
                .check(CORE);
    }

    @Test
    void onlyTheCatalogKnowsWhichDialectsThereAre() {
        for (String name : DIALECTS) {
            String own = INTERNAL + "dialect." + name + "..";
            noClasses()
                    .that()
                    .resideOutsideOfPackage(own)
                    .and()
                    .doNotHaveFullyQualifiedName("io.rowcast.engine.Catalog")
                    .should()
                    .dependOnClassesThat(resideInAPackage(own))
                    .check(CORE);
        }
    }

    @Test
    void engineReadsNoClock() {
        Set<String> clockReads = Set.of("now", "currentTimeMillis", "nanoTime");

        // A read times its own I/O and waits, on a thread that is not the engine's.
        assertThat(CORE.stream()
                        .filter(type -> !Set.of("ReadTimer", "LogTail").contains(type.getSimpleName()))
                        .flatMap(type -> type.getMethodCallsFromSelf().stream()))
                .isNotEmpty()
                .noneMatch(call -> call.getTargetOwner().isEquivalentTo(Clock.class)
                        || (call.getTargetOwner().getPackageName().startsWith("java.")
                                && clockReads.contains(call.getName())));
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CORE.stream().map(JavaClass::getPackage).distinct())
                .allMatch(pkg -> pkg.isAnnotatedWith(NullMarked.class));
    }

    @Test
    void publicSignaturesShowNoInternalType() {
        assertThat(CORE.stream()
                        .filter(type -> !type.getName().startsWith(INTERNAL))
                        .map(JavaClass::reflect)
                        .filter(type -> Modifier.isPublic(type.getModifiers()))
                        .flatMap(ArchitectureTest::signatures))
                .isNotEmpty()
                .noneMatch(signature -> signature.contains(INTERNAL));
    }

    private static Stream<String> signatures(Class<?> type) {
        return Stream.of(
                        Stream.<Executable[]>of(type.getMethods(), type.getConstructors())
                                .flatMap(Stream::of)
                                .map(Executable::toGenericString),
                        Stream.of(type.getFields()).map(Field::toGenericString),
                        Stream.concat(
                                        Stream.of(type.getGenericInterfaces()),
                                        Stream.ofNullable(type.getGenericSuperclass()))
                                .map(Type::getTypeName))
                .flatMap(Function.identity());
    }
}

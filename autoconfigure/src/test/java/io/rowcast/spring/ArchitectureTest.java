package io.rowcast.spring;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

class ArchitectureTest {

    private static final String INTERNAL = "io.rowcast.spring.internal.";

    /** Every internal package, in the order of the flow. Each may use only those before it. */
    private static final List<String> FLOW = List.of("""
            setup source setup.postgres source.slot source.driver source.binlog source.debezium source.debezium.binlog
            source.triggers source.kafka source.pieces capture
            definition mapping jpa read store.database store.run store post cluster delivery ledger durable
            plan live
            json kafka kafka.cluster listener http operations
            """.split("\\s+"));

    private static final JavaClasses STARTER = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.rowcast.spring");

    @Test
    void stagesDependInTheOrderOfTheFlow() {
        List<String> packages = FLOW.stream().map(stage -> INTERNAL + stage).toList();
        for (int i = 0; i + 1 < packages.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage(packages.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages.stream().skip(i + 1).toArray(String[]::new))
                    .check(STARTER);
        }
        classes()
                .that()
                .resideInAPackage(INTERNAL + ".")
                .should()
                .resideInAnyPackage(packages.toArray(String[]::new))
                .check(STARTER);
        slices().matching("io.rowcast.(**)").should().beFreeOfCycles().check(STARTER);
    }

    @Test
    void starterUsesOnlyThePublicEngineAndItsBridge() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("io.rowcast.internal..")
                        .and(not(resideInAPackage("io.rowcast.internal.bridge"))))
                .check(STARTER);
    }

    @Test
    void debeziumStaysInItsSource() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNAL + "source.debezium..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.debezium..", "org.apache.kafka.connect..")
                .check(STARTER);
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        INTERNAL + "source.debezium..", INTERNAL + "source.kafka..", INTERNAL + "kafka..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(STARTER);
    }

    @Test
    void actuatorAndMetersStayOptional() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.Rowcast(Health|Metrics|Meters|Endpoint|Operations\\w+\\$Endpoint).*")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework.boot.actuate..",
                        "org.springframework.boot.health..",
                        "io.micrometer.core..")
                .check(STARTER);
    }

    @Test
    void publicTypesShowNoInternalType() {
        noClasses()
                .that()
                .resideInAPackage("io.rowcast.spring")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(FLOW.stream()
                        .filter(stage -> !stage.equals("definition"))
                        .map(stage -> INTERNAL + stage)
                        .toArray(String[]::new))
                .check(STARTER);
        noMethods().that().areAnnotatedWith(Bean.class).should().bePublic().check(STARTER);
        assertThat(STARTER.stream()
                        .filter(type -> !type.getName().startsWith(INTERNAL))
                        .flatMap(type -> Stream.of(type.reflect().getMethods())))
                .isNotEmpty()
                .noneMatch(method -> method.toGenericString().contains(INTERNAL));
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(STARTER.stream().map(JavaClass::getPackage).distinct())
                .allMatch(pkg -> pkg.isAnnotatedWith(NullMarked.class));
    }
}

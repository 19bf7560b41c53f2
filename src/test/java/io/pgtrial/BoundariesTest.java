package io.pgtrial;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.CompositeArchRule;
import org.junit.jupiter.api.Test;

class BoundariesTest {
  @Test
  void partsDependOnEachOtherOnlyAsTheArchitectureSays() {
    JavaClasses source =
        new ClassFileImporter()
            .withImportOption(
                location ->
                    !location.contains("test-classes")
                        && !location.contains("benchmarks")
                        && !location.contains("-tests.jar"))
            .importPackages("io.pgtrial");

    CompositeArchRule.of(
            layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("api-spec")
                .definedBy("io.pgtrial.api..")
                .layer("launch")
                .definedBy("io.pgtrial.launch..")
                .layer("postgres")
                .definedBy("io.pgtrial.postgres..")
                .layer("service")
                .definedBy("io.pgtrial.service..")
                .layer("agent")
                .definedBy("io.pgtrial.agent..")
                .layer("driver")
                .definedBy("io.pgtrial.driver..")
                .layer("cli")
                .definedBy("io.pgtrial.cli..")
                .layer("disk")
                .definedBy("io.pgtrial.disk..")
                .whereLayer("disk")
                .mayOnlyBeAccessedByLayers("agent", "cli")
                .whereLayer("api-spec")
                .mayOnlyBeAccessedByLayers("launch", "service", "driver", "agent", "cli")
                .whereLayer("driver")
                .mayOnlyBeAccessedByLayers("agent")
                .whereLayer("launch")
                .mayOnlyBeAccessedByLayers("service", "agent", "cli")
                .whereLayer("postgres")
                .mayOnlyBeAccessedByLayers("service", "agent")
                .whereLayer("service")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("agent")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer())
        .and(slices().matching("io.pgtrial.(**)").should().beFreeOfCycles())
        .and(
            noClasses()
                .that()
                .resideOutsideOfPackage("io.pgtrial.service..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework.."))
        .and(
            noClasses()
                .that()
                .resideOutsideOfPackage("io.pgtrial.driver.jdbc")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.postgresql.core..")
                .because("pgjdbc's internals may change with any upgrade"))
        .and(
            noClasses()
                .that()
                .resideInAPackage("io.pgtrial.driver..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.pgtrial.api.client..")
                .because("the driver only drives load"))
        .check(source);
  }
}

package io.zarrjet.spark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /// Spark cannot go on the module path, so the compiler does not hold this module to the core's exports.
    @Test
    void onlyTheCoresExportedPackagesAreUsed() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.zarrjet",
                        "io.zarrjet.cf",
                        "io.zarrjet.cli.syntax",
                        "io.zarrjet.compute",
                        "io.zarrjet.compute.share",
                        "io.zarrjet.copy",
                        "io.zarrjet.dataset",
                        "io.zarrjet.io",
                        "io.zarrjet.nd",
                        "io.zarrjet.search",
                        "io.zarrjet.store",
                        "io.zarrjet.spark..",
                        "org.apache.spark..",
                        "org.jspecify..",
                        "org.slf4j",
                        "scala..",
                        "java..",
                        "")
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("io.zarrjet.spark"));
    }
}

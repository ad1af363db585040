package io.zarrjet.cli;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameStartingWith;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.zarrjet.Zarr;
import io.zarrjet.npy.Npy;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class CommandPackagesTest {
    private static final JavaClasses CLI = new ClassFileImporter()
            .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void importsPointOneWay() {
        slices().matching("io.zarrjet.(**)").should().beFreeOfCycles().check(CLI);
    }

    /// The commands for openPMD are about that standard. All others take what the opener gives.
    @Test
    void noCommandOpensAFormatByItself() {
        noClasses()
                .that()
                .resideInAPackage("io.zarrjet.cli.read..")
                .should()
                .callMethodWhere(target(nameStartingWith("open"))
                        .and(target(owner(assignableTo(Zarr.class).or(assignableTo(Npy.class))))))
                .check(CLI);
        noClasses()
                .that()
                .resideOutsideOfPackage("io.zarrjet.cli.openpmd")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.zarrjet.openpmd..", "io.zarrjet.hdf5..")
                .check(CLI);
    }

    /// The modules are whichever of ours the class path holds, so that a new one is covered too.
    @Test
    void noTwoClassesOfTheCommandLineAndItsModulesShareAName() {
        Set<String> paths = new TreeSet<>();
        // Only the files' names are wanted, so the importer is told to parse none.
        var _ = new ClassFileImporter()
                .withImportOption(file -> {
                    String uri = file.asURI().toString();
                    if (uri.matches(".*/\\w+\\.class")
                            && !uri.contains("test-classes")
                            && !uri.contains("-tests.jar")) {
                        paths.add(uri.substring(uri.lastIndexOf("io/zarrjet/") + "io/zarrjet/".length()));
                    }
                    return !uri.endsWith(".class");
                })
                .importPackages("io.zarrjet");
        assertThat(paths).contains("Zarr.class", "cli/Main.class");
        assertThat(paths.stream().map(path -> path.split("/", 2)[0])).contains("hdf5", "s3", "tiff");
        assertThat(paths.stream().map(path -> path.substring(path.lastIndexOf('/') + 1)))
                .doesNotHaveDuplicates();
    }

    /// Spark's jar holds this package, and no other of the command line.
    @Test
    void theSyntaxNeedsOnlyPicocliAndTheCore() {
        classes()
                .that()
                .resideInAPackage("io.zarrjet.cli.syntax")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.zarrjet.cli.syntax",
                        "io.zarrjet",
                        "io.zarrjet.copy",
                        "io.zarrjet.dataset",
                        "io.zarrjet.io",
                        "io.zarrjet.join",
                        "io.zarrjet.nd",
                        "io.zarrjet.store",
                        "picocli",
                        "org.jspecify..",
                        "java..",
                        "")
                .check(CLI);
    }
}

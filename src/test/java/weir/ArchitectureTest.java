package weir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package may use those of its own line and the lines above it, but never in a circle. */
    private static final List<String> LAYERS = List.of(
            "value",
            "time json yaml",
            "filter codec",
            "store",
            "table reference lookup message",
            "format",
            "window merge expression sensor",
            "counter",
            "aggregate",
            "lineage",
            "fold",
            "row plan",
            "engine",
            "backfill",
            "query",
            "registry",
            "config importer",
            "schema",
            "file kafka",
            "http demo",
            "cli");

    private static final int CORE_LAYERS = LAYERS.indexOf("query") + 1;
    private static final JavaClasses WEIR = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("weir");

    private static String[] packages(int from, int to) {
        return LAYERS.subList(from, to).stream()
                .flatMap(layer -> Stream.of(layer.split(" ")))
                .map(name -> "weir." + name + "..")
                .toArray(String[]::new);
    }

    @Test
    void everyPackageHasItsLayer() {
        classes().should().resideInAnyPackage(packages(0, LAYERS.size())).check(WEIR);
    }

    @Test
    void noLayerUsesALaterOne() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(layer - 1, layer))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(layer, LAYERS.size()))
                    .allowEmptyShould(true)
                    .check(WEIR);
        }
        slices().matching("weir.(*)..").should().beFreeOfCycles().check(WEIR);
        slices().matching("weir.kafka.(*)").should().beFreeOfCycles().check(WEIR);
        slices().matching("weir.engine.(**)").should().beFreeOfCycles().check(WEIR);
    }

    @Test
    void theEngineKnowsNoKindOfWindow() {
        noClasses()
                .that()
                .resideInAnyPackage("weir.engine", "weir.engine.state")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("weir.engine.operators..", "weir.window")
                .check(WEIR);
    }

    @Test
    void noOperatorKnowsAnother() {
        slices().matching("weir.engine.operators.(*)")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(
                        DescribedPredicate.alwaysTrue(),
                        JavaClass.Predicates.resideInAPackage("weir.engine.operators.window"))
                .check(WEIR);
    }

    @Test
    void everyPackageSaysItsJob() {
        assertThat(WEIR.stream().map(JavaClass::getPackageName).distinct())
                .allSatisfy(name -> assertThat(Path.of("src/main/java", name.replace('.', '/'), "package-info.java"))
                        .content()
                        .startsWith("/**"));
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(WEIR.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
                .filteredOn(name -> !name.equals("package-info"))
                .doesNotHaveDuplicates();
    }

    @Test
    void noNestedClassHasTheNameOfATopLevelOne() {
        assertThat(WEIR.stream().filter(JavaClass::isMemberClass).map(JavaClass::getSimpleName))
                .doesNotContainAnyElementsOf(WEIR.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .toList());
    }

    @Test
    void onlyTheDriverAndTheDemoKnowKafka() {
        noClasses()
                .that()
                .resideOutsideOfPackages("weir.kafka..", "weir.demo..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "kafka..")
                .check(WEIR);
    }

    @Test
    void onlyTheWorkaroundsUseKafkasInternals() {
        noClasses()
                .that()
                .resideOutsideOfPackage("weir.kafka.workarounds")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.kafka..internals..",
                        "org.apache.kafka..internal..",
                        "org.apache.kafka.common.message..",
                        "org.apache.kafka.common.protocol..",
                        "org.apache.kafka.common.requests..")
                .orShould()
                .dependOnClassesThat()
                .haveFullyQualifiedName("org.apache.kafka.common.utils.Utils")
                .check(WEIR);
        noClasses()
                .that()
                .doNotHaveSimpleName("EmbeddedBroker")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("kafka..", "org.apache.kafka.server..", "org.apache.kafka.metadata..")
                .check(WEIR);
    }

    @Test
    void theCoreReadsNoClock() {
        DescribedPredicate<JavaCall<?>> readsClock = DescribedPredicate.describe(
                "a clock is read",
                call -> call.getTarget()
                        .getFullName()
                        .matches(
                                "java\\.lang\\.System\\.(currentTimeMillis|nanoTime).*|java\\.time\\.(\\w+\\.now|Clock\\.).*"
                                        + "|java\\.util\\.(Date|Calendar)\\..*"));
        noClasses()
                .that()
                .resideInAnyPackage(packages(0, CORE_LAYERS))
                .should()
                .callCodeUnitWhere(readsClock)
                .check(WEIR);
    }
}

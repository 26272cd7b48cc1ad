package weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import weir.testing.Configs;

/** Holds the manual to the product. A block whose first line names a file is saved; a console block is run. */
class ManualIT {
    private static final Pattern BLOCK =
            Pattern.compile("^```(\\w+) ?(\\S*)\\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("docs"))) {
            return Stream.concat(Stream.of(Path.of("README.md"), Path.of("config", "README.md")), docs)
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static List<MatchResult> find(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(Files.readString(page)).results().toList();
    }

    @Test
    void theTutorialPrintsWhatItSays(@TempDir Path folder) throws Exception {
        Files.createSymbolicLink(folder.resolve("bin"), Path.of("bin").toAbsolutePath());
        int commands = 0;
        for (MatchResult block : find(BLOCK, Path.of("docs", "tutorial.md"))) {
            if (!block.group(2).isEmpty()) {
                Files.writeString(folder.resolve(block.group(2)), block.group(3));
            } else if (block.group(1).equals("console")) {
                List<String> lines = block.group(3).lines().toList();
                ProcessBuilder shell =
                        new ProcessBuilder("sh", "-c", lines.get(0).substring(2)).directory(folder.toFile());
                shell.environment().put("WEIR_NO_BUILD", "1");
                Process command = shell.start();
                String printed = new String(command.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
                assertThat(printed.lines()).as(lines.get(0)).containsExactlyElementsOf(lines.subList(1, lines.size()));
                assertThat(command.waitFor()).isZero();
                commands++;
            }
        }
        assertThat(commands).isPositive();
    }

    @Test
    void everyWholeConfigLoads() throws IOException {
        List<String> configs = new ArrayList<>();
        for (Path page : pages()) {
            find(BLOCK, page).stream()
                    .map(block -> block.group(3))
                    .filter(text -> text.startsWith("pipelines:\n") && !text.contains("catalog:"))
                    .forEach(configs::add);
        }
        assertThat(configs)
                .isNotEmpty()
                .allSatisfy(text -> assertThat(Configs.parse(text).pipelines()).isNotEmpty());
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        for (Path page : pages()) {
            for (MatchResult link : find(LINK, page)) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (!link.group(2).isEmpty()) {
                    assertThat(Files.readAllLines(target).stream()
                                    .filter(line -> line.startsWith("#"))
                                    .map(ManualIT::anchor))
                            .as("a link in %s", page)
                            .contains(link.group(2));
                }
            }
        }
    }

    private static String anchor(String heading) {
        return heading.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT);
    }

    @Test
    void theReferenceHasEveryCommandAndOption() throws IOException {
        assertListed(Main.commandLine(), Files.readAllLines(Path.of("docs", "commands.md")));
    }

    private static void assertListed(CommandLine command, List<String> lines) {
        if (command.getSubcommands().isEmpty() && !command.getCommandName().equals("help")) {
            String start = "| `" + command.getCommandSpec().qualifiedName();
            String line = lines.stream()
                    .filter(one -> one.startsWith(start))
                    .findFirst()
                    .orElse("");
            assertThat(line).as(start).isNotEmpty();
            command.getCommandSpec().options().stream()
                    .filter(option -> !option.usageHelp() && !option.versionHelp())
                    .forEach(option -> assertThat(line).contains("`" + option.longestName() + "`"));
        }
        command.getSubcommands().values().forEach(inner -> assertListed(inner, lines));
    }
}

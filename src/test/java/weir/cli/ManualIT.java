package weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import weir.testing.Configs;

/** Holds the manual to the product. A block whose first line names a file is saved; a console block is run. */
class ManualIT {
    private static final Pattern BLOCK =
            Pattern.compile("^```(\\w+) ?(\\S*)\\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of("README.md", "CHANGELOG.md", "config/README.md")
                                    .map(Path::of),
                            docs)
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static List<MatchResult> find(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(Files.readString(page)).results().toList();
    }

    static List<Path> guides() throws IOException {
        return pages().stream()
                .filter(page -> page.startsWith("docs/guides") || page.endsWith("tutorial.md"))
                .toList();
    }

    /** A command that fails is shown with its standard error, and with its status after {@code echo $?}. */
    @ParameterizedTest
    @MethodSource("guides")
    void aGuidePrintsWhatItSays(Path guide, @TempDir Path folder) throws IOException {
        int commands = 0;
        for (MatchResult block : find(BLOCK, guide)) {
            if (!block.group(2).isEmpty()) {
                Path file = Files.writeString(folder.resolve(block.group(2)), block.group(3));
                if (!guide.endsWith("tutorial.md") && block.group(3).startsWith("pipelines:\n")) {
                    assertThat(transcript("$ bin/weir check " + file.getFileName(), folder))
                            .doesNotContain("$ echo $?");
                }
            } else if (block.group(1).equals("console")) {
                String command = block.group(3).lines().findFirst().orElseThrow();
                assertThat(transcript(command, folder)).isEqualTo(block.group(3));
                commands++;
            }
        }
        assertThat(commands).isPositive();
    }

    /** Runs the command in this process, since a JVM for each would take longer than all the rest. */
    private static String transcript(String command, Path folder) {
        assertThat(command).matches("\\$ bin/weir [\\w ./-]+");
        String[] arguments = Stream.of(command.split(" "))
                .skip(2)
                .map(word -> Files.exists(folder.resolve(word))
                        ? folder.resolve(word).toString()
                        : word)
                .toArray(String[]::new);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        StringWriter errors = new StringWriter();
        CommandLine weir = Main.commandLine()
                .setOut(new PrintWriter(out, true, StandardCharsets.UTF_8))
                .setErr(new PrintWriter(errors, true));
        weir.getSubcommands().get("run").<RunCommand>getCommand().printTo(out);
        // Some commands turn the log off, and later tests share it.
        Logger log = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        Level level = log.getLevel();
        int status = weir.execute(arguments);
        log.setLevel(level);
        String printed = command + "\n" + out.toString(StandardCharsets.UTF_8);
        return status == Exit.DONE ? printed : printed + errors + "$ echo $?\n" + status + "\n";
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

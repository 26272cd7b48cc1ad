package weir.testing;

import java.util.Map;
import weir.config.ConfigFile;
import weir.config.Purpose;
import weir.config.ServiceSettings;

/** Settings from YAML text. */
public final class Configs {
    /** For a {@link Rig}. More settings of the pipeline, and more pipelines, may be appended. */
    public static final String SUMS = """
            pipelines:
              - name: sums
                input: {topic: @in, key: id, time: ts}
                window: {size: 1m}
                aggregates: {total: sum(v)}
                output: {topic: @out}
            """;

    private Configs() {}

    /** @param yaml a whole config, or the settings of one pipeline as a block and without its name */
    public static ServiceSettings parse(String yaml) {
        return parseAsGiven(withEarlyTimes(yaml));
    }

    /** Many tests count seconds from 0, which {@code not_before} must allow. A config that sets it is left alone. */
    public static String withEarlyTimes(String yaml) {
        return yaml.contains("not_before")
                ? yaml
                : yaml.replaceAll("(input: \\{[^\\n]*?)\\btime: ", "$1not_before: 1900-01-01, time: ")
                        .replaceAll("(?m)^( +)time: ", "$1not_before: 1900-01-01\n$1time: ");
    }

    /** As {@link #parse}, with the default {@code not_before}. */
    public static ServiceSettings parseAsGiven(String yaml) {
        boolean whole = yaml.lines().anyMatch(line -> line.startsWith("pipelines:"));
        String config = whole ? yaml : "pipelines:\n  - name: test\n" + yaml.indent(4);
        return ConfigFile.parse("test.yaml", config, Map.of(), Purpose.RUN);
    }
}

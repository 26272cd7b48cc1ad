package weir.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import weir.testing.Rig;

/** The two configs between which the service changes. They differ in one aggregate. */
record Configs(Path plain, Path extended) {
    /** Those whose rows are compared with what {@code weir run} prints. */
    static final List<String> PIPELINES = List.of("minutes", "quarters", "cycles", "latest");

    static final List<String> READING_THE_INPUT = List.of("minutes", "cycles", "latest", RunsAudit.PIPELINE);
    static final List<String> ARCHIVED = List.of("minutes", "quarters");

    /** The aggregate of {@code minutes} that only the extended config has. */
    static final String EXTRA = "extra";

    static Configs writtenBy(Rig rig) throws IOException {
        String extended = Files.readString(Path.of("src/test/resources/faults/config.yaml"));
        String plain = extended.lines()
                .filter(line -> !line.strip().startsWith(EXTRA + ":"))
                .collect(Collectors.joining("\n"));
        return new Configs(rig.config(plain), rig.config(extended));
    }

    Path otherThan(Path config) {
        return config.equals(plain) ? extended : plain;
    }
}

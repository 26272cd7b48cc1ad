package weir.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.testing.Messages;

/**
 * Runs one of the {@link Targets} under Jazzer:
 *
 * <pre>
 * mvn -q -Dquick test-compile dependency:build-classpath -Dmdep.outputFile=target/test.classpath
 * mvn -q dependency:copy -Dartifact=com.code-intelligence:jazzer:0.30.0 -DoutputDirectory=target/jazzer
 * mvn -q dependency:copy -Dartifact=com.code-intelligence:jazzer-api:0.30.0 -DoutputDirectory=target/jazzer
 * CP="target/jazzer/*:target/classes:target/test-classes:$(cat target/test.classpath)"
 * java -cp "$CP" weir.fuzz.Fuzzer target/corpus
 * java -cp "$CP" com.code_intelligence.jazzer.Jazzer --target_class=weir.fuzz.Fuzzer --target_args=path \
 *   '--instrumentation_includes=weir.**' -max_total_time=120 target/corpus/path
 * </pre>
 */
public final class Fuzzer {
    static final List<String> TARGETS = List.of(
            "path", "length", "call", "time", "pattern", "number", "state", "message", "frame", "kcat", "container");

    private static String target;

    private Fuzzer() {}

    public static void fuzzerInitialize(String[] arguments) {
        target = arguments[0];
        // Loading the classes must not count against the time limit of the first input.
        fuzzerTestOneInput(samples(target).get(0));
    }

    public static void fuzzerTestOneInput(byte[] input) {
        Targets.run(target, input);
    }

    /** Writes each target's samples into a folder of its own under the given one. */
    public static void main(String[] arguments) throws IOException {
        for (String name : TARGETS) {
            Path folder = Files.createDirectories(Path.of(arguments[0], name));
            List<byte[]> samples = samples(name);
            for (int at = 0; at < samples.size(); at++) {
                Files.write(folder.resolve("sample-" + at), samples.get(at));
            }
        }
    }

    /** Inputs that the target accepts. */
    static List<byte[]> samples(String name) {
        return switch (name) {
            case "path" ->
                texts(".a.b[0][-12]", "p.\"x.\\\"y\"", "[\"a-b\"]['c']", "$key.id", "$key", "$header.a.b", "$topic");
            case "length" -> texts("1h30m", "1.5 days", "P1Y2M3DT4H5M6.5S", "999y", "250 µs");
            case "call" ->
                texts(
                        "n\ncount()",
                        "a.*_x\nAVG(p.*, w)",
                        "r\npercentile(\"a,b\", 99.9)",
                        "e\nintegral(x[0], 1h)",
                        "d\nduration(s, 'on')",
                        "u\nincrease(c, 65536)");
            case "time" ->
                texts(
                        "2024-02-29T23:59:59.123456789+05:30",
                        "2024-02-29T00:00Z",
                        "20240229T2359-0800",
                        "2024-12-31 7:05:60,5 UTC",
                        "2024-06-01T10:00+02:00[Europe/Rome]",
                        "1700000000.25",
                        "-1e9",
                        "1700000000000000000");
            case "pattern" ->
                texts(
                        "dd.MM.yyyy HH:mm\n31.12.2024 23:59",
                        "M/d/yy h:mm a VV\n1/2/24 3:04 PM Asia/Tokyo",
                        "epoch_ms\n12",
                        "uuuu-DDD['T'HH:mm:ss.SSSXXX]\n2024-366T01:02:03.456+01:00");
            case "number" -> texts("-12", "+.5e-3", "200.", " 9223372036854775808 ", "1.7976931348623157E308");
            case "frame" -> BinaryTargets.frames();
            case "kcat" -> BinaryTargets.kcatLines();
            case "container" -> BinaryTargets.containers();
            case "state" -> StateTarget.samples();
            default ->
                IntStream.range(0, MessageTarget.PIPELINES.size())
                        .mapToObj(MessageTarget::sample)
                        .toList();
        };
    }

    private static List<byte[]> texts(String... texts) {
        return Stream.of(texts).map(Messages::utf8).toList();
    }
}

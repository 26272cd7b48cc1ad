package weir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.NewTopic;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import weir.config.ConfigFile;
import weir.config.Purpose;

/**
 * One test's topics, files and services, all of which end with it: {@code @RegisterExtension final Rig rig = new Rig();}
 * A failed test shows the logs of its processes.
 *
 * <p>A config here has no {@code kafka} section, which comes from the rig's variables, and writes {@code @in} for the
 * topic that {@code topic("in", 3)} makes or {@code view("in")} reads.
 */
public final class Rig implements AfterEachCallback {
    /** Only a failing test waits this long. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("weir.patience", 180));

    private static final AtomicInteger RIGS = new AtomicInteger();

    private final String id = "t" + RIGS.incrementAndGet();
    private final Path folder =
            Path.of("target", "rigs", ProcessHandle.current().pid() + "-" + id).toAbsolutePath();
    private final Map<String, String> variables = new HashMap<>();
    private final Deque<AutoCloseable> running = new ArrayDeque<>();
    private int files;

    /** Repeats the assertions until they hold. */
    public static void eventually(ThrowingRunnable assertions) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200))
                .atMost(PATIENCE)
                .untilAsserted(assertions);
    }

    /** The {@code application.id}. */
    public String id() {
        return id;
    }

    /** The full name of one of this test's topics. Those that weir names after its application id have this form too. */
    public String name(String topic) {
        return id + "-" + topic;
    }

    public Topic topic(String name, int partitions) {
        return topic(name, partitions, Map.of());
    }

    public Topic topic(String name, int partitions, Map<String, String> settings) {
        NewTopic topic = new NewTopic(name(name), partitions, (short) 1).configs(settings);
        SharedBroker.await(SharedBroker.admin().createTopics(List.of(topic)).all());
        eventually(() -> assertThat(
                        SharedBroker.await(SharedBroker.admin().listTopics().names()))
                .contains(topic.name()));
        return new Topic(topic.name());
    }

    public TopicView view(String topic) {
        return closing(new TopicView(SharedBroker.address(), name(topic)));
    }

    public TopicView deadLetters() {
        return view("dead-letters");
    }

    /** Sets a variable, such as {@code KAFKA_NUM_STANDBY_REPLICAS} or {@code WEIR_JAVA_OPTS}, for what starts later. */
    public Rig variable(String name, String value) {
        variables.put(name, value);
        return this;
    }

    public Path file(String name, String text) {
        try {
            return Files.writeString(Files.createDirectories(folder).resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a config beside the rig's other files. It listens on a free port unless it has {@code http}. */
    public Path config(String yaml) {
        String http = yaml.lines().anyMatch(line -> line.startsWith("http:")) ? "" : "\nhttp: {port: 0}\n";
        return file(
                "config-" + ++files + ".yaml",
                Configs.withEarlyTimes(yaml).replaceAll("(?<!\\w)@(?=\\w)", id + "-") + http);
    }

    public LocalService start(String yaml) {
        return start(yaml, "first");
    }

    /** Starts a service in this JVM and returns at once. An instance of the same name finds the same state folder. */
    public LocalService start(String yaml, String instance) {
        return closing(new LocalService(ConfigFile.load(config(yaml), environment(instance), Purpose.SERVE)));
    }

    public WeirProcess serve(String yaml) {
        return serve(yaml, "first");
    }

    /** As {@link #start(String, String)}, in a process of its own. */
    public WeirProcess serve(String yaml, String instance) {
        return spawn(environment(instance), List.of("serve", config(yaml).toString()));
    }

    /** Runs {@code bin/weir} to its end, with the variables that lead to this test's broker and application. */
    public WeirProcess run(Object... arguments) {
        WeirProcess process = spawn(
                environment("command"),
                Arrays.stream(arguments).map(String::valueOf).toList());
        process.status();
        return process;
    }

    /** Starts {@code bin/weir} with none but the variables that the test has set, and without the shared broker. */
    public WeirProcess launch(Object... arguments) {
        return spawn(variables, Arrays.stream(arguments).map(String::valueOf).toList());
    }

    public Map<String, String> environment(String instance) {
        Map<String, String> environment = new HashMap<>(Map.of(
                "KAFKA_BOOTSTRAP_SERVERS", SharedBroker.address(),
                "KAFKA_APPLICATION_ID", id,
                "KAFKA_STATE_DIR", folder.resolve("state-" + instance).toString()));
        environment.putAll(variables);
        return environment;
    }

    private WeirProcess spawn(Map<String, String> environment, List<String> arguments) {
        try {
            Path own = Files.createDirectories(folder.resolve("process-" + ++files));
            return closing(new WeirProcess(own, environment, arguments));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has it closed when the test ends. */
    public <T extends AutoCloseable> T closing(T resource) {
        running.push(resource);
        return resource;
    }

    @Override
    public void afterEach(ExtensionContext test) throws Exception {
        for (AutoCloseable resource : running) {
            resource.close();
            if (test.getExecutionException().isPresent() && resource instanceof WeirProcess process) {
                System.err.println("--- " + process + "\n" + process.log());
            }
        }
        FileUtils.deleteDirectory(folder.toFile());
    }
}

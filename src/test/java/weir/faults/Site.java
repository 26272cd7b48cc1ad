package weir.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import weir.testing.Rig;
import weir.testing.WeirProcess;

/** A broker and some instances of the service, each a process of this test, and the harm that can be done to them. */
final class Site {
    private static final int SESSION_MILLIS = 6000;
    private static final int TRANSACTION_MILLIS = 12_000;
    private static final Pattern READY = Pattern.compile("ready at 127\\.0\\.0\\.1:(\\d+)");

    private record Instance(Path state, WeirProcess process) {}

    private final Rig rig;
    private final Path config;
    private final Random random;
    private final List<Instance> instances = new ArrayList<>();
    private final List<WeirProcess> everStarted = new ArrayList<>();
    private WeirProcess broker;
    private String port = "0";

    Site(Rig rig, Path config, Random random) {
        this.rig = rig;
        this.config = config;
        this.random = random;
        rig.variable("WEIR_JAVA_OPTS", "-Xmx512m");
        startBroker();
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", address()))) {
            admin.createTopics(List.of(new NewTopic("in", Traffic.PARTITIONS, (short) 1)))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
        rig.variable("KAFKA_BOOTSTRAP_SERVERS", address())
                .variable("KAFKA_APPLICATION_ID", "weir")
                .variable("KAFKA_SESSION_TIMEOUT_MS", Integer.toString(SESSION_MILLIS))
                .variable("KAFKA_TRANSACTION_TIMEOUT_MS", Integer.toString(TRANSACTION_MILLIS))
                // Partitions move at once, and not after a warm-up, so that every instance has some to lose.
                .variable("KAFKA_ACCEPTABLE_RECOVERY_LAG", "1000000000");
        join();
        join();
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    List<WeirProcess> running() {
        return instances.stream().map(Instance::process).toList();
    }

    /** Of all instances that there have been. */
    List<String> logs() {
        return everStarted.stream().map(WeirProcess::log).toList();
    }

    /** Returns what it did. */
    String inflict(Fault fault) throws IOException, InterruptedException {
        int victim = random.nextInt(instances.size());
        Instance instance = instances.get(victim);
        boolean abruptly = random.nextBoolean();
        String name = instance.state.getFileName().toString();
        return switch (fault) {
            case KILL, RESTART -> {
                String how = end(instance.process, fault == Fault.KILL);
                instances.set(victim, start(instance.state));
                yield name + " " + how + " and started again";
            }
            case JOIN -> join().state.getFileName() + " joined";
            case LEAVE -> name + " " + end(instances.remove(victim).process, abruptly) + " for good";
            case PAUSE -> {
                // It wakes to find its transactions still open, or aborted.
                int millis = SESSION_MILLIS + 2000 + random.nextInt(TRANSACTION_MILLIS - 2000);
                instance.process.signal("STOP");
                Thread.sleep(millis);
                instance.process.signal("CONT");
                yield name + " paused for " + millis + " ms";
            }
            case DELETE_STATE -> {
                String how = end(instance.process, abruptly);
                FileUtils.deleteDirectory(instance.state.toFile());
                instances.set(victim, start(instance.state));
                yield name + " " + how + " and started without its state folder";
            }
            case RESTART_BROKER -> {
                String how = end(broker, abruptly);
                startBroker();
                yield "the broker " + how + " and started again";
            }
        };
    }

    private static String end(WeirProcess process, boolean abruptly) {
        assertThat(process.isAlive()).as("%s has lasted until now", process).isTrue();
        if (abruptly) {
            process.kill();
            return "killed";
        }
        process.stop();
        return "stopped";
    }

    private Instance join() {
        Instance instance = start(config.resolveSibling("instance-" + everStarted.size()));
        instances.add(instance);
        return instance;
    }

    private Instance start(Path state) {
        WeirProcess process = rig.variable("KAFKA_STATE_DIR", state.toString()).launch("serve", config);
        everStarted.add(process);
        return new Instance(state, process);
    }

    private void startBroker() {
        broker = rig.launch("broker", "--port", port, "--data", config.resolveSibling("broker"));
        eventually(() -> assertThat(broker.log()).containsPattern(READY));
        port = READY.matcher(broker.log()).results().findFirst().orElseThrow().group(1);
    }
}

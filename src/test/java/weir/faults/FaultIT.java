package weir.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import weir.testing.Rig;
import weir.testing.WeirProcess;
import weir.value.Fields;

/** Whatever befalls its processes, the service publishes what {@code weir run} prints. See docs/fault-test.md. */
class FaultIT {
    private static final long SEED = Long.getLong("weir.seed", 1);
    private static final int ROUNDS = Integer.getInteger("weir.rounds", 1);

    @RegisterExtension
    final Rig rig = new Rig()
            .variable("KAFKA_PROCESSING_GUARANTEE", System.getProperty("weir.guarantee", "exactly_once_v2"))
            .variable("KAFKA_NUM_STANDBY_REPLICAS", SEED % 2 == 0 ? "1" : "0")
            .variable("KAFKA_NUM_STREAM_THREADS", SEED % 3 == 0 ? "2" : "1");

    private final Instant began = Instant.now();
    private double readings;

    @Test
    void noFaultChangesAFigure() throws Exception {
        Random random = new Random(SEED * 0x9E3779B97F4A7C15L);
        Path config = rig.config(Files.readString(Path.of("src/test/resources/faults/config.yaml")));
        Site site = new Site(rig, config, random);
        Feeder feeder = rig.closing(new Feeder(site.address(), new Traffic(random.nextLong())));
        for (int round = 0; round < ROUNDS; round++) {
            for (Fault fault : Fault.round(random)) {
                // After the first round, one fault in three strikes during the recovery from the last.
                if (round == 0 || random.nextInt(3) > 0) {
                    awaitProgress(site);
                }
                Thread.sleep(random.nextInt(round == 0 ? 1000 : 5000));
                say(site.inflict(fault));
            }
        }
        awaitProgress(site);

        Audit audit = new Audit(rig, config, site.address(), feeder.finish());
        say("expecting " + audit);
        eventually(() -> {
            List<String> findings = new ArrayList<>(audit.ofTopics());
            site.running().forEach(instance -> findings.addAll(audit.ofArchives(instance)));
            assertThat(findings).as("with seed %s", SEED).isEmpty();
        });
        for (WeirProcess instance : site.running()) {
            assertThat(instance.stop()).isZero();
        }
        assertThat(audit.ofTopics()).as("after the last commits").isEmpty();
        assertThat(site.logs()).noneMatch(log -> log.contains("this is a fault in weir"));
        say("all is as it should be");
    }

    /** Waits until every instance works and new rows are committed, so that the next fault has something to break. */
    private void awaitProgress(Site site) {
        site.running().forEach(WeirProcess::awaitReady);
        double before = readings;
        eventually(() -> {
            Fields sums = Audit.sums(site.running().get(0), "minutes");
            assertThat(sums).as("an answer from the archive").isNotNull();
            double now = sums.get("readings").isNull()
                    ? 0
                    : sums.get("readings").number().toDouble();
            assertThat(now).as("readings in the archive").isGreaterThan(before);
            readings = now;
        });
    }

    private void say(String news) {
        System.out.println(
                "seed " + SEED + ", " + Duration.between(began, Instant.now()).toSeconds() + " s: " + news);
    }
}

package weir.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import weir.testing.Rig;
import weir.testing.WeirProcess;

/** Whatever befalls its processes, the service publishes what {@code weir run} prints. See docs/fault-test.md. */
class FaultIT {
    private static final long SEED = Long.getLong("weir.seed", 1);
    private static final int ROUNDS = Integer.getInteger("weir.rounds", 1);

    /** Not registered as an extension, which after a failure would print hundreds of logs and delete them. */
    private final Rig rig = new Rig()
            .variable("KAFKA_NUM_STANDBY_REPLICAS", SEED % 2 == 1 ? "1" : "0")
            .variable("KAFKA_NUM_STREAM_THREADS", SEED % 3 == 1 ? "2" : "1");

    private final Random random = new Random(SEED * 0x9E3779B97F4A7C15L);
    private final Instant began = Instant.now();

    @Test
    void noFaultChangesAFigure() throws Exception {
        List<Fault> faults = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            faults.addAll(Fault.round(random));
        }
        Configs configs = Configs.writtenBy(rig);
        Path folder = configs.plain().getParent();
        say("logs and data are in " + folder);
        Runtime.getRuntime().addShutdownHook(new Thread(FaultIT::killChildren));
        Ledger ledger = new Ledger();
        try (Site site = new Site(rig, configs, ledger, random)) {
            site.start();
            inflict(faults, site);
            site.drain();
            try (Audit audit = new Audit(rig, configs, site, ledger, faults.contains(Fault.CHANGE_CONFIG))) {
                check(audit, site.instances());
            }
        } catch (Exception | AssertionError e) {
            throw new AssertionError("seed " + SEED + " failed, and its logs and data stay in " + folder, e);
        }
        FileUtils.deleteDirectory(folder.toFile());
        say("survived " + faults.size() + " faults");
    }

    /** A run that is ended from outside would leave its brokers behind. */
    private static void killChildren() {
        ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
    }

    private void inflict(List<Fault> faults, Site site) throws Exception {
        int firstRound = faults.size() / ROUNDS;
        boolean recovering = false;
        for (int index = 0; index < faults.size(); index++) {
            Fault fault = faults.get(index);
            boolean duringBackfill = site.isBackfilling() && fault.mayStrikeDuringBackfill();
            if (!duringBackfill) {
                finishAnyBackfill(site, recovering);
                // After the first round, every other fault strikes during the recovery from the last.
                recovering = index >= firstRound && random.nextBoolean();
                if (!recovering) {
                    site.awaitProgress();
                }
                Thread.sleep(random.nextInt(recovering ? 4000 : 500));
            }
            say("%s of %s, %s at the devices' %s".formatted(index + 1, faults.size(), fault, site.deviceTime()));
            say("  " + site.inflict(fault));
            if (duringBackfill) {
                finishAnyBackfill(site, true);
            }
        }
        finishAnyBackfill(site, recovering);
        site.awaitProgress();
    }

    private void finishAnyBackfill(Site site, boolean disturbed) {
        if (site.isBackfilling()) {
            say("  " + site.finishBackfill(disturbed));
        }
    }

    private void check(Audit audit, Instances instances) {
        say("expecting " + audit);
        eventually(() -> {
            List<String> findings = new ArrayList<>(audit.ofTopics());
            instances.running().forEach(instance -> findings.addAll(audit.ofArchives(instance)));
            assertThat(findings).isEmpty();
        });
        for (WeirProcess instance : instances.running()) {
            assertThat(instance.stop()).as(Instances.nameOf(instance)).isZero();
        }
        assertThat(audit.ofTopics()).as("after the last commits").isEmpty();
        assertThat(instances.thatLogged("this is a fault in weir")).isEmpty();
    }

    /** With the time as the logs give it. */
    private void say(String news) {
        System.out.println("seed %s, %tT, %s s: %s"
                .formatted(
                        SEED,
                        LocalTime.now(ZoneOffset.UTC),
                        Duration.between(began, Instant.now()).toSeconds(),
                        news));
    }
}

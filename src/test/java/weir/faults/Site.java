package weir.faults;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import weir.faults.Instances.Instance;
import weir.testing.Rig;
import weir.testing.WeirProcess;

/** The brokers, the service and its input, and the harm that can be done to them. */
final class Site implements AutoCloseable {
    private static final int SESSION_MILLIS = 6000;
    private static final int TRANSACTION_MILLIS = 12_000;

    private final Configs configs;
    private final Random random;
    private final Brokers brokers;
    private final Instances instances;
    private final Feeder feeder;
    private final InputTopic input;
    private final Backfills backfills;
    private Backfill backfill;
    private int topicBackfills;

    Site(Rig rig, Configs configs, Ledger ledger, Random random) throws IOException {
        this.configs = configs;
        this.random = random;
        brokers = new Brokers(configs.plain().getParent());
        instances = new Instances(rig, configs.plain());
        feeder = new Feeder(brokers.address(), new Traffic(random.nextLong()), ledger);
        input = new InputTopic(brokers, feeder, ledger);
        backfills = new Backfills(rig, instances, input, feeder, ledger);
        rig.variable("WEIR_JAVA_OPTS", "-Xms192m -Xmx512m -XX:+UseSerialGC")
                .variable("KAFKA_BOOTSTRAP_SERVERS", brokers.address())
                .variable("KAFKA_APPLICATION_ID", "weir")
                .variable("KAFKA_SESSION_TIMEOUT_MS", Integer.toString(SESSION_MILLIS))
                .variable("KAFKA_TRANSACTION_TIMEOUT_MS", Integer.toString(TRANSACTION_MILLIS))
                // Partitions move at once, and not after a warm-up, so that every instance has some to lose.
                .variable("KAFKA_ACCEPTABLE_RECOVERY_LAG", "1000000000");
    }

    void start() throws Exception {
        brokers.startAll();
        input.create();
        feeder.resume();
        instances.join();
        instances.join();
    }

    /** Returns what it did. A backfill goes on until {@link #finishBackfill}. */
    String inflict(Fault fault) throws IOException, InterruptedException {
        Instance victim = anyOf(instances.members());
        String name = victim.toString();
        Ending how = anyOf(List.of(Ending.values()));
        return switch (fault) {
            case KILL -> restart(victim, Ending.KILLED);
            case RESTART -> restart(victim, Ending.STOPPED);
            case JOIN -> instances.join() + " joined";
            case LEAVE -> {
                instances.leave(victim, how);
                yield name + " " + how + " for good";
            }
            case PAUSE -> pause(victim);
            case DELETE_STATE -> {
                victim.end(how);
                victim.deleteState();
                victim.start();
                yield name + " " + how + " and started without its state folder";
            }
            case RESTART_BROKER -> restartBroker(how);
            case MOVE_LEADERS -> {
                brokers.awaitInSync();
                yield brokers.moveLeaders() + " partitions got another leader";
            }
            case LOSE_INPUT -> harmInput(input::loseRecords, how);
            case RECREATE_INPUT -> harmInput(input::recreate, how);
            case BACKFILL_TOPIC ->
                begin(backfills.fromTopic(topicBackfills++ % 2 == 0 ? RunsAudit.PIPELINE : "minutes"))
                        + " from the topic";
            case BACKFILL_FILE -> begin(backfills.fromFile()) + " from a file";
            case CHANGE_CONFIG -> {
                instances.roll(configs.otherThan(instances.config()));
                yield "the instances changed to " + instances.config().getFileName();
            }
        };
    }

    private static String restart(Instance instance, Ending how) throws IOException {
        String name = instance.toString();
        instance.end(how);
        instance.start();
        return name + " " + how + " and started again";
    }

    /** It wakes to find its transactions still open, or aborted. */
    private String pause(Instance instance) throws InterruptedException {
        int millis = SESSION_MILLIS + 2000 + random.nextInt(TRANSACTION_MILLIS - SESSION_MILLIS);
        instance.process().signal("STOP");
        Thread.sleep(millis);
        instance.process().signal("CONT");
        return instance + " paused for " + millis + " ms";
    }

    private String restartBroker(Ending how) throws IOException {
        brokers.awaitInSync();
        int leader = brokers.leaderOf(anyOf(InputTopic.PARTITIONS));
        brokers.end(leader, how);
        awaitProgress();
        brokers.start(leader);
        return "broker " + leader + " " + how + ", and started again once the service had gone on without it";
    }

    /** One time in three the service is down meanwhile. */
    private String harmInput(Supplier<String> harm, Ending how) throws IOException {
        boolean down = random.nextInt(3) == 0;
        input.drain();
        if (down) {
            instances.endAll(how);
        }
        String done = harm.get();
        feeder.resume();
        if (down) {
            instances.startAll();
        }
        return done + (down ? " while all instances were " + how : " under the running service");
    }

    private String begin(Backfill started) {
        backfill = started;
        backfill.awaitPhase(anyOf(Backfill.PHASES));
        return backfill + " began";
    }

    boolean isBackfilling() {
        return backfill != null;
    }

    /** @param disturbed whether the service has had to recover from a fault since it began */
    String finishBackfill(boolean disturbed) {
        String outcome = backfill.finish(disturbed, this::awaitProgress);
        backfill = null;
        return outcome;
    }

    /** Waits until every instance works and has caught up, so that the next fault has something to break. */
    void awaitProgress() {
        instances.running().forEach(WeirProcess::awaitReady);
        input.awaitCommitted();
    }

    /** Ends the traffic, and waits until the service has read it. */
    void drain() {
        feeder.windDown();
        input.drain();
    }

    Instant deviceTime() {
        return feeder.now();
    }

    String address() {
        return brokers.address();
    }

    Instances instances() {
        return instances;
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public void close() throws IOException {
        instances.close();
        feeder.close();
        brokers.close();
    }
}

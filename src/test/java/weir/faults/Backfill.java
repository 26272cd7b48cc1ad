package weir.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.testing.Rig.eventually;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import weir.testing.WeirProcess;

/** One {@code weir backfill} beside the service. */
final class Backfill {
    /** What the command prints as it goes from step to step. */
    static final List<String> PHASES = List.of("waiting for the service", "sending series");

    private static final int FAILED = 1;

    private final Instances instances;
    private final List<Object> arguments;
    private final Set<Integer> statuses;
    private WeirProcess process;

    /**
     * Starts it, and returns at once.
     *
     * @param files none for the topic
     * @param statuses those with which it may end
     */
    Backfill(Instances instances, String pipeline, Instant from, Instant to, List<Path> files, Set<Integer> statuses) {
        this.instances = instances;
        this.statuses = statuses;
        arguments = new ArrayList<>(
                List.of("backfill", instances.config(), "--pipeline", pipeline, "--from", from, "--to", to));
        arguments.addAll(files);
        process = instances.launch(arguments.toArray());
    }

    /** Waits until it has reached that phase, or has ended. */
    void awaitPhase(String phase) {
        eventually(() -> assertThat(!process.isAlive() || process.log().contains(phase))
                .as("%s has said \"%s\"", this, phase)
                .isTrue());
    }

    /** Waits for its end, and returns its last words. One that another fault has made fail is run once more. */
    String finish(boolean disturbed, Runnable awaitRecovery) {
        String failure = "";
        if (disturbed && process.status() == FAILED) {
            failure = lastWords() + "; then ";
            awaitRecovery.run();
            process = instances.launch(arguments.toArray());
        }
        assertThat(process.status()).as(this::lastWords).isIn(statuses);
        return failure + lastWords();
    }

    private String lastWords() {
        return this + ": " + process.log().lines().reduce("", (before, line) -> line);
    }

    @Override
    public String toString() {
        return "the backfill (" + Instances.nameOf(process) + ")";
    }
}

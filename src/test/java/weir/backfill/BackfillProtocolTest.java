package weir.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.config.ServiceSettings;
import weir.engine.EmitStrategy;
import weir.kafka.task.HeapCluster;
import weir.plan.Pipeline;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.testing.MemoryStore;
import weir.testing.Messages;
import weir.testing.Rows;
import weir.testing.Seeds;
import weir.time.Interval;
import weir.time.Times;

/** Backfills that overlap, stall, are refused or die at any step, on partitions that read at different speeds. */
class BackfillProtocolTest {
    private static final int DEVICES = 8;
    private static final Interval RANGE = new Interval(0, Times.MINUTE);
    private static final ServiceSettings CONFIG = Configs.parse("""
            pipelines:
              - name: sums
                input: {topic: in, key: id, time: ts}
                window: {size: 1m, grace: 0s}
                aggregates: {total: sum(v)}
            """);
    private static final Pipeline PIPELINE = new Pipeline(CONFIG.pipelines().get(0), CONFIG.pipelines());

    @Test
    void allPartitionsInstallOneOrNoneDoesAndTheGuardSeesEachMixture() {
        Seeds.repeat(60, random -> {
            HeapCluster cluster = new HeapCluster(CONFIG, Harness.START, Map.of(), Map.of());
            lines(0).forEach(line -> cluster.append("in/0", null, line.getBytes(StandardCharsets.UTF_8)));
            cluster.pass(20 * Times.SECOND);
            List<Deque<Runnable>> commands = List.of(steps(cluster, 1, random), steps(cluster, 2, random));
            for (int turn = 0; turn < 150; turn++) {
                Runnable step =
                        commands.get(turn < 40 && random.nextInt(8) > 0 ? 0 : 1).poll();
                if (step != null) {
                    step.run();
                }
                cluster.read(".*/" + random.nextInt(HeapCluster.PARTITIONS), random.nextInt(8));
                cluster.tick(random.nextInt(1500) * Times.MILLISECOND);
                cluster.commit();
                if (totals(cluster).size() > 1) {
                    assertThat(IntStream.range(0, HeapCluster.PARTITIONS)).anyMatch(at -> guards(cluster, at));
                }
            }
            cluster.pass(Times.MINUTE);
            cluster.commit();
            assertThat(totals(cluster)).hasSize(1);
            assertThat(IntStream.range(0, HeapCluster.PARTITIONS)).noneMatch(at -> guards(cluster, at));
            assertThat(state(cluster, 0).lastAgreed())
                    .isEqualTo(state(cluster, 1).lastAgreed())
                    .hasToString(totals(cluster).iterator().next());
        });
    }

    @Test
    void oneThatIsProposedBeforeALossIsKnownInstallsNothing() {
        String yaml = "input: {key: id, time: ts}\nwindow: {size: 1m}\naggregates: {total: sum(v)}";
        Harness service =
                new Harness(yaml, EmitStrategy.LIVE).send(lines(7).get(0)).pass("10s");
        new BackfillRun(service, yaml, RANGE, 1)
                .fromTopic()
                .read(lines(1).get(1))
                .end(1, false);
        service.skip("5s").tick(service.now() - 5 * Times.SECOND);
        service.backfill().onLoss(new Loss(1, "in", 0, RANGE), false);
        assertThat(Rows.table(service.pass("1m").lastRows(), "id total")).containsExactly("d0 7");
        assertThat(service.backfill().outbox().takeReport().stage()).isEqualTo(BackfillReport.Stage.DROPPED);
    }

    private static List<String> lines(long value) {
        return IntStream.range(0, DEVICES)
                .mapToObj(device -> "{\"id\":\"d%d\",\"ts\":1,\"v\":%d}".formatted(device, value))
                .toList();
    }

    /** What the command of a backfill does that sets every total to its id. It waits for no answer. */
    private static Deque<Runnable> steps(HeapCluster cluster, long id, Random random) {
        BackfillCommands commands = new BackfillCommands(id);
        Recomputation results = new Recomputation(PIPELINE, RANGE, new MemoryStore(), (row, shaped) -> {});
        lines(id).forEach(line -> results.accept(PIPELINE.intake().read(Messages.of(0, line), cluster.now()), 0));
        results.finish("the test");
        Deque<Runnable> steps = new ArrayDeque<>();
        IntStream.range(0, HeapCluster.PARTITIONS)
                .forEach(at -> steps.add(() -> cluster.command(at, out -> commands.begin(out, PIPELINE, RANGE))));
        results.export(part -> {
            steps.add(() -> cluster.command(HeapCluster.partitionOf(part.series()), out -> commands.part(out, part)));
            IntStream.range(0, Seeds.pick(random, 0, 0, 0, 0, 0, 0, 15)).forEach(pause -> steps.add(() -> {}));
        });
        BackfillCommands.Proposal proposal = new BackfillCommands.Proposal(Map.of(), RANGE, false, true);
        switch (random.nextInt(5)) {
            case 0 -> steps.add(() -> cluster.command(random.nextInt(HeapCluster.PARTITIONS), commands::cancel));
            case 1 -> steps.removeLast();
            default ->
                steps.add(() -> cluster.command(
                        BackfillCommands.COORDINATOR, out -> commands.propose(out, HeapCluster.PARTITIONS, proposal)));
        }
        return steps;
    }

    private static Set<String> totals(HeapCluster cluster) {
        return cluster.lastRows().stream().map(row -> row.get("total").text()).collect(Collectors.toSet());
    }

    private static BackfillState state(HeapCluster cluster, int partition) {
        return BackfillState.in(cluster.store("sums-state/" + partition));
    }

    private static boolean guards(HeapCluster cluster, int partition) {
        return state(cluster, partition).isReplacing(PIPELINE, RANGE);
    }
}

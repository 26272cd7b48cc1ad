package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weir.engine.Variant.Sample;
import weir.message.Reading;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.testing.Configs;
import weir.testing.Fleet;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.testing.PlainHolds;
import weir.testing.Reference;
import weir.testing.Rows;
import weir.testing.Scenario;
import weir.testing.Scenario.Feature;
import weir.testing.Seeds;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * Random configs follow each other on one store, with late readings and with readings in flight. Every figure must be right
 * or null, one on which no change bears must be right, and all must be right again some windows later.
 */
class ConfigChangesTest {
    @Test
    void inOnePipeline() {
        Seeds.repeat(120, random -> new Trial(random, false).run());
    }

    @Test
    void inTheRollUpAbove() {
        Seeds.repeat(60, random -> new Trial(random, true).run());
    }

    /** With spans, tombstones, faulty counters, cycles and a strict merge. The counter's settings stay. */
    @Test
    void betweenScenarios() {
        Seeds.repeat(60, random -> changeScenario(random, UnaryOperator.identity()));
    }

    @Test
    void betweenSlidingScenarios() {
        Seeds.repeat(30, random -> {
            int overlap = 2 + random.nextInt(6);
            changeScenario(random, scenario -> scenario.sliding(5, overlap));
        });
    }

    private static void changeScenario(Random random, UnaryOperator<Scenario> windows) {
        Scenario before = Scenario.random(random, Seeds.pick(random, Feature.SPANS, Feature.CYCLES, Feature.MERGE));
        Set<Feature> features = EnumSet.copyOf(before.features());
        Stream.of(
                        Feature.COLLECT,
                        Feature.MERGE,
                        Feature.STRICT_MERGE,
                        Feature.DERIVE,
                        Feature.WEIGHTED,
                        Feature.OWN_HOLD,
                        Feature.ON_CHANGE)
                .filter(feature -> random.nextInt(3) == 0 && !features.remove(feature))
                .forEach(features::add);
        features.remove(Feature.ROLL_UP);
        Set<Feature> first = EnumSet.copyOf(before.features());
        first.remove(Feature.ROLL_UP);
        check(
                random,
                windows.apply(new Scenario(first, before.size(), before.hold())),
                windows.apply(new Scenario(features, before.size(), Seeds.pick(random, before.hold(), 25))));
    }

    private static void check(Random random, Scenario before, Scenario after) {
        List<Fleet.Event> inOrder = Fleet.events(random, before, Fleet.Spacing.USUAL, 1, 60);
        List<Fleet.Event> events = Fleet.disordered(random, inOrder);
        int change = random.nextInt(events.size());
        Harness harness = new Harness(before.yaml(), EmitStrategy.LIVE);
        events.subList(0, change).forEach(event -> harness.send(event.message()));
        harness.restart(after.yaml()).takeSent();
        events.subList(change, events.size()).forEach(event -> harness.send(event.message()));
        Map<Value, Fields> rows = new HashMap<>();
        harness.finish()
                .takeSent()
                .forEach(sent -> rows.compute(
                        Num.of(sent.row().time().start() / Times.MILLISECOND), (start, old) -> sent.shaped()));
        // A config that holds no value filters an invalid record, so that ends no hold under the next.
        List<Fleet.Event> kept = new ArrayList<>(inOrder);
        if (!before.features().contains(Feature.WEIGHTED)) {
            kept.removeIf(event -> PlainHolds.isInvalid(event) && events.indexOf(event) < change);
        }
        // A row that the new config would hold back is not withdrawn, and has that config's figures.
        List<Fields> right = Stream.of(
                        Reference.rows(before, inOrder),
                        Reference.rows(after, inOrder, false),
                        Reference.rows(after, kept, false))
                .flatMap(List::stream)
                .toList();
        rows.forEach((start, row) -> {
            List<Fields> choices = right.stream()
                    .filter(one -> one.get("window_start").equals(start))
                    .toList();
            Fields figures = row.without("revision");
            for (int at = 0; at < figures.size() && !choices.isEmpty(); at++) {
                String name = figures.name(at);
                Value actual = figures.value(at);
                assertThat(choices)
                        .as("%s in %s after%n%s%s", name, row, before.yaml(), after.yaml())
                        .anyMatch(one -> actual.isNull()
                                // A figure that is not known needs no cover.
                                || (name.equals("covered")
                                        && actual.number()
                                                        .compareTo(one.get(name).number())
                                                >= 0)
                                || Rows.alike(actual, one.get(name))
                                || choices.stream().noneMatch(other -> other.has(name)));
            }
        });
    }

    private static final class Trial {
        private static final int ORIGIN = -3000;

        private final Random random;
        private final boolean rolledUp;

        /** Windows are soon forgotten, and so no reading is late. */
        private final boolean forgets;

        private final int size;
        private final List<Variant> configs = new ArrayList<>();
        private final List<Sample> accepted = new ArrayList<>();
        private final StringBuilder story = new StringBuilder();
        private final Harness harness;
        private int clock = ORIGIN;
        private long offset;

        Trial(Random random, boolean rolledUp) {
            this.random = random;
            this.rolledUp = rolledUp;
            forgets = random.nextInt(4) == 0;
            size = rolledUp ? Variant.UPPER_SIZE : Variant.SIZE;
            configs.add(Variant.random(random));
            story.append(yaml(current()));
            harness = new Harness(Configs.parse(yaml(current())), EmitStrategy.LIVE, random.nextBoolean() ? 1 : 1 << 30)
                    .tick(Harness.START);
        }

        private String yaml(Variant config) {
            return config.yaml(rolledUp, forgets ? "1s" : "1000d");
        }

        private Variant current() {
            return configs.get(configs.size() - 1);
        }

        void run() {
            sendSome(current());
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                if (random.nextBoolean()) {
                    check();
                }
                Variant before = current();
                configs.add(configs.size() > 1 && random.nextBoolean() ? configs.get(0) : before.changed(random));
                story.append(yaml(current()));
                harness.restart(yaml(current())).takeSent();
                if (random.nextInt(3) == 0) {
                    sendSome(before);
                }
                sendSome(current());
            }
            check();
            checkRecovery();
        }

        /** @param parser the config that parses them: if that is an earlier one, they were in flight at the change */
        private void sendSome(Variant parser) {
            Pipeline pipeline = pipelineOf(parser);
            for (int left = random.nextInt(14); left > 0; left--) {
                clock += Seeds.pick(random, 0, 1, 1, 2, 3, 5, 8, 25);
                int time = !forgets && random.nextInt(4) == 0 ? clock - random.nextInt(50) : clock;
                Map<String, Double> values = new TreeMap<>();
                for (String field : List.of("a", "b", "c")) {
                    if (random.nextBoolean()) {
                        values.put(field, field.equals("c") ? counterAt(time) : 1.0 + random.nextInt(9));
                    }
                }
                send(parser, pipeline, new Sample(time, values), random.nextInt(8) == 0);
            }
        }

        private static double counterAt(int time) {
            return 1000 + 3 * (time - ORIGIN);
        }

        private Pipeline pipelineOf(Variant config) {
            List<PipelineSettings> all = Configs.parse(yaml(config)).pipelines();
            return new Pipeline(all.get(0), all);
        }

        private void send(Variant parser, Pipeline pipeline, Sample sample, boolean doubtful) {
            StringBuilder line =
                    new StringBuilder("{\"id\":\"pump\",\"ts\":" + (Harness.START / Times.SECOND + sample.time()));
            sample.values().forEach((field, value) -> line.append(",\"%s\":%d".formatted(field, value.intValue())));
            line.append(doubtful && parser.filters() ? ",\"q\":1}" : "}");
            boolean inFlight = !parser.equals(current());
            story.append(sample)
                    .append(inFlight ? " in flight" : "")
                    .append(doubtful && parser.filters() ? " filtered\n" : "\n");
            if (!doubtful || !parser.filters()) {
                accepted.add(sample);
            }
            for (Reading reading : pipeline.intake()
                    .read(Messages.of(offset++, line.toString()), harness.now())
                    .readings()) {
                assertThat(harness.engine()
                                .accept(reading, inFlight ? pipeline.aggregateFingerprint() : null, harness.now()))
                        .isNull();
            }
        }

        private void check() {
            story.append("all is sent\n");
            Set<Integer> sentAnew = harness.finish().takeSent().stream()
                    .map(sent -> secondOf(sent.row().time().start()))
                    .collect(Collectors.toSet());
            Map<Integer, Fields> rows = lastRows();
            Map<Variant, List<Sample>> prepared = new HashMap<>();
            configs.forEach(config -> prepared.put(config, config.prepare(accepted)));
            for (Sample sample : accepted) {
                assertThat(rows).as("%s", story).containsKey(Math.floorDiv(sample.time(), size) * size);
            }
            rows.forEach((start, row) -> {
                for (String name : current().figures(rolledUp)) {
                    // Filled rows count 0, and which of them there are is not judged here.
                    Object actual =
                            rolledUp && name.equals("n") && row.get(name).equals(Num.ZERO)
                                    ? null
                                    : plain(row.get(name));
                    String where = "%s in the window at %d of%n%s";
                    if (rolledUp
                            && name.endsWith("_area")
                            && configs.size() > 1
                            && configs.stream().anyMatch(Variant::countersAddRows)) {
                        // Which rows there are below then depends on where a counter began anew.
                        continue;
                    }
                    if (configs.stream()
                                    .map(config -> config.bearingOn(name))
                                    .distinct()
                                    .count()
                            == 1) {
                        assertThat(actual)
                                .as(where, name, start, story)
                                .isEqualTo(current().figure(prepared.get(current()), name, start, rolledUp));
                    } else if (actual != null
                            && sentAnew.contains(start)
                            && !lacksLastStep(name, rows.get(start + size))) {
                        assertThat(actual)
                                .as(where, name, start, story)
                                .isIn(configs.stream()
                                        .filter(config ->
                                                config.figures(rolledUp).contains(name))
                                        .map(config -> config.figure(prepared.get(config), name, start, rolledUp))
                                        .toList());
                    }
                }
            });
        }

        /** Where a change makes a counter begin anew, the row before ends at its last reading, as if no other had come. */
        private static boolean lacksLastStep(String name, Fields next) {
            return name.endsWith("_grown") && (next == null || next.get(name).isNull());
        }

        private void checkRecovery() {
            Pipeline pipeline = pipelineOf(current());
            int known = Math.floorDiv(clock + 2 * size + 10, size) * size;
            while (clock < known + size) {
                clock += 3;
                send(current(), pipeline, new Sample(clock, Map.of("a", 2.0, "b", 7.0, "c", counterAt(clock))), false);
            }
            check();
            Fields row = lastRows().get(known);
            List<Sample> prepared = current().prepare(accepted);
            for (String name : current().figures(rolledUp)) {
                assertThat(plain(row.get(name)))
                        .as("%s in the window at %d of%n%s", name, known, story)
                        .isEqualTo(current().figure(prepared, name, known, rolledUp));
            }
        }

        private Map<Integer, Fields> lastRows() {
            Map<Integer, Fields> rows = new TreeMap<>();
            harness.sent()
                    .forEach(sent -> rows.compute(secondOf(sent.row().time().start()), (start, old) -> sent.shaped()));
            return rows;
        }

        private static int secondOf(long time) {
            return (int) ((time - Harness.START) / Times.SECOND);
        }

        private static Object plain(Value value) {
            if (value instanceof Value.Items list) {
                return list.items().stream().map(Trial::plain).toList();
            }
            return value.isNull() ? null : value.number().toDouble();
        }
    }
}

package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.config.ServiceSettings;
import weir.message.Message;
import weir.testing.Configs;
import weir.testing.Fleet;
import weir.testing.Fleet.Event;
import weir.testing.Fleet.Spacing;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.testing.Reference;
import weir.testing.Rows;
import weir.testing.Scenario;
import weir.testing.Scenario.Feature;
import weir.testing.Seeds;
import weir.time.Times;
import weir.value.Fields;
import weir.window.Ranges;

/** Neither the order of arrival, nor the pace, a restart or a small heap changes a window's last row. */
class OrderTest {
    private static final long AMPLE = 1L << 40;

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "STRICT_MERGE")
    void aFewReadingsInEachWindow(Feature feature) {
        Seeds.repeat(12, random -> check(random, scenario(random, feature), Spacing.USUAL, 2, 5 + random.nextInt(80)));
    }

    @ParameterizedTest
    @EnumSource(names = {"MERGE", "WEIGHTED", "ON_CHANGE", "COUNTER", "CYCLES", "AMBIGUOUS", "PREVIOUS"})
    void moreWindowsAndGapsThanTheHeapKeeps(Feature feature) {
        Seeds.repeat(2, random -> check(random, scenario(random, feature), Spacing.SPARSE, 1, 150));
        Seeds.repeat(1, random -> check(random, scenario(random, feature), Spacing.USUAL, 1, 700));
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "COLLECT",
                "DERIVE",
                "WEIGHTED",
                "NO_READING",
                "ON_CHANGE",
                "REPLACE",
                "SPANS",
                "COUNTER",
                "CYCLES",
                "AMBIGUOUS",
                "PREVIOUS"
            })
    void thousandsInOneWindowOrAtOneTime(Feature feature) {
        Seeds.repeat(1, random -> check(random, scenario(random, feature), Spacing.DENSE, 1, 3000));
        Seeds.repeat(1, random -> check(random, scenario(random, feature), Spacing.STUCK, 1, 2500));
    }

    static Scenario scenario(Random random, Feature feature) {
        return switch (feature) {
            case DERIVE -> Scenario.random(random, feature, Feature.MERGE);
            case FILL -> Scenario.random(random, feature, Feature.WEIGHTED);
            case NO_READING, OWN_HOLD, ON_CHANGE ->
                Scenario.random(
                        random,
                        feature,
                        Feature.NO_READING,
                        Feature.WEIGHTED,
                        Seeds.pick(random, feature, Feature.FILL),
                        Seeds.pick(random, feature, Feature.MERGE),
                        Seeds.pick(random, feature, Feature.DERIVE),
                        Seeds.pick(random, feature, Feature.DROP, Feature.REPLACE));
            case AMBIGUOUS ->
                Scenario.random(random, feature, Feature.COUNTER, Seeds.pick(random, Feature.COUNTER, Feature.CYCLES));
            case PREVIOUS -> Scenario.random(random, feature, Seeds.pick(random, feature, Feature.MERGE));
            case COMPUTE -> Scenario.random(random, feature, Seeds.pick(random, feature, Feature.ROLL_UP));
            case CYCLES -> Scenario.random(random, feature, Feature.COUNTER);
            default -> Scenario.random(random, feature);
        };
    }

    static void check(Random random, Scenario scenario, Spacing spacing, int devices, int each) {
        List<Event> events = Fleet.events(random, scenario, spacing, devices, each);
        List<Fields> expected = expected(scenario, events);
        ServiceSettings settings = Configs.parse(scenario.yaml());
        List<Fields> first = null;
        for (EmitStrategy strategy : EmitStrategy.values()) {
            long heap = Seeds.pick(random, AMPLE, AMPLE, each > 200 ? 2_000_000L : 1L, 500_000L);
            Harness harness = new Harness(settings, strategy, heap);
            harness.skip(Seeds.pick(random, "0s", "1m", "3d"));
            play(random, harness, Fleet.disordered(random, events));
            List<Fields> rows = Rows.withoutRevisions(harness.finish().lastRows());
            try {
                assertThat(harness.rejections()).isEmpty();
                Rows.assertMatch(rows, expected);
                Rows.assertRevisionsRise(harness.sent());
                first = first == null ? rows : first;
                Rows.assertMatch(rows, first);
            } catch (AssertionError e) {

                throw new AssertionError(scenario + " " + spacing + " " + strategy + ": " + e.getMessage(), e);
            }
        }
    }

    /** Where only the product's model can say what a reading was, its own rows for the sorted readings have to do. */
    private static List<Fields> expected(Scenario scenario, List<Event> sorted) {
        if (!scenario.has(Feature.AMBIGUOUS)) {
            return Reference.rows(scenario, sorted);
        }
        Harness inOrder = new Harness(scenario.yaml(), EmitStrategy.AT_END);
        sorted.forEach(event -> inOrder.send(event.message()));
        return Rows.withoutRevisions(inOrder.finish().lastRows());
    }

    private static void play(Random random, Harness harness, List<Event> events) {
        int interruptions = Seeds.pick(random, 0, 6, 40);
        for (Event event : events) {
            harness.send(event.message());
            if (random.nextInt(events.size()) < interruptions) {
                switch (random.nextInt(3)) {
                    case 0 -> harness.flush();
                    case 1 -> harness.restart();
                    default -> harness.pass((1 + random.nextInt(20)) * Times.SECOND);
                }
            }
        }
    }

    /** Of one span's records and tombstones, the first record after the last tombstone counts. */
    @ParameterizedTest
    @ValueSource(strings = {"", "window: {size: 1m}\naggregates: {v: sum(v)}"})
    void aTombstoneBetweenARecordAndItsRepeatLetsTheRepeatCount(String window) {
        Seeds.repeat(40, random -> {
            List<Message> messages = new ArrayList<>();
            String expected = null;
            for (int offset = 0; offset < 6; offset++) {
                boolean tombstone = random.nextInt(3) == 0;
                String json = "{\"id\":1,\"ts\":5" + (tombstone ? "}" : ",\"v\":" + offset + "}");
                messages.add(tombstone ? Messages.tombstone(offset, json) : Messages.of(offset, json));
                expected = tombstone ? null : expected == null ? "" + offset : expected;
            }
            Collections.shuffle(messages, random);
            Harness harness = new Harness(
                    "input: {key: id, time: ts, interval: 1s, duplicates: drop}\n" + window, EmitStrategy.LIVE);
            messages.forEach(message -> harness.pass("20s").restart().send(message));
            assertThat(Rows.table(harness.finish().lastRows(), "v"))
                    .isEqualTo(expected == null ? List.of() : List.of(expected));
        });
    }

    /** Each message comes when its time has, or up to 40 s later. Some come again long after their window went. */
    @ParameterizedTest
    @EnumSource(
            names = {
                "COLLECT",
                "MERGE",
                "DERIVE",
                "FILL",
                "ON_CHANGE",
                "SPANS",
                "COUNTER",
                "CYCLES",
                "AMBIGUOUS",
                "ROLL_UP",
                "PREVIOUS"
            })
    void forgettingChangesNoRow(Feature feature) {
        Seeds.repeat(3, random -> checkForgetting(random, scenario(random, feature)));
    }

    static void checkForgetting(Random random, Scenario scenario) {
        List<Event> events = Fleet.events(random, scenario, Spacing.USUAL, 1, 500);
        Harness harness =
                new Harness(Configs.parse(scenario.yaml("10m")), EmitStrategy.LIVE, Seeds.pick(random, AMPLE, 1L));
        record Arrival(long at, Event event) {}
        List<Arrival> arrivals = new ArrayList<>();
        events.forEach(event -> arrivals.add(
                new Arrival(1000 * (event.time() + (random.nextInt(8) == 0 ? random.nextInt(40_000) : 0)), event)));
        arrivals.sort(Comparator.comparingLong(Arrival::at));
        for (Arrival arrival : arrivals) {
            harness.pass(arrival.at() - harness.now()).send(arrival.event().message());
            if (random.nextInt(100) == 0) {
                harness.restart();
            }
        }
        assertThat(harness.rejections()).as("%s", scenario).isEmpty();
        harness.send(events.stream()
                .filter(event -> event.values() == null || !event.values().has("q"))
                .findFirst()
                .orElseThrow()
                .at(events.size())
                .message());
        assertThat(harness.reasons()).as("%s", scenario).containsExactly("too_late");
        Rows.assertMatch(harness.finish().lastRows(), expected(scenario, events));
        Rows.assertRevisionsRise(harness.sent());
    }

    /**
     * A reading must count if its window is new, or had one within {@code corrections}. Whatever is turned away, the rest gives the rows: no partial row replaces a whole one. */
    @Test
    void readingsThatAreNotTooLateAllCount() {
        Seeds.repeat(20, random -> {
            Feature feature = Seeds.pick(random, Feature.COLLECT, Feature.SPANS, Feature.DROP, Feature.DERIVE);
            Scenario scenario = new Scenario(Set.of(feature), 10, 10);
            List<Event> events =
                    Fleet.events(random, scenario, Seeds.pick(random, Spacing.USUAL, Spacing.SPARSE), 2, 200);
            Harness harness =
                    new Harness(Configs.parse(scenario.yaml("20s")), EmitStrategy.LIVE, Seeds.pick(random, AMPLE, 1L));
            harness.skip("2d");
            List<Event> accepted = new ArrayList<>();
            Map<String, Long> lastCounted = new HashMap<>();
            for (Event event : Fleet.disordered(random, events)) {
                boolean counts =
                        harness.pass("1s").send(event.message()).rejections().isEmpty();
                String window = event.id() + " " + event.time() / 10_000;
                long idle = harness.now() - lastCounted.getOrDefault(window, harness.now());
                // Past so many expired stretches the gaps between them count as expired too.
                boolean sure = lastCounted.containsKey(window) || lastCounted.size() <= Ranges.LIMIT;
                boolean staysInWindow = event.time() % 10_000 + event.length() <= 10_000;
                if (sure && staysInWindow && idle < 20 * Times.SECOND) {
                    assertThat(counts).as("%s after %d µs", event, idle).isTrue();
                }
                if (counts) {
                    accepted.add(event);
                    lastCounted.put(window, harness.now());
                }
            }
            Rows.assertMatch(harness.finish().lastRows(), Reference.rows(scenario, accepted));
        });
    }

    /** A reading that a final row would have had as its previous one is turned away, so the others still give the rows. */
    @Test
    void noAcceptedReadingIsMissingFromALaterPrev() {
        Seeds.repeat(20, random -> {
            Scenario scenario = new Scenario(Set.of(Feature.PREVIOUS), 10, Seeds.pick(random, 3, 25, 700));
            List<Event> events =
                    Fleet.events(random, scenario, Seeds.pick(random, Spacing.USUAL, Spacing.SPARSE), 2, 100);
            Harness harness =
                    new Harness(Configs.parse(scenario.yaml("20s")), EmitStrategy.LIVE, Seeds.pick(random, AMPLE, 1L));
            harness.skip("2d");
            List<Event> accepted = new ArrayList<>();
            for (Event event : Fleet.disordered(random, events)) {
                if (harness.pass("1s").send(event.message()).rejections().isEmpty()) {
                    accepted.add(event);
                }
            }
            assertThat(accepted).hasSizeGreaterThan(10);
            Rows.assertMatch(harness.finish().lastRows(), Reference.rows(scenario, accepted));
        });
    }

    @Test
    void increasesAddUpToTheWholeForEveryWindowSize() {
        Seeds.repeat(8, random -> {
            Scenario scenario = new Scenario(EnumSet.of(Feature.COUNTER), 60, 0);
            List<Event> events = new ArrayList<>(Fleet.events(random, scenario, Spacing.USUAL, 1, 300));
            Collections.shuffle(events, random);
            double whole = grown(Reference.rows(new Scenario(scenario.features(), 86_400, 0), events));
            assertThat(whole).isPositive();
            for (int size : List.of(1, 7, 60, 900, 86_400)) {
                Harness harness = new Harness(
                        new Scenario(scenario.features(), size, 0).yaml().replace("grace: 2s", "grace: 0s"),
                        EmitStrategy.AT_END);
                events.forEach(event -> harness.send(event.message()));
                assertThat(grown(harness.finish().lastRows()))
                        .as("windows of %d s", size)
                        .isEqualTo(whole);
            }
        });
    }

    private static double grown(List<Fields> rows) {
        return rows.stream()
                .map(row -> row.get("grown"))
                .mapToDouble(grown -> grown.isNull() ? 0 : grown.number().toDouble())
                .sum();
    }
}

package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.row.TimeStyle;
import weir.testing.Configs;
import weir.testing.EpisodeOracle;
import weir.testing.EpisodeOracle.Event;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.testing.Seeds;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** Neither the order of arrival, nor the pace, a restart, a small heap or expiry changes the rows that a subscriber is left with. */
class EpisodeOrderTest {
    private static final long AMPLE = 1L << 40;

    @Test
    void aFewReadings() {
        Seeds.repeat(60, random -> check(random, EpisodeOracle.events(random, 2, 5 + random.nextInt(60), 3)));
    }

    @Test
    void moreEpisodesThanATurnSendsAndEpisodesOfManySegments() {
        Seeds.repeat(5, random -> check(random, EpisodeOracle.events(random, 1, 2500, Seeds.pick(random, 1, 10, 600))));
    }

    private static void check(Random random, List<Event> events) {
        EpisodeOracle oracle = EpisodeOracle.random(random);
        String yaml = oracle.yaml(", grace: " + random.nextInt(4) + "s");
        long newest = events.stream().mapToLong(Event::time).max().orElseThrow();
        for (EmitStrategy strategy : EmitStrategy.values()) {
            Harness harness = new Harness(
                    Configs.parse(yaml),
                    strategy,
                    Seeds.pick(random, AMPLE, AMPLE, events.size() > 200 ? 300_000L : 1L));
            harness.skip(Seeds.pick(random, "0s", "1m", "3d"));
            int interruptions = Seeds.pick(random, 0, 6, 40);
            for (Event event : disordered(random, events)) {
                harness.send(event.message());
                if (random.nextInt(events.size()) < interruptions) {
                    harness.pass(random.nextInt(3) * random.nextInt(20) * Times.SECOND);
                    // Only a run over files goes by the newest time of its input, and that never restarts.
                    boolean restarts = random.nextBoolean()
                            && (strategy == EmitStrategy.LIVE || oracle.kind() != EpisodeOracle.Kind.SILENT);
                    (restarts ? harness.restart() : harness).flush();
                }
            }
            assertRows(
                    harness,
                    oracle.rows(events, strategy == EmitStrategy.LIVE ? Long.MAX_VALUE / 2000 : newest),
                    yaml + strategy);
        }
    }

    private static void assertRows(Harness harness, List<Fields> expected, String description) {
        try {
            assertThat(harness.finish().rejections()).isEmpty();
            Rows.assertMatch(harness.lastRows(), expected);
            Rows.assertRevisionsGrow(harness.sent());
            assertThat(harness.engine().context().dirtyWindows().count()).isZero();
        } catch (AssertionError e) {
            throw new AssertionError(description + ": " + e.getMessage(), e);
        }
    }

    private static List<Event> disordered(Random random, List<Event> events) {
        List<Event> order = new ArrayList<>(events);
        switch (random.nextInt(4)) {
            case 0 -> Collections.shuffle(order, random);
            case 1 -> Collections.reverse(order);
            case 2 ->
                IntStream.range(0, 1 + order.size() / 30).forEach(late -> {
                    int from = random.nextInt(order.size());
                    Event event = order.remove(from);
                    order.add(from + random.nextInt(order.size() + 1 - from), event);
                });
            default -> {}
        }
        return order;
    }

    /** Where only the product's models say what readings mean, its own rows for the sorted readings have to do. */
    @ParameterizedTest
    @ValueSource(strings = {"duplicates: keep", "duplicates: replace", "interval: 2s"})
    void faultyCountersAndFormulasThatLookBack(String input) {
        Seeds.repeat(4, random -> {
            List<Event> events =
                    EpisodeOracle.events(random, 1, Seeds.pick(random, 80, 900), Seeds.pick(random, 3, 200));
            events.forEach(event ->
                    event.values().computeIfPresent("c", (name, value) -> random.nextInt(20) == 0 ? 0 : value % 3000));
            String yaml = """
                    input: {key: id, time: ts, null_values: [-1], %s}
                    hold: 20s
                    derive: {both: a + b, jump: both - prev(both)}
                    window: {while: both > 4, until: jump < -2, gap: 4s}
                    aggregates: {grew: increase(c), why: verdicts(c), jumps: sum(jump), level: time_avg(both), top: time_of_max(a)}
                    """.formatted(input) + Seeds.pick(random, "", "merge: {}");
            Harness sorted = new Harness(yaml, EmitStrategy.AT_END);
            events.forEach(event -> sorted.send(event.message()));
            Harness live = new Harness(yaml, EmitStrategy.LIVE).skip("1d");
            for (Event event : disordered(random, events)) {
                live.send(event.message());
                if (random.nextInt(events.size()) < 15) {
                    live.pass("12s").restart();
                }
            }
            assertRows(live, Rows.withoutRevisions(sorted.finish().lastRows()), yaml);
        });
    }

    /** Each message comes when its time has, or up to 40 s later. */
    @Test
    void expiryChangesNoRow() {
        Seeds.repeat(12, random -> {
            EpisodeOracle oracle = EpisodeOracle.random(random);
            List<Event> events = EpisodeOracle.events(random, 1, 600, Seeds.pick(random, 2, 20));
            String yaml = oracle.yaml(", corrections: 2m");
            Harness harness = new Harness(Configs.parse(yaml), EmitStrategy.LIVE, Seeds.pick(random, AMPLE, 1L));
            Map<Event, Long> arrivals = new HashMap<>();
            events.forEach(
                    event -> arrivals.put(event, event.time() + (random.nextInt(8) == 0 ? random.nextInt(40) : 0)));
            for (Event event :
                    events.stream().sorted(Comparator.comparing(arrivals::get)).toList()) {
                harness.pass(Harness.START + arrivals.get(event) * Times.SECOND - harness.now())
                        .send(event.message());
                if (random.nextInt(100) == 0) {
                    harness.restart();
                }
            }
            assertRows(harness, oracle.rows(events, Long.MAX_VALUE / 2000), yaml);
        });
    }

    /** Records come hours apart, so that episodes last for months and their earlier parts expire while they go on. */
    @Test
    void anEpisodeThatOutlastsItsReadingsHasTheSameRow() {
        Seeds.repeat(8, random -> {
            EpisodeOracle oracle = EpisodeOracle.random(random);
            List<Event> events = EpisodeOracle.events(random, 1, 700, 300).stream()
                    .map(event -> new Event(event.id(), 3600 * event.time(), event.offset(), event.values()))
                    .toList();
            String yaml =
                    oracle.yaml("").replaceAll("(\\d)s\\b", "$1h").replace("window: {", "window: {corrections: 1s, ");
            Harness whole = new Harness(yaml, EmitStrategy.AT_END).skip("1y");
            Harness live = new Harness(yaml, EmitStrategy.LIVE);
            for (Event event : events) {
                whole.send(event.message());
                long wait = Harness.START + event.time() * Times.SECOND - live.now();
                live.skip(Math.max(0, wait) + "us").tick(live.now()).send(event.message());
                if (random.nextInt(20) == 0) {
                    live.pass("3s").restart();
                }
            }
            List<Fields> expected = Rows.withoutRevisions(whole.finish().lastRows());
            assertThat(live.finish().rejections()).isEmpty();
            Rows.assertMatch(
                    live.lastRows().stream()
                            .filter(row -> row.get("open") == Value.Bool.FALSE)
                            .toList(),
                    expected);
        });
    }

    @Test
    void aRollUpIsLeftWithTheEpisodesThatStand() {
        Seeds.repeat(12, random -> {
            EpisodeOracle oracle = EpisodeOracle.random(random);
            List<Event> events = EpisodeOracle.events(random, 1, 80, 3);
            String yaml = "pipelines:\n  - name: episodes\n" + oracle.yaml("").indent(4) + """
                      - name: all
                        input: {pipeline: episodes}
                        window: {size: 1d}
                        aggregates: {starts: collect(window_start), ends: collect(window_end)}
                    """;
            Harness harness = new Harness(yaml, EmitStrategy.LIVE).skip("1h");
            disordered(random, events)
                    .forEach(event ->
                            harness.pass(random.nextInt(3) * 7 * Times.SECOND).send(event.message()));
            List<Fields> closed = oracle.rows(events, -1);
            Rows.assertMatch(
                    harness.finish().lastRows(),
                    closed.isEmpty()
                            ? List.of()
                            : List.of(Fields.EMPTY
                                    .with("starts", times(closed, "window_start"))
                                    .with("ends", times(closed, "window_end"))));
        });
    }

    @Test
    void episodesInThoseOfSeveralDevicesAreTheirUnion() {
        Seeds.repeat(6, random -> {
            EpisodeOracle oracle = EpisodeOracle.random(random);
            List<Event> events = EpisodeOracle.events(random, 3, 150, 3);
            String yaml = "pipelines:\n  - name: episodes\n" + oracle.yaml("").indent(4) + """
                      - name: any
                        input: {pipeline: episodes, key: []}
                        window: {while: not open}
                        output: {time_format: epoch_ms}
                    """;
            Harness harness = new Harness(yaml, EmitStrategy.LIVE).skip("1d");
            for (Event event : disordered(random, events)) {
                harness.send(event.message());
                if (random.nextInt(30) == 0) {
                    harness.pass("12s").restart();
                }
            }
            List<Fields> union = new ArrayList<>();
            for (Fields row : oracle.rows(events, -1)) {
                Num start = row.get("window_start").number();
                Num end = row.get("window_end").number();
                Fields last = union.isEmpty() ? null : union.get(union.size() - 1);
                if (last == null || last.get("window_end").number().compareTo(start) < 0) {
                    union.add(Fields.EMPTY.with("window_start", start).with("window_end", end));
                } else if (last.get("window_end").number().compareTo(end) < 0) {
                    union.set(union.size() - 1, last.with("window_end", end));
                }
            }
            assertThat(Rows.table(harness.finish().lastRows(), "window_start window_end"))
                    .isEqualTo(Rows.table(union, "window_start window_end"));
        });
    }

    private static Value times(List<Fields> rows, String field) {
        return Value.Items.of(
                rows, row -> TimeStyle.ISO.show(Long.parseLong(row.get(field).text()) * Times.MILLISECOND));
    }
}

package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import weir.engine.operators.Operators;
import weir.row.TimeStyle;
import weir.store.Store;
import weir.testing.EpisodeOracle;
import weir.testing.EpisodeOracle.Event;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.testing.Rows;
import weir.testing.Seeds;
import weir.time.Times;
import weir.value.Fields;
import weir.value.SeriesKey;

class OpenEpisodesTest {
    private static final byte[] FIRST = {};
    private static final byte[] LAST = {(byte) 0xFF};

    private static StateView view(Harness harness) {
        return new StateView(harness.flush().engine().context().pipeline(), harness.store(), Operators::of);
    }

    /** Readings come on time or up to 40 s late, and keys expire and are forgotten on the way. */
    @Test
    void theCountAndTheListAreThoseOfTheRowsThatStand() {
        Seeds.repeat(8, random -> {
            String yaml = EpisodeOracle.random(random).yaml(", grace: 1s, corrections: 1m") + "\nforget: 1m";
            Harness harness = new Harness(yaml, EmitStrategy.LIVE);
            Map<Fields, Harness.Sent> standing = new HashMap<>();
            Map<Event, Long> arrivals = new LinkedHashMap<>();
            EpisodeOracle.events(random, 3, 150, 5)
                    .forEach(event ->
                            arrivals.put(event, event.time() + (random.nextInt(8) == 0 ? random.nextInt(40) : 0)));
            Runnable check = () -> {
                harness.takeSent().forEach(one -> standing.put(one.row().identity(TimeStyle.ISO), one));
                List<SeriesKey> open = standing.values().stream()
                        .filter(one -> one.shaped() != null && one.row().isOpen())
                        .map(one -> one.row().series())
                        .sorted()
                        .toList();
                assertThat(harness.engine().context().openEpisodes().count()).isEqualTo(open.size());
                assertThat(view(harness).seriesWithOpenEpisode(FIRST, LAST, 10))
                        .map(head -> new SeriesKey(head.key()))
                        .isEqualTo(open.stream().distinct().toList());
            };
            for (Event event : arrivals.keySet().stream()
                    .sorted(Comparator.comparing(arrivals::get))
                    .toList()) {
                harness.pass(Harness.START + arrivals.get(event) * Times.SECOND - harness.now())
                        .send(event.message());
                if (random.nextInt(10) == 0) {
                    harness.restart();
                }
                check.run();
            }
            harness.pass("10m").restart();
            check.run();
        });
    }

    @Test
    void anOpenRowIsStillSeenAfterALateReading() {
        Harness harness = new Harness(
                "input: {key: id, time: ts}\nhold: 10m\nwindow: {while: v > 80, for: 2m}", EmitStrategy.LIVE);
        harness.send(Messages.reading("a", 0, 81))
                .pass("3m")
                .send(Messages.reading("a", 20, 90))
                .pass("1s");

        StateView view = view(harness);
        Store.KeyValue head = view.seriesWithOpenEpisode(FIRST, LAST, 10).get(0);
        assertThat(view.newest(new SeriesKey(head.key()), head.value()).row().isOpen())
                .isTrue();
    }

    @Test
    void anOpenRowIsSeenWithItsFiguresAsTheyStand() {
        Harness harness = new Harness("""
                input: {key: id, time: ts}
                hold: 1m
                window: {while: v > 80, grace: 0s}
                aggregates: {peak: max(v)}
                """, EmitStrategy.LIVE);
        harness.send(Messages.reading("a", 0, 81))
                .pass("5s")
                .send(Messages.reading("a", 5, 90))
                .pass("5s");

        StateView view = view(harness);
        Store.KeyValue head = view.seriesWithOpenEpisode(FIRST, LAST, 10).get(0);
        SeriesView.CurrentRow row =
                view.newest(new SeriesKey(head.key()), head.value()).row();
        assertThat(Rows.table(harness.lastRows(), "open peak")).containsExactly("true 81");
        assertThat(Rows.table(List.of(row.shaped()), "open window_end peak")).containsExactly("true null 90");
        assertThat(row.sent()).isFalse();
    }
}

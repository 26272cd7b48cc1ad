package weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import weir.engine.operators.Operators;
import weir.plan.Pipeline;
import weir.plan.PipelineSettings;
import weir.testing.Configs;
import weir.testing.Harness;
import weir.time.Interval;
import weir.time.Times;
import weir.value.SeriesKey;
import weir.value.Value;

class StateViewTest {
    private static final SeriesKey KEY = SeriesKey.of(new Value.Text("a"));
    private static final String WINDOWS = "input: {key: [id], time: t}\nwindow: {size: 1m, grace: 0s}\n";

    private String yaml;
    private Harness harness;

    private void start(String pipeline) {
        yaml = pipeline;
        harness = new Harness(pipeline, EmitStrategy.LIVE).skip("1h");
    }

    private void send(int second, String fields) {
        harness.send("{\"id\":\"a\",\"t\":\"" + Times.iso(Harness.START + second * Times.SECOND) + "\"," + fields + "}")
                .flush();
    }

    private StateView view() {
        List<PipelineSettings> all = Configs.parse(yaml).pipelines();
        return new StateView(new Pipeline(all.get(0), all), harness.store(), Operators::of);
    }

    private byte[] head() {
        return view().series(new byte[0], new byte[] {-1}, 2).get(0).value();
    }

    private static Interval minutes(int from, int to) {
        return new Interval(Harness.START + from * Times.MINUTE, Harness.START + to * Times.MINUTE);
    }

    @Test
    void aWindowIsUnsentUntilItsCorrectionIsOut() {
        start(WINDOWS + "aggregates: {v: sum(v)}");
        send(0, "\"v\":1");
        send(130, "\"v\":1");
        assertThat(view().hasDirty(KEY, head(), minutes(0, 2))).isFalse();
        assertThat(view().hasDirty(KEY, head(), minutes(0, 3))).isTrue();
        send(10, "\"v\":1");
        assertThat(view().hasDirty(KEY, head(), minutes(0, 1))).isTrue();
        assertThat(view().hasDirty(KEY, head(), minutes(1, 2))).isFalse();
        harness.pass("10s").flush();
        assertThat(view().hasDirty(KEY, head(), minutes(0, 3))).isFalse();
    }

    @Test
    void aLateReadingThatChangesNoFigureIsNoCorrection() {
        start(WINDOWS + "aggregates: {v: max(v)}");
        send(0, "\"v\":5");
        send(70, "\"v\":5");
        SeriesView.CurrentRow sent = view().rows(KEY, head(), minutes(0, 1), 1).get(0);
        send(10, "\"v\":4");
        assertThat(view().rows(KEY, head(), minutes(0, 1), 1)).containsExactly(sent);
        send(20, "\"v\":6");
        SeriesView.CurrentRow corrected =
                view().rows(KEY, head(), minutes(0, 1), 1).get(0);
        assertThat(corrected.sent()).isFalse();
        assertThat(corrected.shaped().get("revision").text()).isEqualTo("1");
    }

    @Test
    void aChangeBeforeTheRangeCountsWhereItCanBeCarriedIntoIt() {
        start(WINDOWS + "merge: {}");
        send(0, "\"v\":1");
        send(70, "\"w\":1");
        send(130, "\"w\":1");
        send(10, "\"v\":2");
        assertThat(view().hasDirty(KEY, head(), minutes(1, 2))).isTrue();
    }

    @Test
    void itShowsTheRowsThatTheEngineWillSendAndChangesNothing() {
        start(WINDOWS + "aggregates: {v: increase(v)}");
        for (int second = 0; second < 6000; second += 7) {
            send(second, "\"v\":" + 3 * second);
        }
        long bytes = harness.store().bytes();
        List<SeriesView.CurrentRow> rows = view().rows(KEY, head(), minutes(0, 200), 1000);
        StateView.Newest newest = view().newest(KEY, head());
        assertThat(harness.store().bytes()).isEqualTo(bytes);
        assertThat(newest.time()).isEqualTo(Harness.START + 5999 * Times.SECOND);
        assertThat(newest.row())
                .isEqualTo(rows.get(99))
                .extracting(SeriesView.CurrentRow::sent)
                .isEqualTo(false);
        assertThat(rows.stream().map(SeriesView.CurrentRow::shaped))
                .containsExactlyElementsOf(harness.finish().lastRows());
    }

    @Test
    void withoutWindowsItShowsTheMergedFields() {
        start("input: {key: [id], time: t}\nmerge: {}\nderive: {both: v + w}");
        send(5, "\"v\":1");
        send(0, "\"w\":2");
        assertThat(view().newest(KEY, head()).row().shaped())
                .isEqualTo(harness.sent().get(1).shaped());
    }
}

package weir.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.query.Archived.line;
import static weir.query.Archived.minute;
import static weir.query.Archived.range;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.testing.Harness;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Num;
import weir.value.UserError;

class QueryTest {
    static final String SPANS = "input: {key: [meter], time: start, end: end}\n";

    private static final Archived METERS = new Archived(
            SPANS,
            line("a", 0, 15, "'kwh':1,'q':100,'in':{'v':2}")
                    + line("a", 15, 30, "'kwh':9,'q':50")
                    + line("a", 30, 60, "'kwh':4,'q':95")
                    + line("b", 5, 65, "'kwh':10,'q':95.0")
                    + line("a", 15, 30, "'kwh':2,'q':99"));

    @Test
    void functionsRunOverTheLatestRevisions() {
        assertThat(METERS.rows("""
                aggregates:
                  n: count(*)
                  sum: sum(kwh)
                  first: first(kwh)
                  last: last(kwh)
                  top: percentile(kwh, 100)
                  mean: time_avg(kwh)
                  area: integral(kwh, 1h)
                  good: duration(q, 95)
                  inner: max(in.v)
                  until: max(window_end)
                """))
                .containsExactly("{n:4,sum:17,first:1,last:4,top:10,mean:6.375,area:12.75,good:5400,inner:2,until:"
                        + minute(65) + "}");
    }

    @Test
    void figuresInAListAreNamedAfterTheirColumns() {
        assertThat(METERS.ask(
                                "{aggregates: [min(kwh), 'percentile(kwh, 95)', sum(in.v), count(), count(q)], group_by: q}")
                        .columns())
                .containsExactly("q", "kwh (Minimum)", "kwh (Percentile 95)", "in.v", "count", "q (Count)");
    }

    @Test
    void groupsAreSortedAndOneValueIsOneGroup() {
        assertThat(METERS.rows("{aggregates: count(), group_by: q}"))
                .containsExactly("{q:95,count:2}", "{q:99,count:1}", "{q:100,count:1}");
    }

    @Test
    void keysCompareAsTheirText() {
        Archived keys = new Archived(
                SPANS,
                line(7, 0, 1, "'v':1")
                        + line("7", 1, 2, "'v':2")
                        + line("007", 0, 1, "'v':4")
                        + line("1.10", 0, 1, "'v':8"));
        assertThat(keys.rows("{aggregates: sum(v), filter: {field: meter, op: eq, value: 7}}"))
                .containsExactly("{v:3}");
        assertThat(keys.rows("{aggregates: sum(v), filter: {field: meter, op: in, value: [007, 1.10]}}"))
                .containsExactly("{v:12}");
        assertThat(keys.rows("{aggregates: sum(v), filter: {field: meter, op: ne, value: 7}}"))
                .containsExactly("{v:12}");
        assertThat(keys.rows("{aggregates: sum(v), group_by: meter}"))
                .containsExactly("{meter:1.10,v:8}", "{meter:007,v:4}", "{meter:7,v:3}");
    }

    @Test
    void aSensorIsChosenByItsId(@TempDir Path folder) throws IOException {
        Object catalog =
                Files.writeString(folder.resolve("catalog.csv"), "device_id,input_label,sensor_id\n*,a,9\n*,b,tank\n");
        String reading = "{\"device_id\":1,\"sensor_name\":\"%s\",\"t\":\"" + minute(0) + "\",\"value\":%d}\n";
        Archived sensors = new Archived(
                "input: {key: [device_id, sensor_name], time: t}\nwindow: {size: 1h}\nsensors: {catalog: '" + catalog
                        + "'}",
                reading.formatted("a", 1) + reading.formatted("b", 2) + reading.formatted("c", 4));
        String sum = "aggregates: {v: sum(value_max)}\nrequire_gap_free: true\n" + range(0, 60)
                + "filter:\n- {field: sensor_id, op: in, value: [9, tank]}\n";
        assertThat(sensors.rows(sum)).singleElement().asString().matches("\\{v:3(\\.0)?}");
        assertThat(sensors.rows(
                        sum + "- {field: device_id, op: eq, value: 1}\n- {field: sensor_name, op: in, value: [a, b]}"))
                .isEqualTo(sensors.rows(sum));
    }

    @Test
    void anEndThatCutsARowIsToldWithTheRealSpan() {
        Answer answer = METERS.ask("aggregates: sum(kwh)\nfilter: {field: meter, op: eq, value: a}\n" + range(10, 40));
        assertThat(answer.rows().get(0).get("kwh")).isEqualTo(Num.of(6));
        assertThat(answer.notes()).singleElement().asString().contains(minute(15) + " to " + minute(60));
        assertThat(METERS.ask("aggregates: sum(kwh)\n" + range(0, 65)).notes()).isEmpty();
    }

    @Test
    void renamedAndDroppedColumnsLeaveSeriesAndSpansIntact() {
        Archived shaped = new Archived(
                SPANS + "output: {fields: [meter, kwh], rename: {meter: id, kwh: energy}}",
                line("a", 0, 30, "'kwh':1") + line("b", 0, 15, "'kwh':2"));
        String guarded = "aggregates: sum(energy)\nrequire_gap_free: true\n" + range(0, 30);
        assertThat(shaped.rows(guarded + "filter: {field: id, op: eq, value: a}"))
                .containsExactly("{energy:1}");
        assertThatThrownBy(() -> shaped.ask(guarded))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("meter \"b\"");
        assertThatThrownBy(() -> shaped.ask("aggregates: sum(kwh)"))
                .hasMessageContaining("query:1: aggregates: the rows have no column \"kwh\"");
    }

    @Test
    void aColumnThatNoPartitionHasSeenIsRefused() {
        assertThatThrownBy(() -> METERS.ask("aggregates: sum(in.w)"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("did you mean \"in.v\"");
        assertThat(METERS.rows("{aggregates: sum(in.v), filter: {field: meter, op: eq, value: b}}"))
                .containsExactly("{in.v:null}");
        assertThat(new Archived(SPANS, "").rows("aggregates: [sum(kwh), count()]"))
                .containsExactly("{kwh:null,count:0}");
    }

    @Test
    void aQueryHasNoVariables() {
        Archived odd = new Archived(SPANS, line("${HOME}", 0, 1, "'v':1"));
        assertThat(
                        odd.rows(
                                "{\"aggregates\": [\"sum(v)\"], \"filter\": [{\"field\": \"meter\", \"op\": \"eq\", \"value\": \"${HOME}\"}]}"))
                .containsExactly("{v:1}");
    }

    @Test
    void everyProblemIsToldWithItsLine() {
        assertThatThrownBy(
                        () -> METERS.ask(
                                "aggregates: [increase(kwh), collect(kwh), duration(q, 1)]\nfrom: 2026\ngroupby: meter\nrequire_gap_free: true"))
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll(
                        "query:1: aggregates: increase needs",
                        "collect gives no",
                        "put the whole call in quotes",
                        "query:2: from",
                        "did you mean \"group_by\"",
                        "query:4: require_gap_free");
    }

    @Test
    void aRangeThatTheArchiveLacksInPartGivesNoFigure() {
        Archived old = new Archived(SPANS, line("a", 0, 60, "'v':1") + line("a", 600, 660, "'v':2"));
        old.archives.forEach(archive -> {
            archive.expire(Harness.START + 27 * Times.HOUR, Times.DAY);
            archive.flush();
        });
        assertThatThrownBy(() -> old.ask("aggregates: sum(v)")).hasMessageContaining("archive.retention has removed");
        assertThat(old.rows("aggregates: sum(v)\n" + range(60, 700))).containsExactly("{v:2}");
        old.archives.get(0).missed(new Interval(Harness.START, Harness.START + 2 * Times.HOUR));
        old.archives.get(0).flush();
        assertThatThrownBy(() -> old.ask("aggregates: sum(v)\n" + range(60, 700)))
                .hasMessageContaining("before the pipeline had an archive");
    }

    @Test
    void tooManyGroupsAreRefused() {
        String lines = IntStream.range(0, 200)
                .mapToObj(at -> line("a", at, at + 1, "'v':" + at))
                .collect(Collectors.joining());
        String figures = IntStream.range(0, 100)
                .mapToObj(rank -> "'percentile(v, " + rank + ")'")
                .collect(Collectors.joining(","));
        assertThatThrownBy(() -> new Archived(SPANS, lines).ask("{group_by: v, aggregates: [" + figures + "]}"))
                .hasMessageContaining("too many groups");
    }

    @Property(tries = 40, seed = "3")
    void adjacentRangesAddUp(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder lines = new StringBuilder();
        Map<List<Integer>, Integer> latest = new HashMap<>();
        for (int left = 300; left > 0; left--) {
            List<Integer> row = List.of(random.nextInt(5), random.nextInt(200), 1 + random.nextInt(3));
            latest.put(row, left);
            lines.append(line(row.get(0), row.get(1), row.get(1) + row.get(2), "'v':" + left));
        }
        Archived rows = new Archived(SPANS, lines.toString());
        String middle = minute(50 + random.nextInt(100));
        long both = Stream.of("to: ", "from: ")
                .mapToLong(end -> Long.parseLong(rows.ask("aggregates: sum(v)\n" + end + middle)
                        .rows()
                        .get(0)
                        .get("v")
                        .text()))
                .sum();
        assertThat(both)
                .isEqualTo(latest.values().stream().mapToLong(value -> value).sum());
    }
}

package weir.query;

import static org.assertj.core.api.Assertions.assertThat;
import static weir.query.Archived.line;
import static weir.query.Archived.minute;
import static weir.query.Archived.range;
import static weir.query.QueryTest.SPANS;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.testing.Seeds;

class MarkedGapsTest {
    private static final String SUM = "aggregates: sum(v)\nmark_gaps: true\n";

    private record Stretch(int meter, int start, int end, boolean hasValue) {}

    @Test
    void aSilentMeterAndOneThatWasNeverSeenHaveResults() {
        Archived rows = new Archived(
                SPANS,
                line("whole", 0, 60, "'v':1") + line("silent", -60, -30, "'v':1") + line("later", 60, 90, "'v':1"));
        assertThat(rows.rows(SUM + range(0, 60) + "group_by: meter\nrequire_gap_free: true"))
                .containsExactly("{meter:silent,v:null,missing:3600}", "{meter:whole,v:1,missing:0}");
        String expected = SUM + range(0, 60) + "filter: {field: meter, op: in, value: [whole, x, y]}\n";
        assertThat(rows.rows(expected + "group_by: meter\norder_by: missing desc\nlimit: 2"))
                .containsExactly("{meter:x,v:null,missing:3600}", "{meter:y,v:null,missing:3600}");
        assertThat(rows.rows(expected)).containsExactly("{v:1,missing:3600}");
        assertThat(rows.rows(SUM + range(-600, -540))).containsExactly("{v:null,missing:3600}");
    }

    @Test
    void aSecondThatSeveralSeriesLackCountsOnce() {
        Archived rows =
                new Archived(SPANS, line("a", 0, 40, "'v':1") + line("b", 0, 50, "'v':2") + line("c", 5, 60, "'v':4"));
        assertThat(rows.rows(SUM + range(0, 60))).containsExactly("{v:7,missing:1500}");
        assertThat(rows.rows(SUM + range(0, 60) + "group_by: meter"))
                .containsExactly(
                        "{meter:a,v:1,missing:1200}", "{meter:b,v:2,missing:600}", "{meter:c,v:4,missing:300}");
    }

    @Test
    void aSeriesThatTwoConditionsExpectIsMissingOnce() {
        Archived rows = new Archived(
                "input: {key: [site, meter], time: start, end: end}", line("a", 0, 60, "'site':'x','v':1"));
        assertThat(
                        rows.rows(
                                SUM + range(0, 60)
                                        + "group_by: [site, meter]\nfilter: [{field: site, op: eq, value: y}, {field: meter, op: eq, value: b}]"))
                .containsExactly("{site:y,meter:b,v:null,missing:3600}");
    }

    @Test
    void aHoleAfterAMoveDoesNotMarkTheOldBuilding() {
        String north = line("a", 0, 10, "'v':1,'site':'north'");
        String south = line("a", 20, 30, "'v':2,'site':'south'");
        String query = SUM + range(0, 60) + "group_by: site";
        assertThat(new Archived(SPANS, north + line("a", 10, 20, "'site':'south'") + south).rows(query))
                .containsExactly("{site:north,v:1,missing:0}", "{site:south,v:2,missing:2400}");
        // Nothing tells on which side of the move the hole between them lies.
        assertThat(new Archived(SPANS, north + south).rows(query))
                .containsExactly("{site:north,v:1,missing:600}", "{site:south,v:2,missing:2400}");
    }

    @Test
    void aHoleMarksEveryTariffAndARowWithoutAValueOnlyItsOwn() {
        Archived rows = new Archived(
                SPANS,
                line("a", 0, 10, "'v':1,'tariff':'night'")
                        + line("a", 10, 20, "'v':2,'tariff':'day'")
                        + line("a", 20, 25, "'v':'ERR','tariff':'night'")
                        + line("a", 25, 30, "'v':4,'tariff':'night'"));
        assertThat(rows.rows(SUM + range(0, 30) + "group_by: tariff"))
                .containsExactly("{tariff:day,v:2,missing:0}", "{tariff:night,v:5,missing:300}");
        assertThat(rows.rows(SUM + range(0, 60) + "group_by: tariff"))
                .containsExactly("{tariff:day,v:2,missing:1800}", "{tariff:night,v:5,missing:2100}");
    }

    @Test
    void eachWindowLacksTheMinutesThatNoWholeRowOfItsOwnCovers() {
        Seeds.repeat(40, random -> {
            Map<List<Integer>, Stretch> stretches = new LinkedHashMap<>();
            for (int left = 1 + random.nextInt(60); left > 0; left--) {
                int start = random.nextInt(-10, 70);
                Stretch one =
                        new Stretch(random.nextInt(4), start, start + 1 + random.nextInt(8), random.nextInt(5) > 0);
                stretches.put(List.of(one.meter, one.start, one.end), one);
            }
            String lines = stretches.values().stream()
                    .map(one -> line(
                            one.meter,
                            one.start,
                            one.end,
                            "'site':" + one.meter % 2 + ",'v':" + (one.hasValue ? "1" : "'ERR'")))
                    .collect(Collectors.joining());
            int from = random.nextInt(20);
            int to = 30 + random.nextInt(30);
            int size = Seeds.pick(random, 5, 20, 60);
            assertThat(new Archived(SPANS, lines).rows(SUM + range(from, to) + "group_by: site\nevery: " + size + "m"))
                    .containsExactlyElementsOf(minuteByMinute(stretches.values(), from, to, size));
        });
    }

    private static List<String> minuteByMinute(Collection<Stretch> all, int from, int to, int size) {
        List<String> results = new ArrayList<>();
        for (int site = 0; site < 2; site++) {
            int parity = site;
            List<Stretch> own = all.stream()
                    .filter(one -> one.meter % 2 == parity && one.start < to)
                    .toList();
            for (int window = from / size * size; window < to && !own.isEmpty(); window += size) {
                int first = Math.max(from, window);
                int end = Math.min(to, window + size);
                List<Stretch> counted = own.stream()
                        .filter(one -> one.hasValue && one.start >= first && one.start < end)
                        .toList();
                long meters = own.stream().map(Stretch::meter).distinct().count();
                long lacking = IntStream.range(first, end)
                        .filter(at -> counted.stream()
                                        .filter(one -> one.start <= at && at < one.end && one.end <= end)
                                        .map(Stretch::meter)
                                        .distinct()
                                        .count()
                                < meters)
                        .count();
                results.add("{site:%d,window_start:%s,window_end:%s,v:%s,missing:%d}"
                        .formatted(
                                site,
                                minute(window),
                                minute(window + size),
                                counted.isEmpty() ? null : counted.size(),
                                60 * lacking));
            }
        }
        return results;
    }
}

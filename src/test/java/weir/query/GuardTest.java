package weir.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static weir.query.Archived.line;
import static weir.query.Archived.minute;
import static weir.query.Archived.range;
import static weir.query.QueryTest.SPANS;

import java.util.BitSet;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import weir.config.QueryFile;
import weir.query.archive.ArchiveReader;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;

class GuardTest {
    private static final String SUM = "aggregates: sum(v)\nrequire_gap_free: true\n";

    private static Refusal refusal(Archived rows, String query) {
        Refusal refusal = catchThrowableOfType(Refusal.class, () -> rows.ask(SUM + query));
        assertThat(refusal).isNotNull();
        return refusal;
    }

    @Test
    void partitionsThatHaveSeenDifferentBackfillsGiveNoFigure() {
        Archived rows = new Archived(SPANS, line("whole", 0, 60, "'v':1"));
        Query query = QueryFile.parse("query", SUM + range(0, 60), rows.schema);
        Partial all = new Partial(query);
        for (int partition = 0; partition < rows.stores.size(); partition++) {
            Partial found = Partial.of(query, new ArchiveReader(rows.stores.get(partition)));
            found.backfills.add(partition == 0 ? 7L : 0L);
            all.merge(found);
        }
        assertThatThrownBy(() -> Answer.of(all)).isInstanceOf(Unavailable.class).hasMessageContaining("backfill");
    }

    @Test
    void aRefusalNamesEachSeriesHowMuchIsMissingAndWhere() {
        Archived rows = new Archived(
                SPANS,
                line("whole", 0, 60, "'v':1")
                        + line("holes", 15, 30, "'v':1")
                        + line("silent", -600, -585, "'v':1")
                        + line("later", 60, 75, "'v':1")
                        + line("error", 0, 30, "'v':1")
                        + line("error", 30, 60, "'v':'ERR'"));
        assertThat(refusal(rows, range(0, 60) + "expected_interval: 15m")
                        .getMessage()
                        .lines())
                .containsExactly(
                        "no figure: 3 series have holes in the range",
                        "  meter \"error\": 30m missing (2 intervals in 1 hole), first at " + minute(30),
                        "  meter \"holes\": 45m missing (3 intervals in 2 holes), first at " + minute(0),
                        "  meter \"silent\": 1h missing (4 intervals in 1 hole), first at " + minute(0));
    }

    @Test
    void anEstimatedRowIsAHoleAndTheRefusalSaysSo() {
        String lines = IntStream.of(0, 60, 300, 360)
                .mapToObj(at -> "{\"meter\":\"m\",\"ts\":\"%s\",\"r\":%d}\n".formatted(minute(at), 1000 + at))
                .collect(Collectors.joining());
        Archived rows =
                new Archived("input: {key: meter, time: ts}\nwindow: {size: 1h}\naggregates: {v: increase(r)}", lines);

        assertThat(rows.rows(SUM + range(0, 60))).containsExactly("{v:60}");
        assertThat(refusal(rows, range(0, 360)))
                .hasMessageContaining("4h missing")
                .hasMessageContaining("an estimated row counts as a hole");
    }

    @Test
    void aMeterWhoseLastRowNoLongerPassesIsNotExpected() {
        Archived rows = new Archived(
                SPANS,
                line("a", 0, 60, "'v':1,'site':'x'")
                        + line("b", -60, -30, "'v':1,'site':'x'")
                        + line("b", -30, 0, "'v':1,'site':'y'"));
        assertThat(rows.rows(SUM + range(0, 60) + "filter: {field: site, op: in, value: [x, z]}"))
                .containsExactly("{v:1}");
        assertThat(refusal(rows, range(0, 60) + "filter: {field: site, op: in, value: [x, z], required: true}"))
                .hasMessageContaining("1 series has")
                .hasMessageContaining("site \"z\"");
        assertThat(refusal(rows, range(0, 60) + "filter: {field: site, op: eq, value: z}"))
                .hasMessageContaining("no series");
    }

    @Test
    void noEndMayCutARowEvenOneThatOthersHide() {
        Archived rows = new Archived(
                SPANS, line("a", -100, 10, "'v':1") + line("a", -15, 0, "'v':1") + line("a", 0, 60, "'v':1"));
        assertThat(refusal(rows, range(0, 60)))
                .hasMessageContaining("cuts the row of meter \"a\" from " + minute(-100));
        assertThat(refusal(rows, range(-100, 30)))
                .hasMessageContaining("cuts the row of meter \"a\" from " + minute(0));
        assertThat(rows.ask(SUM + range(-100, 60)).notes())
                .singleElement()
                .asString()
                .contains("overlap", minute(-15));
    }

    @Test
    void aWindowVouchesOnlyForWhatItKnows() {
        String window = "window: {size: 1h}\naggregates: {v: sum(v)}\n";
        String half = line("a", 0, 30, "'v':1");
        assertThat(refusal(new Archived(SPANS + window + "output: {fields: [v]}", half), range(0, 60)))
                .hasMessageContaining("1h missing");
        Archived readings = new Archived("input: {key: [meter], time: start}\n" + window, half);
        assertThat(readings.rows(SUM + range(0, 60))).containsExactly("{v:1}");
        assertThatThrownBy(() -> readings.ask(SUM + range(0, 60) + "expected_interval: 15m"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("cannot vouch");
        assertThatThrownBy(() -> new Archived("input: {key: [meter], time: start}", half).ask(SUM + range(0, 60)))
                .hasMessageContaining("needs rows with spans");
    }

    @Test
    void slidingWindowsAreArchivedAndNotGuarded() {
        Archived sliding = new Archived(
                "input: {key: [meter], time: start}\nwindow: {size: 1h, every: 30m}\naggregates: {v: sum(v)}",
                line("a", 0, 30, "'v':1") + line("a", 30, 60, "'v':2"));
        assertThat(sliding.rows("aggregates: {rows: count(), top: max(v)}")).containsExactly("{rows:3,top:3}");
        assertThatThrownBy(() -> sliding.ask(SUM + range(0, 60)))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("cannot be guarded; ask a pipeline with window: {size: 30m}");
    }

    @Test
    void theCapCountsAllPartitionsAndTheListIsBounded() {
        Archived rows = new Archived(
                SPANS,
                IntStream.range(0, 1200)
                        .mapToObj(meter -> line(meter, 0, 30, "'v':1"))
                        .collect(Collectors.joining()));
        assertThat(rows.rows(SUM + range(0, 30) + "max_gap_scan_rows: 1200")).containsExactly("{v:1200}");
        assertThat(refusal(rows, range(0, 30) + "max_gap_scan_rows: 1199")).hasMessageContaining("max_gap_scan_rows");
        assertThat(refusal(rows, range(0, 60)).getMessage())
                .contains("1200 series")
                .endsWith("and 200 more")
                .hasLineCount(1002);
    }

    @Property(tries = 100, seed = "9")
    void whatIsMissingIsWhatNoRowCovers(@ForAll long seed) {
        Random random = new Random(seed);
        BitSet covered = new BitSet();
        StringBuilder lines = new StringBuilder();
        for (int left = 1 + random.nextInt(40); left > 0; left--) {
            int start = random.nextInt(30);
            int end = Math.min(31, start + 1 + random.nextInt(6));
            covered.set(start, end);
            lines.append(line("a", start, end, "'v':1"));
        }
        Fields details =
                refusal(new Archived(SPANS, lines.toString()), range(0, 32)).details();
        assertThat(Path.parse("series[0].missing_seconds").in(details))
                .isEqualTo(Num.of(60L * (32 - covered.cardinality())));
        assertThat(Path.parse("series[0].holes[0].from").in(details).text()).isEqualTo(minute(covered.nextClearBit(0)));
    }
}

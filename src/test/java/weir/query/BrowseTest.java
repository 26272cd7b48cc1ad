package weir.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.query.Archived.line;
import static weir.query.QueryTest.SPANS;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import weir.testing.Harness;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Path;

class BrowseTest {
    private static final Interval HOUR = new Interval(Harness.START, Harness.START + Times.HOUR);
    private static final String LINES = line("ab", -10, 20, "'v':0")
            + line("ab", 20, 60, "'v':1")
            + line("ab", 20, 30, "'v':2")
            + line("ac", 0, 30, "'v':3")
            + line("ac", 30, 60, "'v':null")
            + line("b", 0, 30, "'v':5")
            + line("c", 60, 90, "'v':6");

    /** The field of every item, read in pages of each size. */
    private static List<String> all(
            Archived rows, Selector selector, Function<Browse, Question<Page>> kind, String field) {
        Set<List<String>> results = new HashSet<>();
        for (int limit = 1; limit < 7; limit++) {
            List<String> found = new ArrayList<>();
            for (byte[] start = {}; start != null; ) {
                Page page = rows.page(kind.apply(new Browse(selector, HOUR, start, limit)));
                assertThat(page.items()).hasSizeLessThanOrEqualTo(limit);
                page.items()
                        .forEach(item -> found.add(Path.parse(field).in(item).text()));
                start = page.next();
            }
            results.add(found);
        }
        assertThat(results).hasSize(1);
        return results.iterator().next();
    }

    @Test
    void pagesOfAnySizeGiveEachRowOnce() {
        Archived rows = new Archived(SPANS, LINES);
        assertThat(all(rows, new Selector(rows.schema, Map.of(), ""), Browse::rows, "row.v"))
                .containsExactly("2", "1", "3", "null", "5");
        assertThat(all(rows, new Selector(rows.schema, Map.of(), "a"), Browse::rows, "row.v"))
                .containsExactly("2", "1", "3", "null");
        assertThat(all(rows, new Selector(rows.schema, Map.of(0, Set.of("a", "b")), ""), Browse::rows, "row.v"))
                .containsExactly("5");
    }

    @Test
    void gapsListShortSeriesAndThoseThatAreNamedAndUnknown() {
        Archived rows = new Archived(SPANS, LINES);
        Selector any = new Selector(rows.schema, Map.of(), "");
        assertThat(all(rows, any, browse -> browse.gaps(List.of(), null), "key.meter"))
                .containsExactly("b");
        assertThat(all(rows, any, browse -> browse.gaps(List.of(Path.of("v")), null), "key.meter"))
                .containsExactly("ac", "b");
        Selector named = new Selector(rows.schema, Map.of(0, Set.of("ab", "b", "c", "new")), "");
        assertThat(all(rows, named, browse -> browse.gaps(List.of(), null), "missing"))
                .containsExactly("30m", "1h", "1h");
    }

    @Test
    void whatTheArchiveNeverGotIsNotPassedOffAsAGap() {
        Archived rows = new Archived(SPANS, LINES);
        rows.archives.get(1).missed(HOUR);
        rows.archives.get(1).flush();
        Browse browse = new Browse(new Selector(rows.schema, Map.of(), ""), HOUR, new byte[0], 10);
        assertThatThrownBy(() -> rows.page(browse.gaps(List.of(), null)))
                .hasMessageContaining("before the pipeline had an archive");
    }

    @Test
    void withoutStateTheLatestRowComesFromTheArchive() {
        Archived rows = new Archived("input: {key: [meter], time: start}", LINES);
        assertThat(all(rows, new Selector(rows.schema, Map.of(), ""), Browse::latest, "row.v"))
                .containsExactly("2", "null", "5");
    }

    @Test
    void aSearchAmongManySeriesComesInShortPagesAndMissesNone() {
        StringBuilder lines = new StringBuilder();
        for (int meter = 10_000; meter < 43_000; meter++) {
            lines.append(line(meter, meter % 14_000 == 0 ? 0 : 90, 91, "'v':1"));
        }
        Archived rows = new Archived("input: {key: [meter], time: start}", lines.toString());
        Selector any = new Selector(rows.schema, Map.of(), "");
        Page first = rows.page(new Browse(any, HOUR, new byte[0], 100).latest());
        Page second = rows.page(new Browse(any, HOUR, first.next(), 100).latest());
        assertThat(first.items())
                .map(item -> Path.parse("key.meter").in(item).text())
                .containsExactly("14000", "28000");
        assertThat(second.items())
                .map(item -> Path.parse("key.meter").in(item).text())
                .containsExactly("42000");
        assertThat(second.next()).isNull();
    }
}

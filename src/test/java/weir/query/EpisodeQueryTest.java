package weir.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.query.Archived.minute;
import static weir.query.Archived.range;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import weir.testing.Harness;
import weir.testing.Messages;
import weir.testing.Rows;
import weir.testing.Seeds;
import weir.time.Interval;
import weir.time.Times;

class EpisodeQueryTest {
    private static final String STOPS = """
            input: {key: id, time: ts}
            hold: 400d
            window: {by: [v], while: v != 'run', grace: 0s}
            compute: {minutes: window_seconds / 60}
            """;
    private static final String SILENCES = "input: {key: id, time: ts}\nwindow: {silent: 30m, grace: 0s}";
    private static final String JAMMED =
            "aggregates: {stops: count(), minutes: sum(minutes), jam_s: 'duration(v, \"jam\")'}\n";

    /** @param changes minutes and states in turn */
    private static String states(String id, String changes) {
        String[] words = changes.split(" ");
        return IntStream.range(0, words.length / 2)
                .mapToObj(at ->
                        Messages.reading(id, 60L * Integer.parseInt(words[2 * at]), "\"" + words[2 * at + 1] + "\"")
                                + "\n")
                .collect(Collectors.joining());
    }

    private static List<String> table(Archived rows, String query, String columns) {
        return Rows.table(
                rows.ask(query).rows(), columns, time -> String.valueOf((time - Harness.START) / Times.MINUTE));
    }

    private static List<String> listed(Archived rows) {
        Browse all = new Browse(new Selector(rows.schema, Map.of(), ""), Interval.ALL, new byte[0], 100);
        return Rows.table(rows.page(all.rows()).items(), "key.id start end open row.window_end");
    }

    @Test
    void aRevisionReplacesItsRowWhateverItsEndAndAWithdrawalRemovesIt() {
        String shortened = states("a", "0 jam 20 run 21 run 5 run 22 run");
        String lengthened = states("b", "0 jam 20 run 30 run 20 jam 31 run");
        String withdrawn = states("c", "0 jam 20 run 21 run 0 run 22 run");
        Archived rows = new Archived(STOPS, shortened + lengthened + withdrawn);

        assertThat(listed(rows)).containsExactly("a 0 300 false 300", "b 0 1800 false 1800");
        assertThat(table(rows, JAMMED, "stops minutes jam_s")).containsExactly("2 35 2100");
        assertThat(rows.ask(JAMMED).notes()).isEmpty();
    }

    @Test
    void anEpisodeCountsWhereItStartsAndItsTimeWhereThatLies() {
        Archived rows = new Archived(STOPS, states("a", "50 jam 190 setup 200 run 310 jam 320 run"));

        assertThat(table(rows, JAMMED + "every: 1h\ngroup_by: v", "v window_start stops jam_s"))
                .containsExactly(
                        "jam 0 1 600",
                        "jam 60 0 3600",
                        "jam 120 0 3600",
                        "jam 180 0 600",
                        "jam 300 1 600",
                        "setup 180 1 0");
        assertThat(table(rows, "aggregates: count()\nevery: 1h", "window_start count"))
                .containsExactly("0 1", "180 1", "300 1");
        assertThat(table(rows, JAMMED + range(70, 80), "stops minutes jam_s")).containsExactly("0 null 600");
        Answer cut = rows.ask(JAMMED + range(0, 60));
        assertThat(Rows.table(cut.rows(), "stops minutes jam_s")).containsExactly("1 140 600");
        assertThat(cut.covers()).isNull();
        assertThat(cut.notes())
                .singleElement()
                .asString()
                .contains("id \"a\" from " + minute(50), "except in duration");
        assertThat(rows.ask("aggregates: ['duration(v, \"jam\")']\n" + range(0, 60))
                        .notes())
                .isEmpty();
    }

    @Test
    void rangesAndWindowsAgreeWithAMinuteByMinuteCount() {
        Seeds.repeat(15, random -> {
            String[] byMinute = new String[600];
            List<String> lines = new ArrayList<>();
            int changes = Seeds.pick(random, 1, 3, 150);
            for (int at = 0; at < byMinute.length; at++) {
                boolean isLast = at == byMinute.length - 1;
                boolean reports = at == 0 || isLast || random.nextInt(changes) == 0;
                byMinute[at] = isLast ? "run" : reports ? Seeds.pick(random, "run", "jam", "setup") : byMinute[at - 1];
                lines.add(reports ? states("a", at + " " + byMinute[at]) : "");
            }
            for (int late = 0; late < 60; late++) {
                int from = random.nextInt(lines.size());
                lines.add(from + random.nextInt(lines.size() - from), lines.remove(from));
            }
            int from = random.nextInt(300);
            int to = from + 1 + random.nextInt(300);
            Map<Integer, int[]> byHour = new TreeMap<>();
            IntStream.range(from, to).filter(at -> byMinute[at].equals("jam")).forEach(at -> {
                int[] sums = byHour.computeIfAbsent(at / 60 * 60, first -> new int[2]);
                sums[0] += at == 0 || !byMinute[at - 1].equals("jam") ? 1 : 0;
                sums[1] += 60;
            });

            String query = JAMMED + range(from, to) + "every: 1h\nfilter: {field: v, op: eq, value: jam}";
            assertThat(table(new Archived(STOPS, String.join("", lines)), query, "window_start stops jam_s"))
                    .containsExactlyElementsOf(byHour.entrySet().stream()
                            .map(hour -> hour.getKey() + " " + hour.getValue()[0] + " " + hour.getValue()[1])
                            .toList());
        });
    }

    @Test
    void anOpenEpisodeIsListedAndNotedButDoesNotCount() {
        Archived rows = new Archived(SILENCES, states("a", "0 x 40 x") + states("b", "50 x") + states("c", "100 x"));

        assertThat(listed(rows))
                .containsExactly("a 0 2400 false 2400", "a 2400 null true null", "b 3000 null true null");
        Answer answer = rows.ask("aggregates: count()");
        assertThat(Rows.table(answer.rows(), "count")).containsExactly("1");
        assertThat(answer.notes())
                .singleElement()
                .asString()
                .contains("id \"a\" has been open since " + minute(40), "1 more is open");
        assertThat(rows.ask("aggregates: count()\n" + range(0, 40)).notes()).isEmpty();
        Browse hour = new Browse(new Selector(rows.schema, Map.of(), ""), new Interval(0, Times.HOUR), new byte[0], 1);
        assertThatThrownBy(() -> hour.gaps(List.of(), null)).hasMessageContaining("episodes leave no gaps");
    }

    @Test
    void retentionCountsFromTheEndOfAnEpisodeHoweverLongItIs() {
        int year = 365 * 1440;
        Archived rows = new Archived(
                SILENCES, states("a", -3 * year + " x " + -2 * year + " x 0 x") + states("b", -3 * year + " x"));
        rows.archives.forEach(archive -> {
            archive.expire(Harness.START + Times.DAY, 30 * Times.DAY);
            archive.flush();
        });

        assertThat(listed(rows))
                .containsExactly("a " + -120 * year + " 0 false 0", "b " + -180 * year + " null true null");
        assertThat(table(rows, "aggregates: count()\nfrom: " + minute(-2 * year), "count"))
                .containsExactly("1");
        assertThatThrownBy(() -> rows.ask("aggregates: count()\nfrom: " + minute(-2 * year - 1)))
                .hasMessageContaining("lasted until " + minute(-2 * year));
    }
}

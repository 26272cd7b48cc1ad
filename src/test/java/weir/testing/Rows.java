package weir.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.row.Row;
import weir.row.TimeStyle;
import weir.time.IsoTime;
import weir.time.Times;
import weir.time.WrittenTime;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** Compares rows. */
public final class Rows {
    private Rows() {}

    /** Integers must be equal, and other numbers agree to nine digits. */
    public static boolean alike(Value actual, Value expected) {
        if (actual instanceof Num one && expected instanceof Num other) {
            return one instanceof Num.Real || other instanceof Num.Real
                    ? Math.abs(one.toDouble() - other.toDouble()) <= 1e-9 * Math.abs(other.toDouble()) + 1e-12
                    : one.equals(other);
        }
        if (actual instanceof Fields one && expected instanceof Fields other) {
            return one.size() == other.size() && holds(one, other);
        }
        if (actual instanceof Value.Items one && expected instanceof Value.Items other) {
            return one.items().size() == other.items().size()
                    && IntStream.range(0, one.items().size())
                            .allMatch(at ->
                                    alike(one.items().get(at), other.items().get(at)));
        }
        return actual.equals(expected);
    }

    private static boolean holds(Fields row, Fields part) {
        return IntStream.range(0, part.size())
                .allMatch(at -> row.has(part.name(at)) && alike(row.get(part.name(at)), part.value(at)));
    }

    /** As many rows as expected, each with at least the fields of its counterpart. */
    public static void assertMatch(List<Fields> actual, List<Fields> expected) {
        for (int at = 0; at < Math.max(actual.size(), expected.size()); at++) {
            if (at >= actual.size() || at >= expected.size() || !holds(actual.get(at), expected.get(at))) {
                fail(
                        "row %d of %d is%n  %s%nand row %d of %d should be%n  %s%nwhich differs in %s",
                        at,
                        actual.size(),
                        shown(actual, at),
                        at,
                        expected.size(),
                        shown(expected, at),
                        at < Math.min(actual.size(), expected.size())
                                ? differences(actual.get(at), expected.get(at))
                                : "all");
            }
        }
    }

    private static List<String> differences(Fields row, Fields expected) {
        return IntStream.range(0, expected.size())
                .mapToObj(expected::name)
                .filter(name -> !alike(row.get(name), expected.get(name)))
                .map(name -> name + ": " + row.get(name).text() + " for "
                        + expected.get(name).text())
                .toList();
    }

    private static String shown(List<Fields> rows, int at) {
        String text = at < rows.size() ? rows.get(at).text() : "missing";
        return text.substring(0, Math.min(text.length(), 2000));
    }

    public static List<Fields> withoutRevisions(List<Fields> rows) {
        return rows.stream().map(row -> row.without(Row.REVISION)).toList();
    }

    /** Each window's revisions count up from 0, and only what stands is withdrawn. */
    public static void assertRevisionsRise(List<Harness.Sent> sent) {
        Map<Object, Long> next = new HashMap<>();
        Map<Object, Fields> standing = new HashMap<>();
        for (Harness.Sent one : sent) {
            Object window = List.of(one.row().series(), one.row().time());
            Fields before = standing.put(window, one.shaped());
            if (one.shaped() == null) {
                assertThat(before).as("what is withdrawn").isNotNull();
            } else {
                assertThat(one.row().revision()).isEqualTo(next.merge(window, 1L, Long::sum) - 1);
            }
        }
    }

    /** As {@link #assertRevisionsRise}, but an episode that comes back after a withdrawal may skip some. */
    public static void assertRevisionsGrow(List<Harness.Sent> sent) {
        Map<Fields, Long> revisions = new HashMap<>();
        Map<Fields, Fields> standing = new HashMap<>();
        for (Harness.Sent one : sent) {
            Fields key = one.row().identity(TimeStyle.ISO);
            Fields before = standing.put(key, one.shaped());
            if (one.shaped() == null) {
                assertThat(before).as("what is withdrawn").isNotNull();
            } else {
                assertThat(one.row().revision()).isGreaterThan(revisions.getOrDefault(key, -1L));
                revisions.put(key, one.row().revision());
            }
        }
    }

    /** The columns of each row, joined by spaces, with times as seconds since {@link Harness#START}. */
    public static List<String> table(List<Fields> rows, String columns) {
        return table(rows, columns, time -> Times.seconds(time - Harness.START).text());
    }

    public static List<String> table(List<Fields> rows, String columns, LongFunction<String> times) {
        return rows.stream()
                .map(row -> row == null
                        ? "withdrawn"
                        : Arrays.stream(columns.split(" "))
                                .map(column -> cell(Path.parse(column).in(row), times))
                                .collect(Collectors.joining(" ")))
                .toList();
    }

    private static String cell(Value value, LongFunction<String> times) {
        WrittenTime time = value instanceof Value.Text ? IsoTime.parse(value.text()) : null;
        return time == null ? value.text() : times.apply(time.micros());
    }

    /** By device and window, without their revisions. */
    public static List<Fields> inOrder(List<Fields> rows) {
        return withoutRevisions(rows).stream()
                .sorted(Comparator.comparing(row ->
                        row.get("id").text() + " " + row.get(Row.WINDOW_START).text()))
                .toList();
    }
}

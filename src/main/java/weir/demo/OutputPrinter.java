package weir.demo;

import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.file.print.Notes;
import weir.json.Json;
import weir.message.Message;
import weir.row.Row;
import weir.value.Fields;
import weir.value.Value;
import weir.value.Wording;

/** Prints the rows that the service publishes, and points out corrections, withdrawals and dead letters. */
public final class OutputPrinter {
    /** How many notes of each kind are printed within a minute. */
    static final int MOST_NOTES = 10;

    private static final int REMEMBERED_ROWS = 500;
    private static final int LARGEST_REMEMBERED = 4096;

    private final PrintStream out;
    private final Notes notes;
    private final Map<String, Fields> recent = new LinkedHashMap<>();
    private final Map<String, Integer> noted = new HashMap<>();
    private long minute;
    private long rows;
    private long corrections;
    private long deadLetters;

    public OutputPrinter(PrintStream out, Notes notes) {
        this.out = out;
        this.notes = notes;
    }

    /** A withdrawal is printed as {@code run --stream} prints it. */
    void row(String topic, Fields identity, byte @Nullable [] row, long timestamp) {
        rows++;
        out.println(
                row == null
                        ? identity.with("withdrawn", Value.Bool.TRUE).text()
                        : new String(row, StandardCharsets.UTF_8));
        if (row == null) {
            recent.remove(topic + identity.text());
            note("withdrawals", timestamp, "^ A withdrawal: with the late readings, there is no such row.");
            return;
        }
        if (row.length > LARGEST_REMEMBERED || !identity.has(Row.WINDOW_START)) {
            return;
        }
        Fields now = parse(row);
        Fields before = recent.put(topic + identity.text(), now);
        if (recent.size() > REMEMBERED_ROWS) {
            recent.remove(recent.keySet().iterator().next());
        }
        // The row that closes an episode is its next revision, and corrects nothing.
        boolean closes = before != null && !identity.has(Row.WINDOW_END) && isOpen(before) && !isOpen(now);
        if (before != null && !closes) {
            corrections++;
            String line = "^ A correction, which replaces the earlier row of this window: " + changes(before, now);
            note("corrections", timestamp, line);
        }
    }

    private static boolean isOpen(Fields row) {
        return row.get(Row.OPEN) == Value.Bool.TRUE
                || (row.has(Row.WINDOW_END) && row.get(Row.WINDOW_END).isNull());
    }

    private static String changes(Fields before, Fields now) {
        return IntStream.range(0, now.size())
                .filter(at -> !now.value(at).equals(before.get(now.name(at))))
                .mapToObj(at -> now.name(at) + " " + Wording.quote(before.get(now.name(at))) + " -> "
                        + Wording.quote(now.value(at)))
                .collect(Collectors.joining(", "));
    }

    void deadLetter(Message letter) {
        deadLetters++;
        String reason = letter.headers().get("weir.reason").text();
        String detail = letter.headers().get("weir.detail").text();
        note("dead letters", letter.timestamp(), "! Dead letter, " + reason + ": " + detail);
    }

    private void note(String kind, long timestamp, String line) {
        if (timestamp / 60_000 > minute) {
            minute = timestamp / 60_000;
            noted.clear();
        }
        int count = noted.merge(kind, 1, Integer::sum);
        if (count <= MOST_NOTES + 1) {
            notes.say(count <= MOST_NOTES ? line : "There are more " + kind + " than are pointed out here.");
        }
    }

    /** For JSON that weir wrote. A row that is nested too deeply to read back counts as empty. */
    static Fields parse(byte[] json) {
        try {
            return (Fields) Json.parse(json);
        } catch (Json.Unreadable e) {
            return Fields.EMPTY;
        }
    }

    /** Whether nobody reads the rows any more, as after {@code | head}. */
    boolean isClosed() {
        return out.checkError();
    }

    long corrections() {
        return corrections;
    }

    public long deadLetters() {
        return deadLetters;
    }

    String summary() {
        return String.format(Locale.ROOT, "Rows, revisions included: %,d. Dead letters: %,d.", rows, deadLetters);
    }
}

package weir.file;

import java.io.OutputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import weir.file.print.JsonWriter;
import weir.file.print.Notes;
import weir.file.print.Printer;
import weir.file.print.RowWriter;
import weir.message.Parsed;
import weir.message.Parsed.Outcome;
import weir.message.Rejection;
import weir.message.Rejection.Reason;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/** Accounts for every message of a run, and reports each rejection. */
public final class RunSummary {
    private static final int SHOWN_OF_EACH_REASON = 3;

    private final long[] outcomes = new long[Outcome.values().length];
    private final Map<Reason, Long> reasons = new EnumMap<>(Reason.class);
    private final ReplacedSpans replacedSpans = new ReplacedSpans();
    private final Notes notes;
    private final RowWriter rejects;
    private long messages;
    private long rejectedRows;
    private long supersededRows;
    private long rows;
    private long fallbackTimes;

    /** @param rejects gets a line of JSON for each message and reason */
    public RunSummary(Notes notes, OutputStream rejects) {
        this.notes = notes;
        this.rejects = new JsonWriter(new Printer(rejects, "the rejects"));
    }

    void count(FileMessage message, Parsed parsed) {
        messages++;
        outcomes[parsed.outcome().ordinal()]++;
        fallbackTimes += parsed.fallbackTimes();
        if (!parsed.rejections().isEmpty()) {
            Fields place = new Fields.Builder()
                    .put("file", new Value.Text(message.file()))
                    .put("line", Num.of(message.line()))
                    .build();
            parsed.rejections().forEach(rejection -> report(rejection, message.file() + ":" + message.line(), place));
        }
    }

    /** For messages that have each been one reading, which has counted. */
    void countPlain(int count) {
        messages += count;
        outcomes[Outcome.COUNTED.ordinal()] += count;
    }

    /** For a row that a roll-up has rejected, which has no file or line. */
    void countRolledUp(String pipeline, Fields identity, Parsed parsed) {
        rejectedRows++;
        Fields place = new Fields.Builder()
                .put("file", Value.NULL)
                .put("line", Value.NULL)
                .put("pipeline", new Value.Text(pipeline))
                .put("row", identity)
                .build();
        parsed.rejections().forEach(rejection -> report(rejection, pipeline + ", reading " + identity, place));
    }

    void countSupersededRow() {
        supersededRows++;
    }

    public ReplacedSpans replacedSpans() {
        return replacedSpans;
    }

    public void countRows(long count) {
        rows += count;
    }

    public long rows() {
        return rows;
    }

    private void report(Rejection rejection, String where, Fields place) {
        String reason = rejection.reason().label();
        long count = reasons.merge(rejection.reason(), 1L, Long::sum);
        if (count <= SHOWN_OF_EACH_REASON) {
            notes.say(where + ": " + reason + ": " + rejection.detail());
        } else if (count == SHOWN_OF_EACH_REASON + 1) {
            notes.say("further rejections as " + reason + " are not shown here; --rejects FILE lists all");
        }
        rejects.write(new Fields.Builder()
                .put("reason", new Value.Text(reason))
                .put("detail", new Value.Text(rejection.detail()))
                .putAll(place)
                .build());
    }

    void flush() {
        rejects.flush();
    }

    long messages() {
        return messages;
    }

    public boolean anyRejected() {
        return !reasons.isEmpty();
    }

    /** Such as "5 messages: 3 counted, 2 rejected; 1 row. Rejections: 2 no_key". */
    public String summary() {
        List<String> parts = new ArrayList<>();
        for (Outcome outcome : Outcome.values()) {
            long count = outcomes[outcome.ordinal()];
            if (count > 0 || outcome == Outcome.COUNTED) {
                parts.add(
                        switch (outcome) {
                            case PARTIAL -> count + " counted in part";
                            case TOMBSTONE -> counted(count, "tombstone");
                            default -> count + " " + outcome.label();
                        });
            }
        }
        StringJoiner why = new StringJoiner(", ", ". Rejections: ", "").setEmptyValue("");
        reasons.forEach((reason, count) -> why.add(count + " " + reason.label()));
        return counted(messages, "message") + ": " + String.join(", ", parts) + "; "
                + (fallbackTimes == 0 ? "" : counted(fallbackTimes, "record") + " dated by fallback_time; ")
                + counted(rows, "row") + why
                + (rejectedRows == 0 ? "" : " (counting those of " + counted(rejectedRows, "row") + " in roll-ups)")
                + (supersededRows == 0 ? "" : ". Superseded in roll-ups: " + counted(supersededRows, "row"))
                + replacedSpans.sentence().map(sentence -> ". " + sentence).orElse("");
    }

    private static String counted(long count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }
}

package weir.engine;

import java.util.List;
import weir.testing.Harness;
import weir.testing.Rows;
import weir.time.Times;

/** A live pipeline in which all times are seconds since the wall clock started. */
final class Live {
    final Harness harness;
    private final String columns;

    /** @param settings all but the input */
    Live(String settings, String columns) {
        harness = new Harness(config(settings), EmitStrategy.LIVE).tick(Harness.START);
        this.columns = "window_start " + columns;
    }

    static String config(String settings) {
        return settings.contains("input:") ? settings : "input: {key: id, time: ts}\n" + settings;
    }

    Live read(long seconds, Object value) {
        return read("pump", seconds, "v", value);
    }

    Live read(String id, long seconds, String field, Object value) {
        harness.send("{\"id\":\"%s\",\"ts\":%s,\"%s\":%s}"
                .formatted(id, Harness.START / Times.SECOND + seconds, field, value));
        return this;
    }

    Live pass(String duration) {
        harness.pass(duration);
        return this;
    }

    long seconds() {
        return (harness.now() - Harness.START) / Times.SECOND;
    }

    /** The rows sent since the last call. */
    List<String> news() {
        return Rows.table(harness.takeSent().stream().map(Harness.Sent::shaped).toList(), columns);
    }

    List<String> lastRows() {
        return Rows.table(harness.lastRows(), columns);
    }

    List<String> reasons() {
        return harness.reasons();
    }
}

package weir.query;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.message.TimeSettings;
import weir.plan.PipelineSettings;
import weir.row.OutputSettings;
import weir.sensor.SensorIds;
import weir.time.CalendarDuration;
import weir.value.Fields;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.UserError;
import weir.value.Value;

/** What the config says about a pipeline's rows as {@code output} leaves them. */
public final class Schema {
    private final PipelineSettings pipeline;
    private final OutputSettings output;
    private final Predicate<Path> possible;
    private final List<Path> columns;
    private final List<String> keyNames;

    /**
     * @param listed the fields that the config names, before {@code output}
     * @param possible whether a row could have a field then
     */
    public Schema(PipelineSettings pipeline, List<Path> listed, Predicate<Path> possible) {
        this.pipeline = pipeline;
        this.possible = possible;
        output = pipeline.output();
        keyNames = pipeline.keyNames();
        columns = listed.stream().filter(this::isKept).map(this::renamed).toList();
    }

    /** Where a row shows the field, unless {@code output} drops it. */
    public Optional<Path> columnOf(Path field) {
        return Optional.of(field).filter(this::isKept).map(this::renamed);
    }

    private boolean isKept(Path field) {
        return output.fields().isEmpty() || output.fields().stream().anyMatch(kept -> field.startsWith(kept.inRow()));
    }

    private Path renamed(Path field) {
        for (Map.Entry<Path, Path> change : output.rename().entrySet()) {
            Path from = change.getKey();
            if (field.startsWith(from)) {
                return change.getValue().then(new Path(field.steps().subList(from.depth(), field.depth())));
            }
        }
        return field;
    }

    public PipelineSettings pipeline() {
        return pipeline;
    }

    /** The columns that the config names. Rows have more where messages or wildcards decide. */
    public List<Path> columns() {
        return columns;
    }

    void requireArchive() {
        if (pipeline.archive() == null) {
            throw new UserError("the pipeline " + pipeline.name()
                    + " keeps no rows; give it an archive, as in archive: {retention: 400d}");
        }
    }

    boolean declares(Path column) {
        return columns.stream().anyMatch(known -> known.startsWith(column));
    }

    /** False if the config rules the column out. */
    public boolean mayHave(Path column) {
        if (output.rename().values().stream().anyMatch(column::overlaps)) {
            return true;
        }
        if (output.rename().keySet().stream().anyMatch(column::startsWith)) {
            return false;
        }
        return output.fields().isEmpty()
                ? possible.test(column)
                : output.fields().stream().anyMatch(kept -> kept.inRow().overlaps(column));
    }

    /** The key fields, as {@code input.key} names them. */
    public List<String> keyNames() {
        return keyNames;
    }

    /** Which key field the column shows; -1 for none. */
    public int keyField(Path column) {
        for (int at = 0; at < keyNames.size(); at++) {
            Path field = Path.of(keyNames.get(at));
            if (isKept(field) && renamed(field).equals(column)) {
                return at;
            }
        }
        return -1;
    }

    /** What a series' key holds where that key field has this text. */
    String keyPart(int field, String text) {
        return isSensorId(field) ? SensorIds.keyPart(SensorIds.of(text)).text() : text;
    }

    private boolean isSensorId(int field) {
        return pipeline.sensors() != null && field == keyNames.size() - 1;
    }

    /** The series' fields as text. */
    public Fields keyOf(SeriesKey series) {
        List<Value> texts = series.texts();
        Fields.Builder key = new Fields.Builder();
        for (int at = 0; at < keyNames.size(); at++) {
            Value field = isSensorId(at) ? SensorIds.of(series) : texts.get(at);
            key.put(keyNames.get(at), field.isNull() ? field : new Value.Text(field.text()));
        }
        return key.build();
    }

    /** How long its rows are, if the config says. */
    public @Nullable CalendarDuration usualSpan() {
        TimeSettings time = pipeline.input().time();
        if (pipeline.hasEpisodes()) {
            return null;
        }
        return pipeline.window() != null ? pipeline.window().size() : time == null ? null : time.interval();
    }
}

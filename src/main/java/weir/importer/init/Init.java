package weir.importer.init;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.importer.Generated;
import weir.importer.Naming;
import weir.importer.Yaml;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/** Writes a first config for a sample of messages. */
public final class Init {
    /** Above this share of repeated records, the config drops duplicates. */
    private static final double MANY_REPEATS = 0.05;

    private final Yaml yaml = new Yaml();
    private final Naming naming = new Naming(List.of());
    private final UnplacedRecords unplaced = new UnplacedRecords();
    private final List<Timed> records = new ArrayList<>();

    /** The records that the time of receipt dates, as the sample has them. */
    private final List<Fields> undated = new ArrayList<>();

    private final Sample sample;
    private final Each each;
    private final TimeChoice choice;
    private final TimeGuess time;
    private final @Nullable StateSeries states;
    private final @Nullable PivotGuess pivot;
    private final List<Path> key;
    private final double clashes;
    private final Collection<List<Timed>> series;
    private final Metrics metrics;
    private final boolean tooWide;

    /**
     * Reads no more of the stream than a sample, and leaves it open.
     *
     * @param now by which a number is told from a recent time
     * @throws UserError if the file has no messages, or they have no time
     */
    public static Generated config(String file, InputStream in, Payloads payloads, long now) {
        return new Init(file, Sample.of(file, in, payloads), now).write(file, now);
    }

    /** For a sample that needs no schema from elsewhere. */
    public static Generated config(String file, InputStream in, long now) {
        return config(file, in, new Payloads(null, null, note -> {}), now);
    }

    private Init(String file, Sample sample, long now) {
        this.sample = sample;
        each = Each.of(sample.messages);
        each.withoutArray().forEach(message -> unplaced.add(message, "has no array " + each.array()));
        List<SeenField> fields = SeenField.of(each.records());
        tooWide = fields.size() == SeenField.MAX_FIELDS;
        List<TimeGuess> times = TimeFinder.find(file, fields, each.records(), now);
        choice = TimeChoice.choose(times, each.records());
        time = choice.own();
        List<Timed> timed = timed(now);

        // A number that only could be a time, such as a large counter, stays a reading.
        Set<Path> timeFields = new HashSet<>(time.paths());
        times.stream()
                .filter(other -> !other.isNumber() || (other.name().isTime() && !other.isSmall()))
                .forEach(other -> timeFields.addAll(other.paths()));
        List<SeenField> untimed = without(fields, timeFields);
        KeyFinder keys = new KeyFinder(untimed, timed);
        pivot = PivotGuess.find(untimed, time.paths(), timed, keys);
        key = pivot == null ? keys.find(List.of()) : pivot.key();
        clashes = keys.clashes(pivot == null ? key : KeyFinder.with(key, pivot.name()));
        for (Timed record : timed) {
            Value first = key.isEmpty() ? Value.Bool.TRUE : record.at(key.get(0));
            if (first.isNull() || first.text().isEmpty()) {
                unplaced.add(record.fields(), "has no " + key.get(0));
            } else {
                records.add(pivot == null ? record : pivot.turn(record));
            }
        }
        states = pivot == null ? StateSeries.find(untimed, key, records) : null;
        if (states != null) {
            records.removeIf(states::holds);
        }
        series = Timed.series(records, key);
        List<SeenField> turned =
                SeenField.of(records.stream().map(Timed::fields).toList());
        metrics = new Metrics(without(without(turned, timeFields), key), key, series);
    }

    private List<Timed> timed(long now) {
        List<Timed> timed = new ArrayList<>();
        for (Fields record : each.records()) {
            OptionalLong own = choice.ownTime(record, now);
            OptionalLong written = own.isEmpty() ? choice.fallbackTime(record) : own;
            if (own.isEmpty() && written.isPresent()) {
                undated.add(record);
            }
            if (written.isEmpty()) {
                Value bad = TimeGuess.written(time.fields, record);
                String cause = "has the time " + Wording.quote(bad) + ", unlike the others";
                unplaced.add(record, bad.isNull() ? "has no time" : cause);
            } else {
                timed.add(new Timed(written.getAsLong(), record));
            }
        }
        timed.sort(Comparator.comparingLong(Timed::time));
        return timed;
    }

    private static List<SeenField> without(List<SeenField> fields, Collection<Path> paths) {
        return fields.stream().filter(field -> !paths.contains(field.path)).toList();
    }

    private Generated write(String file, long now) {
        String stem = file.replaceAll("(?s).*[/\\\\]", "").replaceAll("(?s)\\..*|<stdin>", "");
        String name = Naming.ofPipeline(sample.topic.isEmpty() ? stem : sample.topic, "telemetry");
        yaml.comment("Written by weir init from " + (sample.cut ? "the first " : "") + sample.messages.size()
                + (sample.messages.size() == 1 ? " message" : " messages")
                + ". Try it with: weir run CONFIG FILE"
                + (sample.enveloped ? " --envelope" : ""));
        yaml.comment("The topics matter only to weir serve.");
        sample.warnings.forEach(warning -> yaml.note(warning));
        if (tooWide) {
            yaml.note("Only the first " + SeenField.MAX_FIELDS + " fields were looked at.");
        }
        sample.payloads.writeRegistry(yaml);
        yaml.pipeline(name);
        yaml.section("input");
        yaml.setting("topic", Yaml.scalar(sample.topic.matches("[\\w.-]{3,249}") ? sample.topic : name));
        writeShape();
        writeKey();

        List<Path> readings =
                new ArrayList<>(metrics.fields.stream().map(field -> field.path).toList());
        if (pivot != null) {
            readings.add(pivot.value());
        }
        setAsideStatusMessages(readings);
        choice.write(yaml, records, undated.size(), now);
        writeCleaning();
        yaml.endSection();
        writeFilter(readings);
        metrics.writeWindow(yaml);
        metrics.writeAggregates(yaml, naming);
        yaml.section("output");
        yaml.setting("topic", Yaml.scalar(name + "-" + metrics.windowSize()));
        return yaml.finish();
    }

    /** With neither a time of their own nor a reading, they would only make empty rows. */
    private void setAsideStatusMessages(List<Path> readings) {
        Set<Fields> empty = undated.stream()
                .filter(record -> !readings.isEmpty()
                        && readings.stream().allMatch(path -> path.in(record).isNull()))
                .collect(Collectors.toSet());
        records.stream().map(Timed::fields).filter(empty::contains).forEach(record -> unplaced.add(record, null));
        records.removeIf(record -> empty.contains(record.fields()));
        undated.removeIf(empty::contains);
    }

    private void writeFilter(List<Path> readings) {
        // Each device may bring other readings, but all have them in the same object.
        Stream<Path> parents = readings.stream()
                .filter(path -> path.depth() > 1)
                .map(Path::parent)
                .distinct();
        // A reading without a time of its own must get to the fallback.
        List<Path> ownTime = choice.fallback() == null ? time.paths() : List.of();
        Stream<Path> marks = Stream.concat(Stream.of(ownTime, key, readings).flatMap(List::stream), parents);
        List<String> conditions = new ArrayList<>();
        if (sample.kinds.explainsUnreadable()) {
            conditions.add(sample.kinds.write(yaml));
        }
        unplaced.write(yaml, records, marks, readings).ifPresent(conditions::add);
        if (states != null) {
            conditions.add(states.write(yaml));
        }
        if (!conditions.isEmpty()) {
            yaml.setting("filter", conditions.size() == 1 ? conditions.get(0) : Yaml.list(conditions));
        }
    }

    private void writeShape() {
        sample.payloads.writeFormat(yaml);
        if (sample.encoding != null) {
            yaml.note("The file is not UTF-8. If its letters come out wrong, it has another character set than this.");
            yaml.setting("encoding", sample.encoding.name());
        }
        if (!sample.columns.isEmpty()) {
            yaml.note("The file has no header. Give its columns better names, here and below.");
            yaml.setting("columns", Yaml.list(sample.columns));
        }
        Path array = each.array();
        if (array != null) {
            yaml.comment("Each item of this array is a record, and sees its message's other fields.");
            yaml.setting("each", Yaml.path(array));
        }
        if (pivot != null) {
            yaml.comment("Each record brings one value, which becomes a field of the name that it gives.");
            yaml.setting("pivot", "{name: " + Yaml.path(pivot.name()) + ", value: " + Yaml.path(pivot.value()) + "}");
        }
    }

    private void writeKey() {
        if (key.isEmpty()) {
            yaml.note("No field seems to tell devices apart, so all records are one series.");
        } else {
            String fields = key.stream().map(Path::toString).collect(Collectors.joining(" and "));
            yaml.note("Series are told apart by " + fields + ". The sample has " + series.size() + ".");
        }
        if (clashes > 0) {
            yaml.note(Math.round(100 * clashes) + "% of the records differ from another of the same key and time, so"
                    + " the key may lack a field.");
        }
        yaml.setting("key", naming.key(key));
    }

    private void writeCleaning() {
        metrics.sentinels.doubts.forEach(doubt -> yaml.note(doubt));
        if (!metrics.sentinels.values.isEmpty()) {
            String values = Yaml.value(new Value.Items(metrics.sentinels.values));
            yaml.note("Taken to mean \"no reading\": " + values + ".");
            yaml.setting("null_values", values);
        }
        int repeats = records.size() - new HashSet<>(records).size();
        if (repeats > MANY_REPEATS * records.size() && clashes == 0 && time.hasTimeOfDay) {
            yaml.note(repeats + " records repeat an earlier one, time and all. Such readings count once.");
            yaml.setting("duplicates", "drop");
        }
    }
}

package weir.importer.init;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.time.WrittenTime;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

/** One way to read the times of a sample's records. */
final class TimeGuess {
    /** A number that is a time before 2001 is more likely a count. */
    private static final long PLAUSIBLE = 1_000_000_000L * Times.SECOND;

    private static final int PROBES = 40;

    final List<SeenField> fields;
    final TimeFormat format;

    /** Formats that read as many values as this one, but as other times. */
    final List<TimeGuess> rivals = new ArrayList<>();

    final Value example;
    boolean local;
    boolean hasTimeOfDay;

    /** In order. */
    final long[] times;

    private TimeGuess(List<SeenField> fields, TimeFormat format, List<Value> values) {
        this.fields = fields;
        this.format = format;
        Value first = Value.NULL;
        LongStream.Builder read = LongStream.builder();
        for (Value value : values) {
            WrittenTime time = format.read(value);
            if (time != null) {
                first = first.isNull() ? value : first;
                read.add(time.micros());
                local |= time.local();
                hasTimeOfDay |= time.micros() % Times.DAY != 0;
            }
        }
        example = first;
        times = read.build().sorted().toArray();
    }

    /** The format that reads most of these fields' values; empty if none reads half of them. */
    static Optional<TimeGuess> of(List<SeenField> fields, List<Fields> records, List<String> extraPatterns) {
        List<Value> values = fields.size() == 1
                ? fields.get(0).values
                : records.stream()
                        .map(record -> written(fields, record))
                        .filter(value -> !value.isNull())
                        .toList();
        List<Value> probes = IntStream.range(0, Math.min(PROBES, values.size()))
                .mapToObj(at -> values.get((int) ((long) at * values.size() / Math.min(PROBES, values.size()))))
                .toList();
        List<String> patterns = new ArrayList<>(extraPatterns);
        if (!TimePatterns.of(texts(probes)).isEmpty()) {
            patterns.addAll(TimePatterns.of(texts(values)));
        }
        TimeGuess automatic =
                tried(fields, TimeFormat.AUTOMATIC, probes, values).orElse(null);
        List<TimeGuess> guesses = new ArrayList<>();
        if (automatic == null || automatic.isNumber() || automatic.count() < values.size()) {
            for (String pattern : patterns) {
                try {
                    tried(fields, TimeFormat.of(pattern), probes, values).ifPresent(guesses::add);
                } catch (UserError e) {
                    // Values that mix 12 and 24 hours can suggest a pattern that is none.
                    continue;
                }
            }
        }
        // Of two formats that read as many values, the one that gives the shorter time span is the likelier.
        guesses.sort(
                Comparator.comparingLong((TimeGuess guess) -> -guess.count()).thenComparingLong(TimeGuess::span));
        if (guesses.isEmpty()) {
            return Optional.ofNullable(automatic);
        }
        TimeGuess best = guesses.get(0);
        if (automatic != null && automatic.count() + (automatic.isNumber() ? 0 : 1) > best.count()) {
            return Optional.of(automatic);
        }
        guesses.stream()
                .filter(other -> other != best && other.count() == best.count())
                .filter(other -> !other.toString().replace("MMMM", "MMM").equals(best.toString()))
                .forEach(best.rivals::add);
        return Optional.of(best);
    }

    private static List<String> texts(List<Value> values) {
        return values.stream().map(value -> value.text().strip()).toList();
    }

    private static Optional<TimeGuess> tried(
            List<SeenField> fields, TimeFormat format, List<Value> probes, List<Value> values) {
        if (3 * new TimeGuess(fields, format, probes).count() <= probes.size()) {
            return Optional.empty();
        }
        return Optional.of(new TimeGuess(fields, format, values)).filter(guess -> 2 * guess.count() >= values.size());
    }

    /** {@link Value#NULL} if the record lacks a part of it. */
    static Value written(List<SeenField> fields, Fields record) {
        if (fields.size() == 1) {
            return fields.get(0).path.in(record);
        }
        StringJoiner joined = new StringJoiner(" ");
        for (SeenField field : fields) {
            Value part = field.path.in(record);
            if (part.isNull()) {
                return part;
            }
            joined.add(part.text().strip());
        }
        return new Value.Text(joined.toString());
    }

    @Nullable
    WrittenTime in(Fields record) {
        return format.read(written(fields, record));
    }

    List<Path> paths() {
        return fields.stream().map(field -> field.path).toList();
    }

    Name name() {
        return fields.get(0).name;
    }

    Name.Clock clock() {
        return name().clock();
    }

    long distinctSince(long from) {
        return Arrays.stream(times).filter(time -> time >= from).distinct().count();
    }

    long count() {
        return times.length;
    }

    long span() {
        return latest() - times[0];
    }

    long latest() {
        return times[times.length - 1];
    }

    /** The median, which no single wrong clock moves. */
    long typical() {
        return times[times.length / 2];
    }

    /** Whether its times are numbers too small to be likely times. */
    boolean isSmall() {
        return isNumber() && typical() < PLAUSIBLE;
    }

    /** Whether its times are counts since 1970. */
    boolean isNumber() {
        return format == TimeFormat.AUTOMATIC && example.number() != null;
    }

    @Override
    public String toString() {
        return format.toString();
    }
}

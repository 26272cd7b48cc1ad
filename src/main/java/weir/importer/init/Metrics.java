package weir.importer.init;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.importer.Naming;
import weir.importer.Yaml;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/** What a sample measures, and the window and the figures that suit it. */
final class Metrics {
    static final int MOST = 24;
    private static final List<String> SIZES = List.of("1s", "10s", "1m", "5m", "15m", "1h", "1d", "1mo");

    /** A number with a unit, a typographer's minus or an accountant's brackets. */
    private static final Pattern DECORATED_NUMBER =
            Pattern.compile("[-+(<>\u2212\u2013\\p{Sc} ]{0,3}+\\d++(?:[.,]\\d++){0,3}+[^\\d]{0,8}+");

    final List<SeenField> fields;
    final Sentinels sentinels;
    private final List<SeenField> passedOver;
    private final List<String> unread = new ArrayList<>();
    private final List<SeenField> counters = new ArrayList<>();

    /** The counters that are gauges in some series. */
    private final List<SeenField> mixed = new ArrayList<>();

    private final List<Long> steps;
    private @Nullable SeenField totalizer;
    private FieldTrend.@Nullable Daily daily;

    /** @param others the fields that are neither key nor time */
    Metrics(List<SeenField> others, List<Path> key, Collection<List<Timed>> series) {
        List<SeenField> numeric = others.stream()
                .filter(field -> Sentinels.leavesNumbers(field) && !isCode(field))
                .toList();
        fields = numeric.stream()
                .filter(field -> !field.name.isTransport() && !field.name.isId() && !Numbering.countsRows(field))
                .limit(MOST)
                .toList();
        passedOver = numeric.stream()
                .filter(field -> !fields.contains(field) && !field.path.readsEnvelope())
                .toList();
        for (SeenField field : others) {
            List<Value> decorated = field.values.stream()
                    .filter(value -> value.number() == null
                            && DECORATED_NUMBER.matcher(value.text()).matches())
                    .toList();
            if (!numeric.contains(field) && !field.name.isId() && 3 * decorated.size() > field.values.size()) {
                unread.add(field.path + " is left out, because values such as " + Wording.quote(decorated.get(0))
                        + " are not plain numbers.");
            }
        }
        Set<Path> paths = others.stream().map(field -> field.path).collect(Collectors.toSet());
        fields.stream()
                .filter(field -> paths.contains(field.path.then(Path.Step.item(0))))
                .forEach(field -> unread.add(field.path + " is a list in some messages. Its items have figures of"
                        + " their own, and the list as a whole will be rejected."));
        sentinels = new Sentinels(fields);
        for (SeenField field : fields) {
            FieldTrend trend = new FieldTrend(field.path, field.name, series, sentinels);
            if (field.name.isAnyValue() && !key.isEmpty()) {
                judgeEachSeries(field, trend, key, series);
            } else if (trend.isCounter() && !isDirection(field)) {
                addCounter(field, trend.daily());
            }
        }
        steps = Timed.steps(series);
    }

    /** One column of values may hold a meter in one series and a temperature in the next. */
    private void judgeEachSeries(SeenField field, FieldTrend whole, List<Path> key, Collection<List<Timed>> series) {
        List<FieldTrend> meters = new ArrayList<>();
        boolean hasGauges = false;
        for (List<Timed> one : series) {
            FieldTrend trend =
                    new FieldTrend(field.path, nameOf(field, key, one.get(0).fields()), List.of(one), sentinels);
            hasGauges |= trend.isGauge();
            if (trend.isCounter()) {
                meters.add(trend);
            }
        }
        if (whole.isCounter() || !meters.isEmpty()) {
            FieldTrend.Daily resets = whole.isCounter() ? whole.daily() : null;
            boolean allDaily = !meters.isEmpty() && meters.stream().allMatch(meter -> meter.daily() != null);
            FieldTrend.Daily ofMeters = allDaily && !hasGauges ? meters.get(0).daily() : null;
            addCounter(field, resets == null ? ofMeters : resets);
            if (hasGauges && !meters.isEmpty()) {
                mixed.add(field);
            }
        }
    }

    /** The key says what a series measures, as may a unit or a label beside it. */
    private static Name nameOf(SeenField field, List<Path> key, Fields record) {
        Stream<Path> labels = SeenField.of(List.of(record)).stream()
                .filter(other ->
                        other.name.isOneOf("unit", "units", "unitofmeasurement", "name", "displayname", "stateclass"))
                .map(other -> other.path);
        Stream<Path> named = Stream.concat(Stream.of(field.path), key.stream());
        Stream<Value> values = Stream.concat(key.stream(), labels).map(path -> path.in(record));
        Stream<String> words = Stream.concat(named.map(Path::lastName), values.map(Value::text));
        return new Name(Path.of(words.collect(Collectors.joining(" "))));
    }

    private void addCounter(SeenField field, FieldTrend.@Nullable Daily resets) {
        counters.add(field);
        if (daily == null) {
            daily = resets;
            totalizer = field;
        }
    }

    /** By its name, if its readings can be degrees. */
    private boolean isDirection(SeenField field) {
        return field.name.isDirection()
                && field.values.stream()
                        .flatMap(value -> Stream.ofNullable(value.number()))
                        .mapToDouble(Num::toDouble)
                        .filter(sentinels::isReading)
                        .allMatch(degrees -> degrees >= -180 && degrees <= 360);
    }

    private static boolean isCode(SeenField field) {
        return field.values.stream()
                .anyMatch(value -> value instanceof Value.Text && value.text().matches("0\\d{3,}+"));
    }

    /** The smallest round size that holds a few readings. */
    String windowSize() {
        if (daily != null || steps.isEmpty()) {
            return daily != null ? "1d" : "1h";
        }
        long step = FieldTrend.quantile(steps, 0.5);
        return SIZES.stream()
                .filter(size -> CalendarDuration.parse(size).longest() >= 3.5 * step)
                .findFirst()
                .orElse("1y");
    }

    void writeWindow(Yaml yaml) {
        yaml.section("window");
        if (!steps.isEmpty()) {
            long step = FieldTrend.quantile(steps, 0.5);
            long unit = step >= 10 * Times.MINUTE ? Times.MINUTE : step >= Times.SECOND ? Times.SECOND : 1;
            yaml.comment(
                    "A series has a reading about every " + CalendarDuration.of((step + unit / 2) / unit * unit) + ".");
        }
        yaml.setting("size", windowSize());
        if (daily != null && totalizer != null) {
            if (daily.hour() != 0) {
                yaml.setting("offset", daily.hour() + "h");
            }
            yaml.endSection();
            yaml.note(totalizer.path + " restarts about once a day, so each row ends at a real reset, up to "
                    + daily.drift() + " hours from " + daily.hour() + ":00.");
            yaml.setting("cycles", "{field: " + Yaml.path(totalizer.path) + ", drift: " + daily.drift() + "h}");
        }
    }

    void writeAggregates(Yaml yaml, Naming naming) {
        yaml.section("aggregates");
        yaml.setting(naming.free("records"), "count()");
        for (SeenField field : fields) {
            if (isDirection(field)) {
                yaml.setting(naming.figure(field.path, "avg"), call("circular_avg", field.path));
            } else if (!counters.contains(field) || mixed.contains(field)) {
                write(yaml, naming, "avg", field.path);
                if (field.name.isAmount()) {
                    write(yaml, naming, "sum", field.path);
                } else if (fields.size() <= 3) {
                    write(yaml, naming, "min", field.path);
                    write(yaml, naming, "max", field.path);
                }
            }
        }
        if (!counters.isEmpty()) {
            yaml.note("Taken for counters, since they climb and rarely fall: " + names(counters) + ".");
            if (!mixed.isEmpty()) {
                yaml.note("Only some series of " + names(mixed)
                        + " are meters. For the others, read the mean and not the increase.");
            }
            counters.forEach(counter -> write(yaml, naming, "increase", counter.path));
        }
        unread.stream().limit(MOST).forEach(note -> yaml.note(note));
        if (fields.isEmpty()) {
            yaml.note("No field of the sample looks like a measurement.");
        }
        if (!passedOver.isEmpty()) {
            yaml.comment("Other numbers: " + names(passedOver) + ".");
        }
    }

    private static void write(Yaml yaml, Naming naming, String function, Path field) {
        yaml.setting(naming.figure(field, function), call(function, field));
    }

    private static String call(String function, Path field) {
        return Yaml.scalar(function + "(" + Yaml.spelling(field) + ")");
    }

    private static String names(List<SeenField> fields) {
        return fields.stream().limit(MOST).map(field -> field.path.toString()).collect(Collectors.joining(", "))
                + (fields.size() > MOST ? " and " + (fields.size() - MOST) + " more" : "");
    }
}

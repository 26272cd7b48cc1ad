package weir.importer.init;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.importer.Naming;
import weir.importer.Yaml;
import weir.time.CalendarDuration;
import weir.time.Times;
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

    final List<Field> fields;
    final Sentinels sentinels;
    private final List<Field> passedOver = new ArrayList<>();
    private final List<String> unread = new ArrayList<>();
    private final List<Field> counters = new ArrayList<>();
    private final List<Long> steps;
    private @Nullable Field totalizer;
    private FieldTrend.@Nullable Daily daily;

    /** @param others the fields that are neither key nor time */
    Metrics(List<Field> others, Collection<List<Timed>> series) {
        List<Field> numeric = others.stream()
                .filter(field -> Sentinels.leavesNumbers(field) && !isCode(field))
                .toList();
        fields = numeric.stream()
                .filter(field -> !field.name.isTransport() && !field.name.isId())
                .limit(MOST)
                .toList();
        numeric.stream()
                .filter(field -> !fields.contains(field) && !field.path.readsEnvelope())
                .forEach(passedOver::add);
        for (Field field : others) {
            List<Value> decorated = field.values.stream()
                    .filter(value -> value.number() == null
                            && DECORATED_NUMBER.matcher(value.text()).matches())
                    .toList();
            if (!numeric.contains(field) && !field.name.isId() && 3 * decorated.size() > field.values.size()) {
                unread.add(field.path + " is left out, because values such as " + Wording.quote(decorated.get(0))
                        + " are not plain numbers.");
            }
        }
        sentinels = new Sentinels(fields);
        for (Field field : fields) {
            FieldTrend trend = new FieldTrend(field, series, sentinels);
            if (trend.isCounter()) {
                counters.add(field);
                if (daily == null) {
                    daily = trend.daily();
                    totalizer = field;
                }
            }
        }
        steps = Timed.steps(series);
    }

    private static boolean isCode(Field field) {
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
        for (Field field : fields) {
            if (!counters.contains(field)) {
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
        yaml.setting(naming.figure(field, function), Yaml.scalar(function + "(" + Yaml.spelling(field) + ")"));
    }

    private static String names(List<Field> fields) {
        return fields.stream().limit(MOST).map(field -> field.path.toString()).collect(Collectors.joining(", "))
                + (fields.size() > MOST ? " and " + (fields.size() - MOST) + " more" : "");
    }
}

package weir.config;

import com.google.re2j.Pattern;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.filter.Patterns;
import weir.message.InputSettings;
import weir.message.InputSettings.Duplicates;
import weir.message.InputSettings.KeyField;
import weir.message.Shape;
import weir.message.TimeSettings;
import weir.time.CalendarDuration;
import weir.time.TimeFormat;
import weir.time.Times;
import weir.value.DecimalMark;
import weir.value.Path;
import weir.value.SeriesKey;
import weir.value.UserError;
import weir.value.Wording;

/** Reads a pipeline's {@code input}. */
final class InputReader {
    private static final String FOR_MESSAGES = "time time_format zone max_ahead not_before fallback_time encoding"
            + " each pivot unpivot interval end time_marks columns decimal_mark format schema message";
    private static final String KEY = "it lists the fields that tell one series from another; [] makes all one series";

    private enum Mark {
        START,
        END
    }

    final List<Located<KeyField>> key = new ArrayList<>();

    private final Section input;

    InputReader(Section input) {
        this.input = input;
    }

    InputSettings read(@Nullable Draft below, boolean serves) {
        Setting topic = input.get("topic").neededIf(serves);
        Setting source = input.get("pipeline");
        boolean rollsUp = source.isWritten();
        input.notBoth("topic", "pipeline", "a pipeline reads either a topic or another pipeline; leave one out");
        if (rollsUp && !topic.isWritten()) {
            Stream.of(FOR_MESSAGES.split(" "))
                    .map(input::get)
                    .filter(Setting::isUsable)
                    .forEach(setting -> setting.problem(
                            "a roll-up takes its times and fields from the rows below it; leave this out"));
        }
        if (serves && topic.isWritten()) {
            topic.someItems("it needs a value");
        }
        if (!rollsUp || input.get("key").isWritten()) {
            readKey(input.require("key", KEY));
        } else if (below != null) {
            for (String name : below.settings().keyNames()) {
                key.add(new Located<>(new KeyField(name, Path.of(name), null), source));
            }
        }
        TimeSettings time = rollsUp ? null : time();
        boolean spans = time == null
                ? below == null || below.settings().hasWindowedRows()
                : time.interval() != null || time.end() != null;
        Duplicates duplicates = input.get("duplicates").choiceOr(Duplicates.KEEP);
        return new InputSettings(
                Located.values(topic.each(Topics::legal)).stream().distinct().toList(),
                source.text(),
                Located.values(key),
                time,
                spans,
                rollsUp ? Shape.PLAIN : shape(),
                input.get("null_values").items().stream()
                        .map(Setting::value)
                        .filter(value -> !value.isNull())
                        .toList(),
                // A revised row is no duplicate, and must replace the one before it.
                rollsUp && spans ? Duplicates.KEEP : duplicates,
                columns(),
                input.get("decimal_mark").as(text -> Scalars.choice(text, DecimalMark.values())),
                input.get("encoding").as(InputReader::charset),
                rollsUp ? null : FormatReader.read(input));
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name.strip());
        } catch (IllegalArgumentException e) {
            throw new UserError(Wording.quote(name)
                    + " is not a character set; write it like windows-1252, ISO-8859-1, Shift_JIS or UTF-16LE");
        }
    }

    private void readKey(Setting setting) {
        if (setting.isBlank()) {
            setting.problem("it needs a value: " + KEY);
        }
        for (Setting item : setting.items()) {
            if (item.isMap()) {
                item.members().forEach(this::namedKeyField);
                continue;
            }
            Path path = item.needs("an item is null; put it in quotes if that is its name")
                    .as(Path::parse);
            if (path != null) {
                key.add(new Located<>(new KeyField(path.lastName(), path, null), item));
            }
        }
        if (key.size() > SeriesKey.MAX_FIELDS) {
            setting.problem("a key has at most " + SeriesKey.MAX_FIELDS + " fields");
        }
    }

    private void namedKeyField(Setting member) {
        String name = member.nameAs(text -> text);
        Section field = member.isMap() ? member.section(Sections.KEY_FIELD) : null;
        Setting path = field == null
                ? member.needs("it needs a path")
                : field.require("path", "it says where the field is read");
        Pattern pattern = field == null ? null : field.get("pattern").as(Patterns::regular);
        Path read = path.as(Path::parse);
        if (name != null && (name.isBlank() || Path.isEnvelope(name))) {
            member.problem("a key field needs a name");
        } else if (name != null && read != null) {
            key.add(new Located<>(new KeyField(name, read, pattern), member));
        }
    }

    private TimeSettings time() {
        Setting time = input.require("time", "it is the path of each message's own time, or $timestamp for Kafka's");
        List<Path> paths = Located.values(time.each(Path::parse));
        if (paths.isEmpty()) {
            time.problemUnlessFaulty("it needs the path of each message's time");
        }
        Setting interval = input.get("interval");
        Setting end = input.get("end");
        input.notBoth("interval", "end", "a span has either an interval or an end; leave one out");
        Setting marks = input.get("time_marks");
        boolean marksEnd = marks.choiceOr(Mark.START) == Mark.END;
        if (marksEnd && !interval.isWritten()) {
            marks.problem("it needs input.interval, the length of the span that ends at the time");
        }
        TimeFormat format = input.get("time_format").or(TimeFormat.AUTOMATIC, TimeFormat::of);
        ZoneId zone = input.get("zone").or(TimeSettings.DEFAULT_ZONE, Scalars::zone);
        CalendarDuration maxAhead = input.get("max_ahead").as(CalendarDuration::parse);
        Path fallback = input.get("fallback_time").as(Path::parse);
        if (fallback != null && paths.equals(List.of(fallback))) {
            input.get("fallback_time").problem("it must differ from time; it is usually $timestamp");
        }
        return new TimeSettings(
                paths,
                format,
                zone,
                maxAhead == null ? TimeSettings.DEFAULT_MAX_AHEAD : maxAhead.longest(),
                interval.isWritten()
                        ? interval.or(CalendarDuration.of(Times.MILLISECOND), Scalars::positiveLength)
                        : null,
                end.isWritten() ? end.or(Path.of(""), Path::parse) : null,
                marksEnd,
                input.get("not_before").as(text -> QueryFile.time(text, zone)),
                fallback);
    }

    private Shape shape() {
        Setting pivot = input.get("pivot");
        Setting unpivot = input.get("unpivot");
        input.notBoth("pivot", "unpivot", "pivot and unpivot undo each other; leave one out");
        Setting each = input.get("each");
        boolean takesMembers = each.or(false, text -> text.strip().matches("(?s)(.*\\.)?\\*"));
        key.stream()
                .filter(field -> !takesMembers
                        && !each.isFaulty()
                        && field.value().path().equals(Path.of(Path.MEMBER)))
                .forEach(field ->
                        field.problem("$member needs an each that ends in *, as in each: \"*\" or each: devices.*"));
        Shape shape = new Shape(
                takesMembers || each.isFaulty() ? null : each.as(Path::parse),
                takesMembers ? each.as(InputReader::beforeStar) : null,
                pivot.isWritten() ? pivot(pivot.section(Sections.PIVOT)) : null,
                unpivot.isWritten() ? unpivot(unpivot.section(Sections.UNPIVOT)) : null);
        // MessageReader compares with Shape.PLAIN by identity.
        return shape.equals(Shape.PLAIN) ? Shape.PLAIN : shape;
    }

    private static Path beforeStar(String text) {
        String place = text.strip().replaceFirst("\\.?\\*$", "");
        return place.isEmpty() ? Path.ROOT : Path.parse(place);
    }

    private static Shape.@Nullable Pivot pivot(Section pivot) {
        Setting named = pivot.require("name", "it is the path of the field's name");
        Section picked = named.isMap() ? named.section(Sections.PIVOT_NAME) : null;
        Path name = (picked == null ? named : picked.require("path", "it says where the name is read")).as(Path::parse);
        Pattern pattern = picked == null ? null : picked.get("pattern").as(Patterns::regular);
        Path value = pivot.require("value", "it is the path of the field's value", Path::parse);
        if (name != null && name.equals(value)) {
            pivot.get("value").problem("it must differ from name");
        }
        return name == null || value == null ? null : new Shape.Pivot(name, value, pattern);
    }

    private static Shape.@Nullable Unpivot unpivot(Section unpivot) {
        Path path = unpivot.get("path").or(Path.ROOT, text -> text.equals(".") ? Path.ROOT : Path.parse(text));
        String name = unpivot.require("name", "it is the new field for each member's name", text -> text);
        String value = unpivot.require("value", "it is the new field for each member's value", text -> text);
        if (name != null && name.equals(value)) {
            unpivot.get("value").problem("it must differ from name");
        }
        return name == null || value == null ? null : new Shape.Unpivot(path, name, value);
    }

    private List<String> columns() {
        List<Located<String>> columns = input.get("columns").each(text -> text);
        Set<String> seen = new HashSet<>();
        for (Located<String> column : columns) {
            if (!seen.add(column.value())) {
                column.problem(Wording.quote(column.value()) + " is repeated");
            }
        }
        return Located.values(columns);
    }
}

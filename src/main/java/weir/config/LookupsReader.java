package weir.config;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Located;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.lookup.Lookup;
import weir.lookup.Lookups;
import weir.lookup.SinceColumn;
import weir.message.InputSettings;
import weir.time.TimeFormat;
import weir.value.Path;
import weir.value.Wording;

/** Reads a pipeline's {@code lookup}. */
final class LookupsReader {
    private static final int MOST = 32;

    /** The fields that the lookups match on, but for those that an earlier one adds. */
    final List<Located<Path>> matched = new ArrayList<>();

    private final Setting setting;
    private final Set<String> added = new HashSet<>();

    LookupsReader(Setting setting) {
        this.setting = setting;
    }

    /**
     * Leaves out a lookup that has a problem, so that its table is not read by the wrong columns.
     *
     * @param zone of the tables' times that name none
     */
    @Nullable
    Lookups read(InputSettings input, ZoneId zone) {
        List<Lookup> all = new ArrayList<>();
        List<Setting> items = setting.items();
        if (items.size() > MOST) {
            setting.problem("a pipeline has at most " + MOST + " lookups");
            return null;
        }
        TimeFormat format =
                input.time() == null ? TimeFormat.AUTOMATIC : input.time().format();
        for (Setting item : items) {
            Section section = item.section(Sections.LOOKUP);
            Lookup lookup = new Lookup(
                    TablesReader.source(section, "table", Sections.TABLE),
                    match(section.require(
                            "match", "it lists the columns that must equal the record's fields; [] takes every row")),
                    add(section.require("add", "it lists the columns that each record gets"), input),
                    section.get("since").as(name -> new SinceColumn(name, format, zone)));
            if (!item.isFaulty()) {
                all.add(lookup);
            }
        }
        return all.isEmpty() ? null : new Lookups(all);
    }

    private List<Lookup.Matched> match(Setting match) {
        if (match.isBlank()) {
            match.problem("it needs a column, a list of them, or a map such as {area: region}; [] takes every row");
        }
        List<Lookup.Matched> all = new ArrayList<>();
        for (Setting item : entries(match)) {
            String column = match.isMap() ? item.nameAs(name -> name) : item.text();
            Path field = match.isMap() ? item.as(Path::parse) : column == null ? null : Path.of(column);
            if (column != null && field != null) {
                all.add(new Lookup.Matched(column, field));
                if (!added.contains(field.name(0))) {
                    matched.add(new Located<>(field, item));
                }
            }
        }
        return all;
    }

    private List<Lookup.Added> add(Setting add, InputSettings input) {
        List<Lookup.Added> all = new ArrayList<>();
        for (Setting item : entries(add)) {
            String column = item.text();
            String name = add.isMap() ? item.nameAs(text -> text) : column;
            if (column == null || name == null) {
                continue;
            }
            if (name.isBlank() || Path.isEnvelope(name)) {
                item.problem("a field needs a name");
            } else if (input.timePaths().stream().anyMatch(Path.of(name)::overlaps)) {
                item.problem(Wording.quote(name)
                        + " is the record's time, which is read first; give the column another name, as in add: {other_name: "
                        + column + "}");
            } else if (all.stream().anyMatch(other -> other.name().equals(name))) {
                item.problem(Wording.quote(name) + " is repeated");
            }
            all.add(new Lookup.Added(name, column));
        }
        if (all.isEmpty()) {
            add.problemUnlessFaulty("it needs a column, a list of them, or a map such as {price: eur_per_kwh}");
        }
        all.forEach(one -> added.add(one.name()));
        return all;
    }

    private static List<Setting> entries(Setting setting) {
        return (setting.isMap() ? setting.members() : setting.items())
                .stream().map(item -> item.needs("it needs a value")).toList();
    }

    /** Whether a record may have the field from a lookup. While one has a problem, any field may be such. */
    boolean mayAdd(Path field) {
        return setting.isFaulty() || (field.depth() > 0 && added.contains(field.name(0)));
    }
}

package weir.config;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.merge.MergeSettings;
import weir.merge.OwnFields;
import weir.message.InputSettings;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/** Reads a pipeline's {@code merge}. */
final class MergeReader {
    final List<Located<Path>> fields;
    final List<Located<Path>> trigger;

    private final Section merge;
    private final Map<Path, Value> defaults = new LinkedHashMap<>();
    private final OutputPlaces listed = new OutputPlaces();
    private final OutputPlaces defaulted = new OutputPlaces();

    MergeReader(Setting setting) {
        merge = setting.section(Sections.MERGE);
        fields = merge.get("fields").each(Path::parse);
        fields.forEach(field -> listed.reserve(field.value(), ""));
        trigger = merge.get("trigger").each(Path::parse);
    }

    boolean knowsFields() {
        return !merge.get("fields").isFaulty();
    }

    @Nullable
    MergeSettings read(InputSettings input, boolean hasSpans, boolean hasWindow) {
        if (!merge.whole().isWritten()) {
            return null;
        }
        if (hasSpans && !hasWindow) {
            merge.whole().problemUnlessFaulty("records with spans can be merged only in a window; add one");
        }
        if (merge.get("fields").isList() && fields.isEmpty() && knowsFields()) {
            merge.get("fields").problem("the list is empty; leave it out to merge every field");
        }
        Setting within = merge.get("within");
        if (hasWindow && within.isUsable()) {
            within.problem("it chooses the records that emit a row, and with a window none does; leave one out");
        }
        boolean complete = merge.get("complete").or(false, Scalars::flag);
        if (complete && fields.isEmpty() && knowsFields()) {
            merge.get("complete").problem("it needs merge.fields, the fields that make a row complete");
        }
        readDefaults(merge.get("defaults"), Path.ROOT, new OwnFields(input.wholeKeyPaths(), input.timePaths()));
        return new MergeSettings(
                Located.values(fields).stream().distinct().toList(),
                Collections.unmodifiableMap(defaults),
                Located.values(trigger),
                within.as(Scalars::positiveLength),
                complete);
    }

    private void readDefaults(Setting map, Path above, OwnFields own) {
        for (Setting member : map.members()) {
            Path path = member.nameAs(name -> above.then(Path.parse(name)));
            if (path == null) {
                continue;
            }
            if (member.isMap() && !member.members().isEmpty()) {
                readDefaults(member, path, own);
                continue;
            }
            boolean isMerged = fields.isEmpty() ? own.includes(path) : listed.covers(path);
            if (isMerged && defaulted.claim(path.inRow(), "the default of " + path, member)) {
                defaults.put(path, member.value());
            } else if (!isMerged && knowsFields()) {
                String hint = Hints.nearestOrAll(path.toString(), Located.values(fields));
                member.problem(Wording.quote(path.toString()) + " is not a merged field" + hint);
            }
        }
    }
}

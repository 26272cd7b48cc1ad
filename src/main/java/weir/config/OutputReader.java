package weir.config;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.filter.Filter;
import weir.plan.PipelineSettings;
import weir.row.OutputFormat;
import weir.row.OutputSettings;
import weir.row.TimeStyle;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Wording;

/** Reads a pipeline's {@code output}. */
final class OutputReader {
    private final Section output;
    private final List<Located<Path>> mentions = new ArrayList<>();
    private final Map<Path, Located<Path>> renames = new LinkedHashMap<>();
    private final List<Located<Path>> fields;
    private final TypesReader types;

    OutputReader(Section output) {
        this.output = output;
        types = new TypesReader(output.get("types"));
        fields = output.get("fields").each(Path::parse);
    }

    /** A path that something is written to. */
    static Path target(String text) {
        Path path = Path.parse(text);
        if (!path.equals(path.inRow())) {
            throw new UserError(Wording.quote(text) + " cannot name a result: use names, without an index or a $");
        }
        return path;
    }

    /** @param zone of times that name none */
    OutputSettings read(boolean serves, ZoneId zone) {
        Filter filter = FilterReader.read(output.get("filter"), mentions);
        if (output.get("fields").isList() && fields.isEmpty()) {
            output.get("fields").problemUnlessFaulty("the list is empty; leave it out to keep every field");
        }
        Map<Path, Path> rename = new LinkedHashMap<>();
        for (Setting member : output.get("rename").members()) {
            Path old = member.nameAs(Path::parse);
            Path renamed = member.needs("it needs the new name").as(OutputReader::target);
            if (old == null || renamed == null) {
                continue;
            }
            if (rename.put(old, renamed) != null) {
                member.problem(Wording.quote(old.toString()) + " is renamed twice");
            } else {
                renames.put(old, new Located<>(renamed, member));
            }
        }
        return new OutputSettings(
                output.get("topic").neededIf(serves).as(Topics::legal),
                filter,
                Located.values(fields),
                Collections.unmodifiableMap(rename),
                timeStyle(),
                output.get("format").choiceOr(OutputFormat.JSON) == OutputFormat.AVRO ? OutputFormat.AVRO : null,
                types.read(zone));
    }

    /** @param needsRegistry whether the config is for the service, and has no registry */
    static void checkFormat(Draft draft, boolean needsRegistry) {
        if (needsRegistry && draft.settings().output().sendsAvro()) {
            draft.outline()
                    .output()
                    .get("format")
                    .problem("the rows' schema needs a registry; add registry: {url: ...} at the top level");
        }
    }

    private TimeStyle timeStyle() {
        TimeStyle.TimeNotation format = output.get("time_format").choiceOr(TimeStyle.TimeNotation.ISO);
        ZoneId zone = output.get("zone").as(Scalars::zone);
        if (zone != null && format != TimeStyle.TimeNotation.ISO) {
            output.get("zone").problem("a time in epoch_ms has no offset; leave out the zone or the time_format");
        }
        return new TimeStyle(format, zone == null ? ZoneOffset.UTC : zone);
    }

    void check(PipelineSettings pipeline, RowColumns columns) {
        if (!output.get("fields").isFaulty() && !output.get("rename").isFaulty()) {
            types.check(pipeline, columns);
        }
        mentions.forEach(field -> columns.require(field, "the rows"));
        fields.forEach(field -> columns.require(field, "the rows"));
        if (renames.isEmpty()) {
            return;
        }
        List<Path> kept = fields.isEmpty()
                ? columns.listed()
                : fields.stream().map(field -> field.value().inRow()).toList();
        OutputPlaces chosen = new OutputPlaces();
        OutputPlaces row = new OutputPlaces();
        for (Path column : kept) {
            chosen.reserve(column, "");
            if (column.prefixes().noneMatch(renames::containsKey)) {
                row.reserve(column, "the field " + column);
            }
        }
        renames.forEach((old, renamed) -> {
            if (fields.isEmpty() || output.get("fields").isFaulty()) {
                columns.require(new Located<>(old, renamed.at()), "the rows");
            } else if (chosen.ownerAround(old) == null) {
                List<String> names = kept.stream().map(Path::toString).toList();
                renamed.problem(Wording.quote(old.toString()) + " is not among output.fields, which apply first"
                        + Wording.suggestion(old.toString(), names));
            }
            if (!renamed.at().isFaulty() && !staysWithin(old, renamed.value(), chosen)) {
                row.claim(renamed.value(), "the field renamed from " + old, renamed.at());
            }
        });
    }

    /** Renaming {@code payload.t} to {@code payload.temperature} does not overwrite a {@code payload} that is kept. */
    private static boolean staysWithin(Path old, Path renamed, OutputPlaces kept) {
        Path shared = old.parent();
        while (!renamed.parent().startsWith(shared)) {
            shared = shared.parent();
        }
        return kept.covers(shared);
    }
}

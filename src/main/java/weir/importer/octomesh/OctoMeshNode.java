package weir.importer.octomesh;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Document;
import weir.config.yaml.KnownSettings;
import weir.config.yaml.Located;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.importer.Generated;
import weir.importer.Yaml;
import weir.time.CalendarDuration;
import weir.time.Times;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/** Turns an AggregateStreamData@1 node of OctoMesh into a query. */
public record OctoMeshNode(Section node, Payload payload, Yaml yaml) {
    private static final String TYPE = "AggregateStreamData@1";
    private static final KnownSettings NODE = KnownSettings.of(
            "in the node",
            "type description archiveRtId aggregations groupBy wellKnownNames wellKnownNamesPath rtIds rtIdsPath"
                    + " fieldFilters from fromPath to toPath requireGapFree expectedInterval maxGapScanRows path targetPath"
                    + " targetValueWriteMode targetValueKind documentMode identity");
    private static final KnownSettings AGGREGATION =
            KnownSettings.of("in an aggregation", "attributePath function comparisonValue");

    /**
     * @param text the node alone, or a pipeline that has it once
     * @throws UserError with every problem and its line
     */
    public static Generated convert(String file, String text, Payload payload) {
        Document document = Document.withoutVariables(file, text, NODE, AGGREGATION, Filters.NAMES);
        List<Setting> nodes = new ArrayList<>();
        find(document.root(), nodes);
        if (nodes.isEmpty()) {
            document.root().problem("there is no node with \"type: " + TYPE + "\"");
        }
        nodes.stream()
                .skip(1)
                .forEach(other -> other.problem("a query comes from one " + TYPE + " node, and line "
                        + nodes.get(0).line() + " has another; save each in a file of its own"));
        document.finish();
        Generated query = new OctoMeshNode(nodes.get(0).section(NODE), payload, new Yaml()).query();
        document.finish();
        return query;
    }

    private static void find(Setting place, List<Setting> nodes) {
        List<Setting> within = place.isMap() ? place.members() : place.isList() ? place.items() : List.of();
        if (place.isMap() && within.stream().anyMatch(OctoMeshNode::isTheType)) {
            nodes.add(place);
        } else {
            within.forEach(inner -> find(inner, nodes));
        }
    }

    private static boolean isTheType(Setting member) {
        return "type".equalsIgnoreCase(member.nameAs(name -> name))
                && member.value().text().equalsIgnoreCase(TYPE);
    }

    private Generated query() {
        String archive = node.get("archiveRtId").or("", id -> " over the archive " + id);
        yaml.comment("From an " + TYPE + " node" + archive + ".");
        aggregations();
        List<Path> groups = Located.values(node.get("groupBy").each(Vocabulary::column));
        if (!groups.isEmpty()) {
            List<String> columns = groups.stream().distinct().map(Yaml::path).toList();
            yaml.setting("group_by", Yaml.list(columns));
        }
        Filters filters = new Filters(payload);
        filters.entities(node, "wellKnownNames", Vocabulary.WELL_KNOWN_NAME);
        filters.entities(node, "rtIds", Vocabulary.RT_ID);
        node.get("fieldFilters").items().forEach(filters::fieldFilter);
        filters.write(yaml);
        Long from = end("from");
        Long to = end("to");
        if (from != null && to != null && from >= to) {
            sourceOf("to").problem(Times.iso(to) + " is not after the range's start, " + Times.iso(from));
        }
        guard(from == null ? "from" : to == null ? "to" : null);
        return yaml.finish();
    }

    private void aggregations() {
        Setting list = node.require("aggregations", "it lists the figures to compute");

        Set<String> calls = new LinkedHashSet<>();
        for (Setting item : list.someItems("it needs at least one entry")) {
            Section entry = item.section(AGGREGATION);
            Path column = entry.require("attributePath", "it is the column", Vocabulary::column);
            String function = entry.require("function", "it says what to compute", Vocabulary::function);
            if (column != null && function != null) {
                calls.add(Yaml.scalar(function + "(" + Yaml.spelling(column) + ")"));
            }
        }
        yaml.setting("aggregates", Yaml.list(calls));
    }

    /** A literal wins over its path. */
    private Setting sourceOf(String name) {
        Setting literal = node.get(name);
        return literal.isWritten() && !literal.isBlank() ? literal : node.get(name + "Path");
    }

    /** Null if that end of the range is open. */
    private @Nullable Long end(String name) {
        Setting source = sourceOf(name);
        List<Value> found = source.or(
                List.of(), text -> source == node.get(name) ? List.of(new Value.Text(text)) : payload.matches(text));
        if (found.isEmpty() && source.isWritten() && !source.isFaulty()) {
            yaml.note(name + "Path " + Wording.quote(source.value()) + " finds nothing in the payload, so the range's "
                    + (name.equals("from") ? "start" : "end") + " is open.");
        }
        Long time = found.isEmpty() ? null : source.attempt(() -> Vocabulary.time(found.get(0)));
        if (time != null) {
            yaml.setting(name, Yaml.scalar(Times.iso(time)));
        }
        return time;
    }

    /** @param open the name of an end that the range lacks */
    private void guard(@Nullable String open) {
        Setting required = node.get("requireGapFree");
        CalendarDuration interval = node.get("expectedInterval").as(Vocabulary::interval);
        Integer cap = node.get("maxGapScanRows").as(text -> Scalars.integer(text, 1, Integer.MAX_VALUE));
        if (!required.or(false, Scalars::flag)) {
            return;
        }
        if (open != null && !sourceOf(open).isFaulty() && !node.get(open).isFaulty()) {
            required.problem("the guard needs both ends of the range, and "
                    + (sourceOf(open).isWritten() ? open + "Path finds nothing in the payload" : open + " is not set"));
        }
        yaml.setting("require_gap_free", "true");
        if (interval != null) {
            yaml.setting("expected_interval", interval.toString());
        }
        if (cap != null) {
            yaml.setting("max_gap_scan_rows", cap.toString());
        }
    }
}

package weir.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.config.Draft.Outline;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.value.Wording;

/** Reads the list of pipelines, each roll-up after the pipeline below it. */
final class Pipelines {
    private static final int MOST = 500;

    private final List<Outline> outlines = new ArrayList<>();
    private final Map<String, Outline> byName = new LinkedHashMap<>();
    private final Map<Outline, Draft> drafts = new HashMap<>();
    private final Set<Outline> begun = new HashSet<>();

    Pipelines(Setting list) {
        List<Setting> items = list.someItems("it needs at least one pipeline");
        if (items.size() > MOST) {
            list.problem("there are more than " + MOST);
            return;
        }

        Map<String, Setting> taken = new HashMap<>();
        for (Setting item : items) {
            Section pipeline = item.section(Sections.PIPELINE);
            Outline outline = new Outline(
                    name(pipeline.require("name", "every pipeline has one"), taken),
                    pipeline,
                    pipeline.require("input", "it names the key and the time of the messages")
                            .section(Sections.INPUT),
                    pipeline.get("output").section(Sections.OUTPUT));
            outlines.add(outline);
            byName.putIfAbsent(outline.name(), outline);
        }
    }

    private static String name(Setting setting, Map<String, Setting> taken) {
        String name = setting.or("", text -> text);
        if (name.isEmpty()) {
            return name;
        }
        if (!Topics.isFitForNames(name)) {
            setting.problem(Wording.quote(name) + " " + Topics.NAME_RULE);
        }
        // Kafka treats . and _ in topic names as the same character, and some file systems ignore letter case.
        Setting earlier = taken.putIfAbsent(name.toLowerCase(Locale.ROOT).replace('.', '_'), setting);
        if (earlier != null) {
            setting.problem(Wording.quote(name) + " is taken by the pipeline on line " + earlier.line());
        }
        return name;
    }

    boolean nameTopics() {
        return outlines.stream()
                .anyMatch(outline -> outline.input().get("topic").isWritten()
                        || outline.output().get("topic").isWritten());
    }

    List<Draft> read(boolean serves) {
        return outlines.stream().map(outline -> draft(outline, serves)).toList();
    }

    private Draft draft(Outline outline, boolean serves) {
        Draft draft = drafts.get(outline);
        if (draft == null) {
            begun.add(outline);
            draft = new PipelineReader(outline, below(outline, serves), serves).read();
            drafts.put(outline, draft);
        }
        return draft;
    }

    private @Nullable Draft below(Outline outline, boolean serves) {
        Setting source = outline.input().get("pipeline");
        String name = source.text();
        if (name == null) {
            return null;
        }
        Outline lower = byName.get(name);
        if (lower == null) {
            if (!byName.containsKey("")) {
                source.problem(
                        "there is no pipeline " + Wording.quote(name) + Hints.nearestOrAll(name, byName.keySet()));
            }
            return null;
        }
        if (begun.contains(lower) && !drafts.containsKey(lower)) {
            source.problem("this pipeline would roll up its own rows, by way of " + Wording.quote(name));
            return null;
        }
        return draft(lower, serves);
    }
}

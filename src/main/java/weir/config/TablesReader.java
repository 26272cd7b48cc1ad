package weir.config;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import weir.config.yaml.Document;
import weir.config.yaml.KnownSettings;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.plan.ReferenceTables;
import weir.reference.LiveTable;
import weir.reference.TableSource;
import weir.value.UserError;

/** Reads where a catalog or a lookup has its table, and checks the files. */
final class TablesReader {
    private TablesReader() {}

    /** @param asTopic the section that the setting is where it names a topic */
    static TableSource source(Section parent, String name, KnownSettings asTopic) {
        Setting table = parent.require(name, "it names a CSV, JSON or YAML file, or {topic: NAME}");
        return table.isMap()
                ? new TableSource(
                        null,
                        table.section(asTopic)
                                .require("topic", "it names the compacted topic that holds the " + name, Topics::legal))
                : new TableSource(table.file(), null);
    }

    /** As {@link Document#finish}, with the problems of the tables' files after the config's own. */
    static void finishWithFiles(Document document, List<Draft> drafts) {
        List<Runnable> checks = new ArrayList<>(List.of(document::finish));
        drafts.forEach(draft -> checks.add(
                () -> LiveTable.load(ReferenceTables.of(draft.settings()).all())));
        Set<String> problems = new LinkedHashSet<>();
        for (Runnable check : checks) {
            try {
                check.run();
            } catch (UserError e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
        if (!problems.isEmpty()) {
            throw new UserError(String.join("\n", problems));
        }
    }
}

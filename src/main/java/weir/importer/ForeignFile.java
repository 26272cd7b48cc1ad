package weir.importer;

import java.util.List;
import java.util.Map;
import weir.config.yaml.Document;
import weir.config.yaml.Names;

/** Opens another system's settings with the reader of weir's own, and so with its messages. */
public final class ForeignFile {
    private ForeignFile() {}

    /** That system has no variables, so nothing in its file may read the environment. */
    public static Document open(String name, String text, Names... sections) {
        return new Document(name, text.replace("${", "$${"), Map.of(), List.of(sections));
    }
}

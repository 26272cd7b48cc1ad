package weir.cli;

import java.nio.file.Path;
import weir.config.yaml.Document;

/**
 * A query as a command was given it.
 *
 * @param name what messages call it
 */
record QueryText(String name, String text) {
    static final String DESCRIPTION = "A YAML or JSON file, or the query itself.";

    /** @throws UserError if it is neither a query nor a file that can be read */
    static QueryText of(String argument) {
        boolean inline = argument.stripLeading().startsWith("{") || argument.contains(": ") || argument.contains("\n");
        return inline ? new QueryText("query", argument) : new QueryText(argument, Document.textOf(Path.of(argument)));
    }
}

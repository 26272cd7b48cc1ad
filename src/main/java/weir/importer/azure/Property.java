package weir.importer.azure;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.KnownSettings;
import weir.config.yaml.Scalars;
import weir.config.yaml.Section;
import weir.config.yaml.Setting;
import weir.importer.Yaml;
import weir.row.Row;
import weir.value.Path;

/**
 * One of a stage's properties.
 *
 * @param at where its output path is written
 */
record Property(AzureFunction function, Path input, Path output, Setting at) {
    static final KnownSettings NAMES = KnownSettings.of("in a property", "function inputPath outputPath");

    enum AzureFunction {
        SUM,
        AVERAGE,
        COUNT,
        MIN,
        MAX,
        LAST,
        FIRST,
        COLLECT
    }

    /** Null if it has a problem. */
    static @Nullable Property read(Setting item) {
        Section section = item.section(NAMES);
        AzureFunction function = section.require(
                "function", "it says what to compute", text -> Scalars.choice(text, AzureFunction.values()));
        Path input = section.require("inputPath", "it is the path to read", AzureSyntax::path);
        Setting at = section.require("outputPath", "it says where the result goes");
        Path output = at.as(AzureSyntax::path);
        if (function == null || input == null || output == null) {
            return null;
        }
        Property property = new Property(function, input, output, at);
        String first = output.depth() == 0 ? "" : output.name(0);
        if (!output.equals(output.inRow())) {
            at.problem("weir cannot put a result into an array; end the path in a name");
        } else if (List.of(Row.WINDOW_START, Row.WINDOW_END, Row.REVISION, Row.TRUNCATED)
                .contains(first)) {
            at.problem("weir's rows have their own " + first + "; choose another name");
        } else if (property.goesByField() && function != AzureFunction.FIRST && function != AzureFunction.LAST) {
            Setting whole = input.depth() == 0 ? section.get("inputPath") : at;
            whole.problem("weir takes the whole message, \".\", only with first, last and as the input of count;"
                    + " name a part of it, such as .payload");
        }
        return item.isFaulty() ? null : property;
    }

    /** Whether it reads or writes a whole message, which weir does field by field. */
    boolean goesByField() {
        return output.depth() == 0 || (input.depth() == 0 && function != AzureFunction.COUNT);
    }

    String name() {
        return spelling(output);
    }

    String call() {
        String name =
                function == AzureFunction.AVERAGE ? "avg" : function.name().toLowerCase(Locale.ROOT);
        return name + "(" + spelling(input) + ")";
    }

    private String spelling(Path path) {
        return Yaml.spelling(path) + (!goesByField() ? "" : path.depth() == 0 ? "*" : ".*");
    }
}

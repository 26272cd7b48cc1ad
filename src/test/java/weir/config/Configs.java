package weir.config;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.List;
import java.util.Map;
import weir.plan.PipelineSettings;
import weir.value.UserError;

/** Short ways to write configs in tests. */
final class Configs {
    private Configs() {}

    /** One pipeline from settings that " | " separates. It has a plain input unless they start with their own. */
    static String pipeline(String settings) {
        String all = settings.startsWith("input") ? settings : "input: {key: id, time: ts} | " + settings;
        return "pipelines:\n  - name: p\n    " + all.replace(" | ", "\n    ") + "\n";
    }

    static ServiceSettings parse(String text) {
        return ConfigFile.parse("c.yaml", text, Map.of(), Purpose.CHECK);
    }

    static PipelineSettings only(String settings) {
        return parse(pipeline(settings)).pipeline("p");
    }

    static List<String> problems(String text) {
        return catchThrowableOfType(UserError.class, () -> parse(text))
                .getMessage()
                .lines()
                .toList();
    }
}

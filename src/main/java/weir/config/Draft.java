package weir.config;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import weir.config.yaml.Section;
import weir.plan.PipelineSettings;

/**
 * A pipeline as far as it could be read, with stand-ins for what could not. Only a file without problems is run.
 *
 * @param zone the one that a roll-up of it inherits
 * @param below the pipeline that it rolls up
 */
record Draft(
        Outline outline,
        PipelineSettings settings,
        RowColumns columns,
        ZoneId zone,
        @Nullable Draft below) {
    /** What is needed of every pipeline before any can be read. */
    record Outline(String name, Section pipeline, Section input, Section output) {}
}

package weir.http;

import java.util.List;
import java.util.Map;
import weir.config.ServiceSettings;
import weir.config.yaml.Scalars;
import weir.kafka.runtime.RecentDeadLetters;
import weir.message.Rejection;
import weir.plan.PipelineSettings;
import weir.value.UserError;
import weir.value.Wording;

/** Reads the parameters of {@code /api/dead-letters}. One that is unknown is refused. */
final class DeadLetterParameters {
    private static final int USUAL_LIMIT = 100;
    private static final int HIGHEST_LIMIT = 500;

    private DeadLetterParameters() {}

    static RecentDeadLetters search(Map<String, List<String>> given, ServiceSettings settings) {
        List<PipelineSettings> pipelines = settings.pipelines();
        String reason = null;
        int limit = USUAL_LIMIT;
        for (Map.Entry<String, List<String>> parameter : given.entrySet()) {
            String text = String.join(",", parameter.getValue());
            try {
                switch (parameter.getKey()) {
                    case "pipeline" -> pipelines = List.of(settings.pipeline(text));
                    case "reason" ->
                        reason = Scalars.choice(text, Rejection.Reason.values()).label();
                    case "limit" -> limit = Scalars.integer(text, 1, HIGHEST_LIMIT);
                    default -> throw new UserError("there is no such parameter; there are pipeline, reason, limit");
                }
            } catch (UserError e) {
                throw new UserError(Wording.quote(parameter.getKey()) + ": " + e.getMessage());
            }
        }
        return new RecentDeadLetters(settings, pipelines, reason, limit);
    }
}

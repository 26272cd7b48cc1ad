package weir.kafka;

import java.util.List;
import weir.config.ServiceSettings;
import weir.plan.PipelineSettings;

/** The names of what one pipeline owns in a cluster. Each pipeline is a Streams application of its own. */
public record TopicNames(String service, String pipeline) {
    public static final String STATE_STORE = "state";
    public static final String ARCHIVE_STORE = "archive";

    public static TopicNames of(ServiceSettings service, PipelineSettings pipeline) {
        return new TopicNames(service.applicationId(), pipeline.name());
    }

    /** The topics that the pipeline reads. */
    public static List<String> inputsOf(ServiceSettings service, PipelineSettings pipeline) {
        String below = pipeline.input().pipeline();
        return below == null
                ? pipeline.input().topics()
                : List.of(new TopicNames(service.applicationId(), below).rows());
    }

    public String application() {
        return service + "-" + pipeline;
    }

    /** Readings on their way to their series' partition. Its partition count is the number of series partitions, and never changes. */
    public String routed() {
        return application() + "-routed";
    }

    /** Empty. It has a partition for each task, once neither the inputs nor the routed topic have that many. */
    public String padding() {
        return application() + "-padding";
    }

    /** The rows before {@code output}, for roll-ups. */
    public String rows() {
        return application() + "-rows";
    }

    /** Of the whole service: what gives each pipeline's state its meaning, and how its backfill stands. */
    public String settings() {
        return service + "-settings";
    }

    public String changelog(String store) {
        return application() + "-" + store + "-changelog";
    }

    /** Every topic that the pipeline may have to itself. */
    public List<String> owned() {
        return List.of(routed(), padding(), rows(), changelog(STATE_STORE), changelog(ARCHIVE_STORE));
    }

    /** The file beside its local state that says which routed topic that belongs to. */
    public String origin() {
        return application() + ".origin";
    }
}

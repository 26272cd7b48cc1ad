package weir.config;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import weir.config.yaml.Section;
import weir.plan.PipelineSettings;
import weir.value.UserError;
import weir.value.Wording;

/** The names of topics, and how they join the pipelines. */
final class Topics {
    static final String NAME_RULE = "becomes part of topic names, so it must be at most 100 of the characters"
            + " a-z A-Z 0-9 . _ - and start with a letter or digit";

    private static final Pattern PART = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");
    private static final Pattern TOPIC = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");

    private static final List<String> OWN_ENDINGS =
            List.of("-routed", "-padding", "-rows", "-state-changelog", "-archive-changelog");
    private static final String OWN_TOPIC = "weir keeps a topic of its own under that name; choose another";

    /** Where messages and rows go next from each topic and pipeline. */
    private final Map<String, Set<String>> flow = new HashMap<>();

    /** weir writes its own formats to these topics, and a reset deletes them. */
    private final Set<String> own = new HashSet<>();

    private Topics(List<Draft> drafts, String prefix) {
        own.add(prefix + "settings");
        for (Draft draft : drafts) {
            PipelineSettings pipeline = draft.settings();
            String node = "pipeline " + pipeline.name();
            pipeline.input().topics().forEach(topic -> next("topic " + topic).add(node));
            if (pipeline.input().pipeline() != null) {
                next("pipeline " + pipeline.input().pipeline()).add(node);
            }
            if (pipeline.output().topic() != null) {
                next(node).add("topic " + pipeline.output().topic());
            }
            OWN_ENDINGS.forEach(ending -> own.add(prefix + pipeline.name() + ending));
        }
    }

    private Set<String> next(String node) {
        return flow.computeIfAbsent(node, absent -> new HashSet<>());
    }

    static boolean isFitForNames(String name) {
        return PART.matcher(name).matches();
    }

    static String legal(String topic) {
        if (!TOPIC.matcher(topic).matches()) {
            throw new UserError(Wording.quote(topic) + " cannot name a Kafka topic: use at most 249 of the characters"
                    + " a-z A-Z 0-9 . _ -" + (topic.contains(",") ? "; several input topics are written [a, b]" : ""));
        }
        return topic;
    }

    /** @param prefix of the topics that weir keeps for itself */
    static void check(List<Draft> drafts, String deadLetters, String prefix, boolean serves) {
        Topics topics = new Topics(drafts, prefix);
        // A pipeline without an output topic may be the one that a misspelt input.pipeline was meant to name.
        boolean sourcesKnown = drafts.stream()
                .noneMatch(draft -> draft.outline().input().get("pipeline").isFaulty());
        for (Draft draft : drafts) {
            PipelineSettings pipeline = draft.settings();
            Section input = draft.outline().input();
            Section output = draft.outline().output();
            if (serves && !input.get("pipeline").isWritten()) {
                input.require("topic", "the service needs a topic to read, or input.pipeline for a roll-up");
            }
            boolean rowsGoOn = !topics.next("pipeline " + pipeline.name()).isEmpty();
            if (serves && sourcesKnown && pipeline.archive() == null && !rowsGoOn) {
                output.require(
                        "topic",
                        "the service needs a topic for the rows, unless a roll-up reads them or an archive keeps them");
            }
            if (pipeline.input().topics().contains(deadLetters)) {
                input.get("topic")
                        .problem(Wording.quote(deadLetters) + " is the dead-letter topic, so each message"
                                + " that this pipeline rejects would come back to it");
            }
            String topic = pipeline.output().topic();
            if (deadLetters.equals(topic)) {
                output.get("topic").problem(Wording.quote(deadLetters) + " is the dead-letter topic");
            } else if (topic != null && topics.leadsTo(topic, pipeline.name())) {
                output.get("topic")
                        .problem("rows sent to the topic " + Wording.quote(topic)
                                + " would come back to this pipeline, without end");
            }
            if (pipeline.input().topics().stream().anyMatch(topics.own::contains)) {
                input.get("topic").problem(OWN_TOPIC);
            }
            if (topics.own.contains(topic)) {
                output.get("topic").problem(OWN_TOPIC);
            }
        }
    }

    private boolean leadsTo(String topic, String pipeline) {
        Deque<String> waiting = new ArrayDeque<>(List.of("topic " + topic));
        Set<String> seen = new HashSet<>();
        while (!waiting.isEmpty()) {
            next(waiting.remove()).stream().filter(seen::add).forEach(waiting::add);
        }
        return !pipeline.isEmpty() && seen.contains("pipeline " + pipeline);
    }
}

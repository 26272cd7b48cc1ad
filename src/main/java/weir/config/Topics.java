package weir.config;

import java.util.ArrayDeque;
import java.util.ArrayList;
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

    private final Map<String, List<PipelineSettings>> readers = new HashMap<>();
    private final Map<String, List<PipelineSettings>> rollUps = new HashMap<>();

    private Topics(List<Draft> drafts) {
        for (Draft draft : drafts) {
            PipelineSettings pipeline = draft.settings();
            for (String topic : pipeline.input().topics()) {
                readers.computeIfAbsent(topic, name -> new ArrayList<>()).add(pipeline);
            }
            String below = pipeline.input().pipeline();
            if (below != null) {
                rollUps.computeIfAbsent(below, name -> new ArrayList<>()).add(pipeline);
            }
        }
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

    static void check(List<Draft> drafts, String deadLetters, boolean serves) {
        Topics topics = new Topics(drafts);
        // A roll-up whose source is misspelt may be what reads a pipeline that has no topic.
        boolean sourcesKnown = drafts.stream()
                .noneMatch(draft -> draft.outline().input().get("pipeline").isFaulty());
        for (Draft draft : drafts) {
            PipelineSettings pipeline = draft.settings();
            Section input = draft.outline().input();
            Section output = draft.outline().output();
            if (serves && !input.get("pipeline").isWritten()) {
                input.require("topic", "the service needs a topic to read, or input.pipeline for a roll-up");
            }
            if (serves && sourcesKnown && pipeline.archive() == null && !topics.rollUps.containsKey(pipeline.name())) {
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
        }
    }

    /** weir writes its own forms to these topics, and a reset deletes them. */
    static void refuseOwnNames(List<Draft> drafts, String prefix) {
        Set<String> own = new HashSet<>(Set.of(prefix + "settings"));
        for (Draft draft : drafts) {
            for (String ending : List.of("-routed", "-padding", "-rows", "-state-changelog", "-archive-changelog")) {
                own.add(prefix + draft.settings().name() + ending);
            }
        }
        String problem = "weir keeps a topic of its own under that name; choose another";
        for (Draft draft : drafts) {
            if (draft.settings().input().topics().stream().anyMatch(own::contains)) {
                draft.outline().input().get("topic").problem(problem);
            }
            if (own.contains(draft.settings().output().topic())) {
                draft.outline().output().get("topic").problem(problem);
            }
        }
    }

    private boolean leadsTo(String topic, String target) {
        Deque<PipelineSettings> waiting = new ArrayDeque<>(readers.getOrDefault(topic, List.of()));
        Set<String> seen = new HashSet<>();
        Set<String> followed = new HashSet<>();
        while (!waiting.isEmpty()) {
            PipelineSettings next = waiting.remove();
            if (seen.add(next.name())) {
                waiting.addAll(rollUps.getOrDefault(next.name(), List.of()));
                String onward = next.output().topic();
                if (onward != null && followed.add(onward)) {
                    waiting.addAll(readers.getOrDefault(onward, List.of()));
                }
            }
        }
        return !target.isEmpty() && seen.contains(target);
    }
}

package weir.http;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.config.ServiceSettings;
import weir.config.yaml.Scalars;
import weir.kafka.runtime.RecentDeadLetters;
import weir.message.Rejection;
import weir.plan.PipelineSettings;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Wording;

/** Reads the parameters of {@code /api/dead-letters}. One that is unknown is refused. */
final class DeadLetterParameters {
    private static final int USUAL_LIMIT = 100;
    private static final int HIGHEST_LIMIT = 500;

    private static final int MOST_TEXTS = 20;

    /** A partition and an offset, which is the id of a letter. A page is several of them. */
    private static final Pattern PLACE = Pattern.compile("([0-9]{1,9})-([0-9]{1,18})");

    private DeadLetterParameters() {}

    static Fields letter(String id, ServiceSettings settings) {
        Matcher place = PLACE.matcher(id);
        RecentDeadLetters any = new RecentDeadLetters(
                settings, new RecentDeadLetters.Wanted(settings.pipelines(), null, List.of(), List.of()));
        Optional<Fields> found = place.matches()
                ? any.whole(Integer.parseInt(place.group(1)), Long.parseLong(place.group(2)))
                : Optional.empty();
        return found.orElseThrow(() -> new Refused(404, "the topic has no such dead letter, or no longer has it"));
    }

    static Fields page(Map<String, List<String>> given, ServiceSettings settings) {
        List<PipelineSettings> pipelines = settings.pipelines();
        String reason = null;
        List<String> with = List.of();
        List<String> without = List.of();
        Map<Integer, Long> before = null;
        int limit = USUAL_LIMIT;
        for (Map.Entry<String, List<String>> parameter : given.entrySet()) {
            String text = String.join(",", parameter.getValue());
            try {
                switch (parameter.getKey()) {
                    case "pipeline" -> pipelines = List.of(settings.pipeline(text));
                    case "reason" ->
                        reason = Scalars.choice(text, Rejection.Reason.values()).label();
                    case "search" -> with = texts(parameter.getValue());
                    case "without" -> without = texts(parameter.getValue());
                    case "page" -> before = places(text);
                    case "limit" -> limit = Scalars.integer(text, 1, HIGHEST_LIMIT);
                    default ->
                        throw new UserError(
                                "there is no such parameter; there are pipeline, reason, search, without, limit, page");
                }
            } catch (UserError e) {
                throw new UserError(Wording.quote(parameter.getKey()) + ": " + e.getMessage());
            }
        }
        return new RecentDeadLetters(settings, new RecentDeadLetters.Wanted(pipelines, reason, with, without))
                .page(before, limit);
    }

    private static List<String> texts(List<String> given) {
        if (given.size() > MOST_TEXTS) {
            throw new UserError("it may be given " + MOST_TEXTS + " times at most");
        }
        return given.stream()
                .filter(text -> !text.isEmpty())
                .map(text -> text.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static Map<Integer, Long> places(String page) {
        Map<Integer, Long> offsets = new HashMap<>();
        for (String part : page.split("\\.", -1)) {
            Matcher place = PLACE.matcher(part);
            if (!place.matches()) {
                throw new UserError("it must be what the page before gave as next");
            }
            offsets.put(Integer.parseInt(place.group(1)), Long.parseLong(place.group(2)));
        }
        return offsets;
    }
}

package weir.http;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import weir.config.yaml.Document;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;

/** What one {@link Trial} may use. It shares the heap with the service, which ends if that runs out. */
final class TrialLimits {
    static final Duration TIME = Duration.ofSeconds(5);
    static final int CONFIG_LENGTH = 16 << 10;
    static final int CONFIG_VALUES = 250;
    static final int MESSAGES_BYTES = 256 << 10;
    static final int MESSAGE_BYTES = 16 << 10;
    static final int ROWS = 2000;
    static final long HEAP_BYTES = 8 << 20;

    private final long deadline;
    private long bytes;

    TrialLimits(Duration time) {
        deadline = System.nanoTime() + time.toNanos();
    }

    static UserError exceeded(String what) {
        return new UserError(what + ", which is more than Try takes; weir run has no such limit");
    }

    static UserError tooSlow() {
        return exceeded("this needs over " + TIME.toSeconds() + " s");
    }

    /** Checks the limits. Called at each small step of work, with the bytes that the step has kept or freed. */
    void spend(long more) {
        bytes += more;
        if (bytes > HEAP_BYTES) {
            throw exceeded("rows and state need over " + (HEAP_BYTES >> 20) + " MiB");
        }
        if (System.nanoTime() - deadline >= 0) {
            throw tooSlow();
        }
    }

    /** Runs before the config is loaded, because YAML aliases can expand a short text enormously. */
    static void checkConfig(String name, String text) {
        if (text.length() > CONFIG_LENGTH) {
            throw exceeded("the config is over " + (CONFIG_LENGTH >> 10) + " KiB");
        }
        Value config = new Document(name, text, Map.of(), List.of()).root().value();
        if (countValues(config) > CONFIG_VALUES) {
            throw exceeded("the config has over " + CONFIG_VALUES + " values");
        }
    }

    /** Counts the leaves of the value. */
    private static int countValues(Value value) {
        int count = 0;
        if (value instanceof Fields fields) {
            for (int at = 0; at < fields.size(); at++) {
                count += countValues(fields.value(at));
            }
        } else if (value instanceof Value.Items list) {
            count = list.items().stream().mapToInt(TrialLimits::countValues).sum();
        }
        return Math.max(count, 1);
    }
}

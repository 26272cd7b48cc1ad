package weir.config.yaml;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weir.value.UserError;
import weir.value.Wording;

/** Fills in <code>${NAME}</code> and <code>${NAME:-default}</code>. What a variable holds is never read as YAML. */
final class Variables {
    private static final Pattern REFERENCE =
            Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_][A-Za-z0-9_]*+)(?::-([^{}]*+))?})?");
    private static final Pattern WHOLE = Pattern.compile("\\$\\{[^{}\\r\\n]*+}");
    private static final String PUNCTUATION = "{}[],";

    /** Noncharacters, which Unicode keeps for a program's own use. */
    private static final String STAND_INS = "\uFDD0\uFDD1\uFDD2\uFDD3\uFDD4";

    static final class Unset extends UserError {
        Unset(String message) {
            super(message);
        }
    }

    private Variables() {}

    /** Hides the braces of references from YAML, which would not take <code>{port: ${PORT}}</code>. */
    static String mask(String yaml) {
        return WHOLE.matcher(yaml)
                .replaceAll(found -> Matcher.quoteReplacement(swap(found.group(), PUNCTUATION, STAND_INS)));
    }

    static String unmask(String scalar) {
        return swap(scalar, STAND_INS, PUNCTUATION);
    }

    private static String swap(String text, String from, String to) {
        String swapped = text;
        for (int at = 0; at < from.length(); at++) {
            swapped = swapped.replace(from.charAt(at), to.charAt(at));
        }
        return swapped;
    }

    /** @param keepsOthers whether references of other forms stay as they are, for another program to fill in */
    static String fill(String text, Map<String, String> environment, boolean keepsOthers) {
        return REFERENCE.matcher(text).replaceAll(found -> {
            String name = found.group(1);
            if (name != null) {
                return Matcher.quoteReplacement(valueOf(name, found.group(2), environment));
            }
            if (!keepsOthers && found.group().equals("${")) {
                throw new UserError("a variable is written ${NAME} or ${NAME:-default}; write $${ for a plain ${");
            }
            return "\\${";
        });
    }

    private static String valueOf(String name, @Nullable String fallback, Map<String, String> environment) {
        String value = environment.get(name);
        if (fallback != null && (value == null || value.isEmpty())) {
            return fallback;
        }
        if (value == null) {
            throw new Unset("the environment variable " + Wording.quote(name)
                    + " is not set; set it, or give it a default as in ${NAME:-default}");
        }
        return value;
    }
}

package weir.value;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import weir.value.Path.Step;

/** Reads the text of one path. */
final class PathParser {
    private final String text;
    private final List<Step> steps = new ArrayList<>();
    private int at;

    PathParser(String text) {
        this.text = text.strip();
    }

    Path path() {
        if (!envelope() && !text.startsWith("[") && !text.startsWith(".")) {
            name();
        }
        while (at < text.length()) {
            if (take(".")) {
                if (!text.startsWith("[", at)) {
                    name();
                }
            } else if (take("[")) {
                bracket();
            } else {
                throw error("a dot is missing at character " + (at + 1));
            }
        }
        if (steps.size() > Value.MAX_DEPTH) {
            throw error("it is more than " + Value.MAX_DEPTH + " levels deep");
        }
        if (steps.get(0).name() == null) {
            throw error("it must start with a name, because a message that is an array is a batch");
        }
        if (Path.HEADERS.equals(steps.get(0).name()) && steps.size() > 2) {
            throw error("a header is text, and has no members");
        }
        return new Path(steps);
    }

    private boolean envelope() {
        String word = text.split("[.\\[]", 2)[0];
        switch (word) {
            case "$key" -> steps.add(Step.member(text.equals(word) ? Path.KEY : Path.KEY_FIELDS));
            case "$topic" -> steps.add(Step.member(Path.TOPIC));
            case "$timestamp" -> steps.add(Step.member(Path.TIMESTAMP));
            case "$member" -> steps.add(Step.member(Path.MEMBER));
            case "$header" -> steps.add(Step.member(Path.HEADERS));
            case "$" -> throw error("leave out the \"$.\"");
            default -> {
                return false;
            }
        }
        at = word.length();
        if (word.equals("$header")) {
            header();
        }
        return true;
    }

    /** A header has no members, so dots belong to its name. */
    private void header() {
        if (at + 1 >= text.length()) {
            throw error("name the header, as in $header.site");
        }
        if (text.startsWith(".", at) && !text.startsWith(".\"", at)) {
            add(text.substring(at + 1));
            at = text.length();
        }
    }

    private void name() {
        if (text.startsWith("\"", at)) {
            add(quoted());
            return;
        }
        int start = at;
        while (at < text.length() && ".[]\"".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String name = text.substring(start, at).strip();
        if (name.isEmpty()) {
            throw error("a name is missing at character " + (start + 1));
        }
        if (name.contains("*")) {
            throw error("a wildcard cannot stand here; put a name that has a * in double quotes");
        }
        add(name);
    }

    private void bracket() {
        if (text.startsWith("\"", at) || text.startsWith("'", at)) {
            add(quoted());
        } else {
            int end = text.indexOf(']', at);
            String index = end < 0 ? "" : text.substring(at, end).strip();
            if (!index.matches("-?[0-9]{1,9}")) {
                throw error("brackets hold an index or a quoted name, as in [0] or [\"asset-id\"]");
            }
            steps.add(Step.item(Integer.parseInt(index)));
            at = end;
        }
        if (!take("]")) {
            throw error("a ] is missing");
        }
    }

    private String quoted() {
        int start = at++;
        char quote = text.charAt(start);
        while (at < text.length() && text.charAt(at) != quote) {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        if (at++ >= text.length()) {
            throw error("a closing quote is missing");
        }
        if (quote == '\'') {
            return text.substring(start + 1, at - 1);
        }
        try {
            return JsonText.unquote(text.substring(start, at));
        } catch (IOException e) {
            throw error("a quoted name follows the rules of JSON text, so a backslash is written twice");
        }
    }

    private void add(String name) {
        if (Path.isEnvelope(name)) {
            throw error("a name cannot start with a NUL");
        }
        // Interned, so that comparing it with a message's name is mostly a check of identity.
        steps.add(Step.member(name.intern()));
    }

    private boolean take(String token) {
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }

    private UserError error(String cause) {
        return new UserError(Wording.quote(text) + " is not a path: " + cause);
    }
}

package weir.value;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;

/** Users' patterns, all of which match in linear time. */
public final class Patterns {
    private Patterns() {}

    /** @throws Mistake if the text is no RE2 expression */
    public static Pattern regular(String expression) {
        try {
            return Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw new Mistake(Wording.quote(expression) + " is not a regular expression: " + e.getDescription()
                    + " (the syntax is RE2's, without look-around or back-references)");
        }
    }

    /** SQL's LIKE: % is any text, _ is one character, and a backslash makes the next character plain. */
    static Pattern like(String wildcards) {
        StringBuilder expression = new StringBuilder("(?s)^");
        int[] characters = wildcards.codePoints().toArray();
        for (int at = 0; at < characters.length; at++) {
            if (characters[at] == '%' || characters[at] == '_') {
                expression.append(characters[at] == '%' ? ".*" : ".");
            } else {
                at += characters[at] == '\\' && at + 1 < characters.length ? 1 : 0;
                expression.append(Pattern.quote(Character.toString(characters[at])));
            }
        }
        return Pattern.compile(expression.append('$').toString());
    }
}

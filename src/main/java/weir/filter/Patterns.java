package weir.filter;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.regex.Matcher;
import weir.value.UserError;
import weir.value.Wording;

/** Users' patterns, all of which match in linear time. */
public final class Patterns {
    private static final int LONGEST = 4000;
    private static final int PATTERN_SIZE = 20_000;

    /** A count such as {3,5} and, if it may repeat more than one character, what comes before it. */
    private static final java.util.regex.Pattern REPETITION =
            java.util.regex.Pattern.compile("([)E])?\\{(?:[0-9]+,)?([0-9]{1,9}),?}");

    private Patterns() {}

    /** @throws UserError if the text is no RE2 expression */
    public static Pattern regular(String expression) {
        if (expression.length() > LONGEST || sizeAsPattern(expression) > PATTERN_SIZE) {
            throw new UserError(Wording.quote(expression) + " is too long or repeats too much: a pattern has at most "
                    + LONGEST + " characters, and " + PATTERN_SIZE + " with its counts written out");
        }
        try {
            return Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw new UserError(Wording.quote(expression) + " is not a regular expression: " + e.getDescription()
                    + " (the syntax is RE2's, without look-around or back-references)");
        }
    }

    /** An upper bound: RE2 writes each repetition out, and nested ones multiply. */
    private static double sizeAsPattern(String text) {
        double nested = 1;
        double single = 1;
        for (Matcher found = REPETITION.matcher(text); found.find(); ) {
            int count = Math.max(1, Integer.parseInt(found.group(2)));
            nested *= found.group(1) == null ? 1 : count;
            single = Math.max(single, found.group(1) == null ? count : 1);
        }
        return text.length() * nested * single;
    }

    /** SQL's LIKE: % is any text, _ is one character, and a backslash makes the next character plain. */
    static Pattern like(String wildcards) {
        if (wildcards.length() > LONGEST) {
            throw new UserError(
                    Wording.quote(wildcards) + " is too long: a pattern has at most " + LONGEST + " characters");
        }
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

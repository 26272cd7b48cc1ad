package weir.aggregate;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import weir.expression.Expressions;
import weir.value.UserError;
import weir.value.Wording;

/** Recognises a formula that stands where a call should, and says where it belongs. */
final class MisplacedFormula {
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|(?<=[ ,(\\[])'[^']*+'");
    private static final Pattern CALL = Pattern.compile("(\\w++)\\s*+\\(");
    private static final Pattern PRODUCT = Pattern.compile("[\\w\"\\]]\\s*+\\*++\\s*+[-\\w\"\\[]");

    private static final String DERIVE =
            "a formula for each record belongs under derive, as in derive: {kwh: pulses * 2}, and an aggregate can then take its name";
    private static final String COMPUTE =
            "a formula over aggregates belongs under compute: name each aggregate here, as in kwh: increase(total), and write compute: {cost: kwh * 0.3}";

    private MisplacedFormula() {}

    /** @throws UserError if the text is such a formula */
    static void refuse(String text, Set<String> aggregates) {
        String bare = QUOTED.matcher(text).replaceAll("\"\"");
        List<String> called = CALL.matcher(bare)
                .results()
                .map(call -> call.group(1).toLowerCase(Locale.ROOT))
                .toList();
        String problem = Wording.quote(text) + " is not one aggregate of a field: ";
        if (called.contains("lag") || called.contains("prev")) {
            throw new UserError(
                    problem
                            + "the key's previous value is prev(x), which belongs under derive, as in derive: {step: v - prev(v)}");
        }
        if (called.isEmpty()) {
            if (bare.matches("(?s).*\\S.*[-+*/].*")) {
                throw new UserError(problem + DERIVE + "; one over aggregates belongs under compute");
            }
        } else if (called.stream().noneMatch(aggregates::contains)) {
            if (called.stream().allMatch(Expressions::hasFunction)) {
                throw new UserError(problem + DERIVE + "; one over aggregates belongs under compute");
            }
        } else if (!isWithinCall(bare) || !aggregates.contains(called.get(0))) {
            throw new UserError(problem + COMPUTE);
        } else if (PRODUCT.matcher(bare).find()) {
            throw new UserError(problem + DERIVE);
        }
    }

    /** Whether nothing stands before the first call or after it. A missing parenthesis is another mistake. */
    private static boolean isWithinCall(String text) {
        int depth = 0;
        for (int at = 0; at < text.length() - 1; at++) {
            depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
            if (depth == 0 && text.charAt(at) == ')') {
                return text.substring(at).matches("[)\\s]+");
            }
            if (depth == 0 && "+-*/".indexOf(text.charAt(at)) >= 0) {
                return false;
            }
        }
        return true;
    }
}

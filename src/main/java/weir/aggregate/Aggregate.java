package weir.aggregate;

import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * One entry of {@code aggregates}.
 *
 * @param output where the result goes. With a wildcard its last name has a *, which stands for each field's name
 */
public record Aggregate(Path output, Call call) {
    /** @throws UserError if either side cannot be read, or only one of them has a wildcard */
    public static Aggregate parse(String name, String callText) {
        Call call = Call.parse(callText);
        int lastName = name.lastIndexOf('.') + 1;
        boolean wildcard = name.indexOf('*', lastName) >= 0 && !name.strip().matches("(?s).*[\"\\]]");
        boolean countsAll = call.function() == Function.COUNT && call.input().depth() == 0;
        if (countsAll && call.wildcard() && !wildcard) {
            call = new Call(Function.COUNT, Path.ROOT, false, null, Value.NULL);
        }
        if (wildcard != call.wildcard()) {
            throw new UserError(
                    "a wildcard must stand on both sides, as in \"*_avg\": avg(*) or \"mean.*\": avg(payload.*)");
        }
        Path output = !wildcard
                ? Path.parse(name)
                : (lastName <= 1 ? Path.ROOT : Path.parse(name.substring(0, lastName - 1)))
                        .then(name.substring(lastName).strip());
        if (!output.equals(output.inRow())) {
            throw new UserError(Wording.quote(name) + " cannot name a result: use names, without an index or a $");
        }
        return new Aggregate(output, call);
    }

    /** Its place in a row: with a wildcard, the object among whose members its results are. */
    public Path place() {
        return call.wildcard() ? output.parent() : output;
    }

    /** Whether its result is at that place or, with a wildcard, one of them may be. */
    public boolean mayWrite(Path field) {
        if (!call.wildcard()) {
            return output.equals(field);
        }
        return field.parent().equals(output.parent()) && fits(output.lastName(), field.lastName());
    }

    /** Whether a wildcard whose results are named by that pattern may give one that name. */
    public static boolean fits(String pattern, String name) {
        return name.startsWith(pattern.substring(0, pattern.indexOf('*')))
                && name.endsWith(pattern.substring(pattern.lastIndexOf('*') + 1));
    }

    /** Where a wildcard puts its result for the field of that name. */
    public Path outputFor(String field) {
        return output.parent().then(output.lastName().replace("*", field));
    }
}

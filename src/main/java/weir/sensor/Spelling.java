package weir.sensor;

import java.util.List;
import org.apache.commons.text.similarity.LevenshteinDistance;
import weir.reference.ReferenceRow;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Wording;

/** Finds misspelt names. Unknown columns are ignored, so a misspelt {@code divider} would go unnoticed. */
final class Spelling {
    private static final LevenshteinDistance TYPO = new LevenshteinDistance(2);

    private Spelling() {}

    /** @throws UserError if the row lacks a known name, and has one that is nearly that */
    static void check(ReferenceRow row, List<String> known, String kind) {
        Fields fields = row.fields();
        fields.forEach((name, value) -> {
            for (int next = 0; next < known.size() && !known.contains(name); next++) {
                String meant = known.get(next);
                boolean sameInitial = name.regionMatches(0, meant, 0, 1);
                if (sameInitial && !fields.has(meant) && TYPO.apply(name, meant) >= 0) {
                    throw new UserError("there is no " + kind + " " + Wording.quote(name)
                            + Wording.suggestion(name, List.of(meant)));
                }
            }
        });
    }
}

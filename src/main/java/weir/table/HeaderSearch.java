package weir.table;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.Path;
import weir.value.Wording;

/** Looks through a file's first lines for the one that has the required columns. */
final class HeaderSearch {
    /** A title may hold the time column's name by chance, so this many more lines are tried for a better match. */
    private static final int LOOKAHEAD = 20;

    private final Columns columns;
    private final List<String> seen = new ArrayList<>();
    private List<Separator> separators = List.of(Separator.values());
    private @Nullable Header best;
    private int bestCount;

    HeaderSearch(Columns columns) {
        this.columns = columns;
    }

    /** Takes the next line, and says whether the search is over. */
    boolean offer(String line) {
        seen.add(line);
        Separator declared = Separator.declaredBy(line);
        if (declared != null) {
            separators = List.of(declared);
            return false;
        }
        if (!columns.given().isEmpty()) {
            return fitsGivenNames(line);
        }
        if (columns.required().isEmpty()) {
            return false;
        }
        for (Separator separator : separators) {
            consider(new Header(seen.size(), separator, separator.cells(line)));
            if (line.chars().filter(next -> next == '"').count() % 2 == 1) {
                considerWrapped(separator);
            }
        }
        return best != null && (isBeyondDoubt(best) || seen.size() - best.line() >= LOOKAHEAD);
    }

    /** Two lines in a row must fit, since a title can have the right number of words by chance. */
    private boolean fitsGivenNames(String line) {
        for (Separator separator : separators) {
            if (seen.size() > 1 && fitsGiven(separator, line) && fitsGiven(separator, seen.get(seen.size() - 2))) {
                best = new Header(0, separator, columns.given());
                return true;
            }
        }
        return false;
    }

    private boolean fitsGiven(Separator separator, String line) {
        List<String> cells = separator.cells(line);
        int given = columns.given().size();
        return cells.size() >= given && Header.width(cells) <= given && Header.width(cells) > 0;
    }

    /** A spreadsheet's header often breaks a name over lines, within quotes. */
    private void considerWrapped(Separator separator) {
        for (int first = Math.max(0, seen.size() - LOOKAHEAD); first < seen.size() - 1; first++) {
            Separator.Split start = separator.split(seen.get(first));
            if (start != null && start.open()) {
                String joined = String.join("\n", seen.subList(first, seen.size()));
                consider(new Header(seen.size(), separator, separator.cells(joined)));
                return;
            }
        }
    }

    private void consider(Header header) {
        int required = columns.required().size();
        if (header.count(columns.required()) < required) {
            return;
        }
        int count = header.count(columns.named());
        boolean words = header.separator() == Separator.SPACE;
        if (words && count <= required && header.names().stream().anyMatch(HeaderSearch::hasSeparators)) {
            return;
        }
        boolean better = best == null
                || count > bestCount
                || (count == bestCount && !words && best.separator() == Separator.SPACE)
                || (count == bestCount && !words && header.line() == best.line() && header.width() > best.width());
        if (better) {
            best = header;
            bestCount = count;
        }
    }

    private static boolean hasSeparators(String word) {
        return word.chars().anyMatch(next -> ",;|".indexOf(next) >= 0);
    }

    private boolean isBeyondDoubt(Header header) {
        boolean hasMore = bestCount > columns.required().size();
        boolean hasAll = bestCount == columns.named().size();
        return header.separator() == Separator.SPACE ? hasMore && hasAll : hasMore || (hasAll && header.width() > 1);
    }

    /** The best that the lines so far hold. */
    @Nullable
    Header result() {
        if (best != null || (columns.given().isEmpty() && !columns.required().isEmpty())) {
            return best;
        }
        Header guess = HeaderGuess.of(seen, separators);
        return columns.given().isEmpty() ? guess : new Header(0, guess.separator(), columns.given());
    }

    /** Why there is no result. */
    String failure() {
        if (seen.stream().anyMatch(line -> line.indexOf(0) >= 0)) {
            return "the file is not text in UTF-8; " + Entries.ENCODING_SETTING
                    + "save it as CSV or JSON in UTF-8, plain or gzipped";
        }
        Header guess = HeaderGuess.of(seen, separators);
        Path missing = columns.required().stream()
                .filter(path -> guess.count(List.of(path)) == 0)
                .findFirst()
                .orElse(columns.required().get(0));
        String name = Header.nameOf(missing);
        String lack = "the file is not JSON, and no line is a header with the column " + Wording.quote(name);
        if (guess.line() == 0) {
            return lack + ". If it has no header, name its columns with input.columns";
        }
        if (guess.names().stream().anyMatch(cell -> cell.indexOf('\uFFFD') >= 0)) {
            return lack + ". Line " + guess.line() + " " + Utf8.ADVICE;
        }
        List<String> names = guess.names().subList(0, Math.min(guess.width(), 20));
        String listed = String.join(", ", names.stream().map(Wording::quote).toList());
        return lack + ". Line " + guess.line() + " has " + listed + Wording.suggestion(name, guess.names());
    }
}

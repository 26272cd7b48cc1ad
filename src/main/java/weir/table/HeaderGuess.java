package weir.table;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Tells a table's separator and header from its looks alone. */
final class HeaderGuess {
    private HeaderGuess() {}

    /** Columns of a file without a header are called column1, column2 and so on. */
    static Header of(List<String> lines, List<Separator> separators) {
        CellShape best = new CellShape(separators.size() == 1 ? separators.get(0) : Separator.COMMA, 1, 0);
        for (Separator separator : separators) {
            CellShape shape = CellShape.of(lines, separator);
            if (shape.beats(best, lines)) {
                best = shape;
            }
        }
        Header header = null;
        for (int at = 0; at < lines.size(); at++) {
            List<String> cells = best.separator().cells(lines.get(at));
            long numbers = cells.stream().filter(HeaderGuess::isData).count();
            if (numbers > 0 && Header.width(cells) >= best.width()) {
                break;
            }
            boolean wideEnough = cells.size() >= best.width() && Separator.declaredBy(lines.get(at)) == null;
            if (numbers == 0 && wideEnough && variety(cells) > (header == null ? 0 : variety(header.names()))) {
                header = new Header(at + 1, best.separator(), cells);
            }
        }
        if (header != null) {
            return header;
        }
        List<String> names = IntStream.rangeClosed(1, best.width())
                .mapToObj(number -> "column" + number)
                .toList();
        return new Header(0, best.separator(), names);
    }

    /** A number, a date or a time, unlike a name such as "1st floor". */
    static boolean isData(String cell) {
        return cell.matches("[-+]?\\.?\\d[-+\\d.,:/ TZeE]*");
    }

    private static long variety(List<String> cells) {
        return cells.stream()
                .filter(cell -> !Separator.isFiller(cell))
                .distinct()
                .count();
    }

    /** The width that most lines have under a separator, and how many have it. */
    private record CellShape(Separator separator, int width, int lines) {
        static CellShape of(List<String> lines, Separator separator) {
            Map<Integer, Integer> sizes = new HashMap<>();
            Map<Integer, Integer> widths = new HashMap<>();
            for (String line : lines) {
                List<String> cells = separator.cells(line);
                if (Header.width(cells) > 1) {
                    sizes.merge(cells.size(), 1, Integer::sum);
                    widths.merge(cells.size(), Header.width(cells), Math::max);
                }
            }
            return sizes.entrySet().stream()
                    .max(Map.Entry.<Integer, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .map(size -> new CellShape(separator, widths.getOrDefault(size.getKey(), 1), size.getValue()))
                    .orElse(new CellShape(separator, 1, 0));
        }

        /** Commas and spaces also stand within cells, so they need to fit clearly better. */
        boolean beats(CellShape earlier, List<String> text) {
            if (separator == Separator.SPACE && earlier.separator == Separator.COMMA && lines >= earlier.lines) {
                return width > 1 && (earlier.lines == 0 || text.stream().allMatch(CellShape::hasOnlyDecimalCommas));
            }
            // Semicolons stand within cells too, as in the OPC UA node ns=2;s=Speed, but not in the header then.
            return lines > 2 * earlier.lines
                    || (separator == Separator.COMMA && lines > earlier.lines && width > earlier.width);
        }

        private static boolean hasOnlyDecimalCommas(String line) {
            return Separator.SPACE.plainCells(line).stream()
                    .allMatch(word -> word.indexOf(',') < 0 || word.matches("[-+]?\\d+,\\d+"));
        }
    }
}

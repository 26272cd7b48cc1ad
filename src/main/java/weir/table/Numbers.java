package weir.table;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weir.value.DecimalMark;
import weir.value.Num;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * Reads the numbers of one table. Most cells show by themselves which mark is the decimal one. For {@code 1.234} and
 * {@code 1,234}, which do not, the other cells decide: those of the same column first.
 */
public final class Numbers {
    static final String ADVICE = "; " + Entries.DECIMAL_SETTING + "save the file with no thousands separators";

    private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?\\d*,\\d+([eE][-+]?\\d+)?");
    private static final Pattern GROUPED = Pattern.compile(
            "[-+]?[1-9]\\d{0,2}([.,'\u2019 \u00A0\u202F])\\d{3}(?:\\1\\d{3}){0,9}(?:(?!\\1)([.,])\\d+)?");

    /** Serial numbers and hex codes, such as 0042 and 310207E4, which would lose their spelling as numbers. 1e3 is none. */
    private static final Pattern CODE = Pattern.compile("0\\d+|(?![1-9]e\\d\\d?$)\\d+[eE]\\d+");

    /** A cell that was taken for a decimal because nothing spoke against it. */
    private record Guess(long line, String cell) {}

    /** What the cells so far have shown about the point, or about the comma. */
    private static final class Mark {
        final boolean[] decimalIn;
        final boolean[] groupsIn;
        final Map<Integer, Guess> guesses = new HashMap<>();
        boolean decimal;
        boolean groups;

        Mark(int columns) {
            decimalIn = new boolean[columns];
            groupsIn = new boolean[columns];
        }
    }

    private final String file;
    private final @Nullable DecimalMark given;
    private final boolean refusesDecimalComma;
    private final Mark point;
    private final Mark comma;

    Numbers(String file, Header header, @Nullable DecimalMark given) {
        this.file = file;
        this.given = given;
        refusesDecimalComma = header.separator() == Separator.COMMA && given != DecimalMark.COMMA;
        point = new Mark(header.names().size());
        comma = new Mark(header.names().size());
    }

    /** Takes note of how a cell that is yet to be read writes its number. */
    void preview(int column, String cell) {
        if (!readsTwoWays(cell.replace('\u2212', '-'))) {
            read(column, cell, 0);
        }
    }

    /**
     * A number, or else the text. Null if it could be either of two numbers.
     *
     * @throws UserError if the cell shows that an earlier one may have been misread
     */
    @Nullable
    Value read(int column, String cell, long line) {
        if (cell.length() > 1 && cell.charAt(0) == '\u2212' && Character.isDigit(cell.charAt(1))) {
            // The minus sign of Nordic locales.
            Value signed = read(column, "-" + cell.substring(1), line);
            return signed instanceof Value.Text ? new Value.Text(cell) : signed;
        }
        if (readsTwoWays(cell)) {
            return decide(column, cell, line);
        }
        Num plain = Num.parse(cell);
        if (plain != null) {
            if (cell.indexOf('.') >= 0) {
                noteDecimal(point, column, cell, line);
            } else if ((plain instanceof Num.Real || (cell.charAt(0) == '0' && cell.length() > 1))
                    && CODE.matcher(cell).matches()) {
                return new Value.Text(cell);
            }
            return plain;
        }
        if (!Character.isDigit(cell.charAt(cell.length() - 1))) {
            return new Value.Text(cell);
        }
        if (!refusesDecimalComma && hasDecimalComma(cell)) {
            noteDecimal(comma, column, cell, line);
            return number(cell.replace(',', '.'), cell);
        }
        Matcher grouped = GROUPED.matcher(cell);
        boolean isGrouped = grouped.matches() && !DecimalMark.isAddress(cell);
        return isGrouped ? ungrouped(grouped, column, cell, line) : new Value.Text(cell);
    }

    static boolean hasDecimalComma(String cell) {
        return cell.indexOf(',') >= 0 && DECIMAL_COMMA.matcher(cell).matches();
    }

    private Value ungrouped(Matcher grouped, int column, String cell, long line) {
        String between = grouped.group(1);
        String decimal = grouped.group(2);
        if (between.equals(".") || between.equals(",")) {
            Mark mark = between.equals(".") ? point : comma;
            mark.groupsIn[column] = true;
            mark.groups |= decimal != null;
            refuseIfGuessed(mark.guesses.get(column), cell, line);
        }
        if (decimal != null) {
            noteDecimal(decimal.equals(".") ? point : comma, column, cell, line);
        }
        return number(cell.replace(between, "").replace(',', '.'), cell);
    }

    private @Nullable Value decide(int column, String cell, long line) {
        String symbol = cell.substring(cell.length() - 4, cell.length() - 3);
        Mark mark = symbol.equals(".") ? point : comma;
        if (given != null) {
            boolean decimal = mark == (given == DecimalMark.POINT ? point : comma);
            return number(cell.replace(symbol, decimal ? "." : ""), cell);
        }
        boolean decimalHere = mark.decimalIn[column];
        if (mark.groupsIn[column] || (mark.groups && !decimalHere)) {
            return decimalHere ? null : number(cell.replace(symbol, ""), cell);
        }
        if (!decimalHere) {
            if (other(mark).decimal || (mark == comma && refusesDecimalComma)) {
                return null;
            }
            mark.guesses.putIfAbsent(column, new Guess(line, cell));
        }
        return number(cell.replace(',', '.'), cell);
    }

    private void noteDecimal(Mark mark, int column, String cell, long line) {
        if (!mark.decimalIn[column]) {
            mark.decimalIn[column] = true;
            mark.decimal = true;
            mark.guesses.remove(column);
            other(mark).guesses.values().forEach(guess -> refuseIfGuessed(guess, cell, line));
        }
    }

    private void refuseIfGuessed(@Nullable Guess guess, String cell, long line) {
        if (guess != null) {
            throw new UserError(file + ":" + guess.line() + ": " + doubt(guess.cell()) + ", since line " + line
                    + " has " + Wording.quote(cell) + ADVICE);
        }
    }

    /** The message for a cell that could be either of two numbers. */
    static String doubt(String cell) {
        return Wording.quote(cell) + " could be " + cell.replace(',', '.') + " or " + cell.replaceAll("[.,]", "");
    }

    private Mark other(Mark mark) {
        return mark == point ? comma : point;
    }

    private static Value number(String digits, String cell) {
        Num number = Num.parse(digits);
        return number == null ? new Value.Text(cell) : number;
    }

    /** One to three digits, a point or a comma, and three digits. */
    private static boolean readsTwoWays(String cell) {
        int first = cell.startsWith("-") || cell.startsWith("+") ? 1 : 0;
        int mark = cell.length() - 4;
        if (mark <= first || mark > first + 3 || cell.charAt(first) == '0') {
            return false;
        }
        for (int at = first; at < cell.length(); at++) {
            char next = cell.charAt(at);
            if (at == mark ? next != '.' && next != ',' : next < '0' || next > '9') {
                return false;
            }
        }
        return true;
    }

    /** Whether a text that reads as a number would lose its spelling as one. */
    public static boolean isCode(String text) {
        return CODE.matcher(text).matches();
    }
}

package weir.json;

import com.fasterxml.jackson.core.io.NumberInput;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import weir.value.ByteWords;
import weir.value.Num;
import weir.value.Value;

/**
 * Reads the tokens of an ordinary message straight from its bytes. Jackson spends longer setting up a parser than this does
 * on a whole small message. It judges nothing: at anything doubtful or rare it gives up, by returning null or false, and
 * Jackson reads the message from the start.
 */
class JsonScanner {
    /** What {@link #nextMember} gives at the end of an object. */
    static final Member END = new Member();

    /** Well inside every limit, so that none need be checked here. */
    private static final int MOST_BYTES = 1 << 20;

    static final int MOST_DEPTH = 50;
    private static final int LONGEST_TOKEN = 500;

    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    /** Exact as doubles, so one division by them rounds correctly. */
    private static final double[] POWERS = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private static final long[] TENS = {1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000};
    private static final byte[] TRUE = {'t', 'r', 'u', 'e'};
    private static final byte[] FALSE = {'f', 'a', 'l', 's', 'e'};
    private static final byte[] NULL = {'n', 'u', 'l', 'l'};

    private byte[] bytes = NULL;
    private int end;
    private int at;
    private boolean escaped;

    /** Returns false if the message is too long. */
    final boolean start(byte[] message, int offset, int length) {
        bytes = message;
        at = offset;
        end = offset + length;
        return length <= MOST_BYTES;
    }

    /** The place of the first byte that has not been taken. */
    final int position() {
        return at;
    }

    /** Takes the next byte that is not white space; -1 at the end. */
    final int next() {
        int place = at;
        if (place < end && bytes[place] > ' ') {
            at = place + 1;
            return bytes[place];
        }
        return nextAfterSpace();
    }

    private int nextAfterSpace() {
        while (at < end) {
            int next = bytes[at++] & 0xFF;
            if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
                return next;
            }
        }
        return -1;
    }

    /**
     * Moves to the value of an object's next member.
     *
     * @param before the member whose value has just been read, or the selection's opening
     */
    final @Nullable Member nextMember(Member before, Selection selection) {
        Member.Lead lead = before.leadAt(bytes, at, end);
        if (lead == null) {
            return parseMember(before, selection);
        }
        at += lead.length;
        return lead.member;
    }

    private @Nullable Member parseMember(Member before, Selection selection) {
        int leadStart = at;
        int next = next();
        if (next == '}') {
            return END;
        }
        next = before.isOpening() ? next : next == ',' ? next() : -1;
        int start = at;
        if (next != '"' || !skipPlainText() || at - start > LONGEST_TOKEN) {
            return null;
        }
        Member member = selection.member(bytes, start, at - 1);
        if (next() != ':' || next() < 0) {
            return null;
        }
        selection.learn(before, bytes, leadStart, --at, member);
        return member;
    }

    /** The value that starts with that byte, unless it is an object or an array. */
    final @Nullable Value scalar(int first) {
        if (first == '"') {
            int start = at;
            return skipPlainText()
                    ? new Value.Text(new String(bytes, start, at - 1 - start, StandardCharsets.UTF_8))
                    : null;
        }
        return startsNumber(first) ? number(true) : literal(first);
    }

    /** Only validates the value that starts with that byte. */
    final boolean skip(int first, int depth) {
        if (first == '"') {
            return skipText();
        }
        return startsNumber(first) ? number(false) != null : skipOther(first, depth);
    }

    private static boolean startsNumber(int first) {
        return first <= '9' && first >= '-';
    }

    private boolean skipOther(int first, int depth) {
        return switch (first) {
            case '{' -> depth < MOST_DEPTH && skipObject(depth + 1);
            case '[' -> depth < MOST_DEPTH && skipArray(depth + 1);
            default -> literal(first) != null;
        };
    }

    private boolean skipObject(int depth) {
        int next = next();
        for (boolean more = next != '}'; more; next = more ? next() : next) {
            int start = at;
            if (next != '"' || !skipText() || at - start > LONGEST_TOKEN || next() != ':' || !skip(next(), depth)) {
                return false;
            }
            next = next();
            more = next == ',';
        }
        return next == '}';
    }

    private boolean skipArray(int depth) {
        int next = next();
        for (boolean more = next != ']'; more; next = more ? next() : next) {
            if (!skip(next, depth)) {
                return false;
            }
            next = next();
            more = next == ',';
        }
        return next == ']';
    }

    /** Moves past the closing quote of a text that has no escapes. */
    final boolean skipPlainText() {
        escaped = false;
        return skipText() && !escaped;
    }

    /** Moves past the closing quote. Most text is short and plain, and ends within two words. */
    private boolean skipText() {
        int place = at;
        if (place + 2 * Long.BYTES <= end) {
            int plain = plainBytes(ByteWords.at(bytes, place));
            place += plain < Long.BYTES ? plain : plain + plainBytes(ByteWords.at(bytes, place + Long.BYTES));
            if (place < end && bytes[place] == '"') {
                at = place + 1;
                return true;
            }
        }
        return skipAnyText();
    }

    /** How many come before the first that is a quote, a backslash, a control or not ASCII. */
    private static int plainBytes(long word) {
        long special =
                ((word ^ '"' * ONES) - ONES | (word ^ '\\' * ONES) - ONES | word - ' ' * ONES | word) & HIGH_BITS;
        return Long.numberOfTrailingZeros(special) >>> 3;
    }

    private boolean skipAnyText() {
        while (at < end) {
            if (at + Long.BYTES <= end) {
                int plain = plainBytes(ByteWords.at(bytes, at));
                at += plain;
                if (plain == Long.BYTES) {
                    continue;
                }
            }
            byte next = bytes[at++];
            if (next == '"') {
                return true;
            }
            if (next == '\\' ? !skipEscape() : next < 0 ? !skipCharacter(next & 0xFF) : next < ' ') {
                return false;
            }
        }
        return false;
    }

    private boolean skipEscape() {
        escaped = true;
        int kind = at < end ? bytes[at++] : 0;
        for (int digit = 0; kind == 'u' && digit < 4; digit++) {
            if (at >= end || Character.digit(bytes[at++], 16) < 0) {
                return false;
            }
        }
        return "\"\\/bfnrtu".indexOf(kind) >= 0;
    }

    /** Only the UTF-8 about which there is no doubt: two bytes, or three that are no surrogate. */
    private boolean skipCharacter(int first) {
        int more = first >= 0xC2 && first <= 0xDF ? 1 : first >= 0xE1 && first <= 0xEF && first != 0xED ? 2 : 0;
        for (int left = more; left > 0; left--) {
            if (at >= end || (bytes[at++] & 0xC0) != 0x80) {
                return false;
            }
        }
        return more > 0;
    }

    private @Nullable Value literal(int first) {
        return switch (first) {
            case 't' -> literal(TRUE, Value.Bool.TRUE);
            case 'f' -> literal(FALSE, Value.Bool.FALSE);
            case 'n' -> literal(NULL, Value.NULL);
            default -> null;
        };
    }

    private @Nullable Value literal(byte[] spelling, Value value) {
        for (int letter = 1; letter < spelling.length; letter++) {
            if (at >= end || bytes[at++] != spelling[letter]) {
                return null;
            }
        }
        return value;
    }

    private @Nullable Value number(boolean wanted) {
        int start = --at;
        boolean negative = bytes[at] == '-';
        int first = negative ? ++at : at;
        long digits = digits(0);
        int wholeDigits = at - first;
        if (wholeDigits == 0 || wholeDigits > 18 || (wholeDigits > 1 && bytes[first] == '0')) {
            return null;
        }
        int decimals = 0;
        if (at < end && bytes[at] == '.') {
            int point = ++at;
            digits = digits(digits);
            decimals = at - point;
            if (decimals == 0) {
                return null;
            }
        }
        boolean exponent = at < end && (bytes[at] | 0x20) == 'e';
        if ((exponent && !skipExponent()) || at - start > LONGEST_TOKEN) {
            return null;
        }
        if (!wanted) {
            return Value.NULL;
        }
        if (exponent || (decimals > 0 && wholeDigits + decimals >= POWERS.length)) {
            return Num.of(
                    NumberInput.parseDouble(new String(bytes, start, at - start, StandardCharsets.ISO_8859_1), true));
        }
        return decimals == 0
                ? Num.of(negative ? -digits : digits)
                : Num.of((double) digits / (negative ? -POWERS[decimals] : POWERS[decimals]));
    }

    private boolean skipExponent() {
        at += at + 1 < end && (bytes[at + 1] == '-' || bytes[at + 1] == '+') ? 2 : 1;
        int first = at;
        digits(0);
        return at > first;
    }

    /** Eight at a time, with no branch for each, since how many there are is hard to predict. */
    private long digits(long before) {
        long number = before;
        for (int count = Long.BYTES; count == Long.BYTES; ) {
            long word =
                    (at + Long.BYTES <= end ? ByteWords.at(bytes, at) : ByteWords.head(bytes, at, end)) ^ '0' * ONES;
            count = Long.numberOfTrailingZeros((word | word + 0x76 * ONES) & HIGH_BITS) >>> 3;
            if (count > 0) {
                // Pairs, then fours, then all.
                word <<= Byte.SIZE * (Long.BYTES - count);
                word = word * 10 + (word >>> 8) & 0x00FF00FF00FF00FFL;
                word = word * 100 + (word >>> 16) & 0x0000FFFF0000FFFFL;
                number = number * TENS[count] + (word * 10_000 + (word >>> 32) & 0xFFFFFFFFL);
                at += count;
            }
        }
        return number;
    }
}

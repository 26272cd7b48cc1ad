package weir.json;

import com.fasterxml.jackson.core.io.NumberInput;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import weir.value.ByteWords;
import weir.value.Num;
import weir.value.Value;

/**
 * Reads the tokens of an ordinary message straight from its bytes. Jackson spends longer setting up a parser than this does
 * on a whole small message. It judges nothing: at anything doubtful or rare it gives up, and Jackson reads the message from
 * the start.
 *
 * <p>Methods take a place in the message, and return the place after what they have read, or {@link #GIVE_UP}. That keeps
 * the place in a register.
 */
abstract class JsonScanner {
    static final int GIVE_UP = -1;

    /** Well inside every limit, so that none need be checked here. */
    static final int MOST_DEPTH = 50;

    private static final int MOST_BYTES = 1 << 20;
    private static final int LONGEST_TOKEN = 500;
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    /** Exact as doubles, so one division by them rounds correctly. */
    private static final double[] POWERS = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private static final long[] TENS = {1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000};

    // As ByteWords reads them. That of false is without its first letter.
    private static final int TRUE = 0x65757274;
    private static final int FALSE = 0x65736C61;
    private static final int NULL = 0x6C6C756E;

    private static final byte[] NO_BYTES = {};

    /** What {@link #scalar} has read last. */
    Value value = Value.NULL;

    private byte[] bytes = NO_BYTES;
    private int end;

    /** Reads the value of a selected member. */
    abstract int member(int at, Member member, Selection selection, int depth);

    /** Returns where the message's value begins. */
    final int start(byte[] message, int offset, int length) {
        bytes = message;
        end = offset + length;
        return length <= MOST_BYTES ? afterSpace(offset) : GIVE_UP;
    }

    final boolean endsAt(int at) {
        return at != GIVE_UP && afterSpace(at) == end;
    }

    /** Zero, which starts no token, where the message has none. */
    final int byteAt(int at) {
        return at >= 0 && at < end ? bytes[at] : 0;
    }

    final int afterSpace(int from) {
        int at = from;
        for (int next; (next = byteAt(at)) == ' ' || next == '\n' || next == '\r' || next == '\t'; ) {
            at++;
        }
        return at;
    }

    /** Calls {@link #member} for those that are selected. */
    final int object(int from, Selection selection, int depth) {
        Member opening = selection.opening();
        Member member = opening;
        for (int at = from + 1; at != GIVE_UP; ) {
            Member.Lead lead = member.leadAt(bytes, at, end);
            if (lead == null) {
                int next = afterSpace(at);
                if (byteAt(next) == '}') {
                    return next + 1;
                }
                lead = parseLead(at, member == opening ? next : afterComma(next), member, selection);
                if (lead == null) {
                    return GIVE_UP;
                }
            }
            member = lead.member;
            at += lead.length;
            at = byteAt(at) <= ' ' ? afterSpace(at) : at;
            at = member.selection == null ? skip(at, depth) : member(at, member, member.selection, depth);
        }
        return GIVE_UP;
    }

    private Member.@Nullable Lead parseLead(int from, int name, Member before, Selection selection) {
        int afterName = plainText(name);
        int valueAt = afterColon(name, afterName);
        return valueAt == GIVE_UP
                ? null
                : selection.learn(before, bytes, from, valueAt, selection.member(bytes, name + 1, afterName - 1));
    }

    /** Returns where the next item or name begins. */
    final int afterComma(int at) {
        return byteAt(at) == ',' ? afterSpace(at + 1) : GIVE_UP;
    }

    private int afterColon(int name, int afterName) {
        int colon = afterSpace(afterName);
        return byteAt(colon) == ':' && afterName - name <= LONGEST_TOKEN ? afterSpace(colon + 1) : GIVE_UP;
    }

    /** Reads a {@link #value} that is no object or array. */
    final int scalar(int at) {
        int first = byteAt(at);
        if (first != '"') {
            return first <= '9' ? number(at, true) : literal(at, true);
        }
        int after = plainText(at);
        if (after != GIVE_UP) {
            value = new Value.Text(new String(bytes, at + 1, after - at - 2, StandardCharsets.UTF_8));
        }
        return after;
    }

    /** Only validates a value. */
    final int skip(int at, int depth) {
        int first = byteAt(at);
        if (first == '"') {
            return text(at, true);
        }
        if (first <= '9') {
            return number(at, false);
        }
        return first == '{' || first == '[' ? skipAll(at, first == '{', depth + 1) : literal(at, false);
    }

    private int skipAll(int from, boolean named, int depth) {
        int closing = named ? '}' : ']';
        int at = depth <= MOST_DEPTH ? afterSpace(from + 1) : GIVE_UP;
        for (boolean more = byteAt(at) != closing; more && at != GIVE_UP; ) {
            if (named) {
                at = byteAt(at) == '"' ? afterColon(at, text(at, true)) : GIVE_UP;
            }
            at = afterSpace(skip(at, depth));
            more = byteAt(at) != closing;
            at = more ? afterComma(at) : at;
        }
        return at == GIVE_UP ? at : at + 1;
    }

    /** Text without escapes, whose UTF-8 therefore stands between its quotes. */
    final int plainText(int at) {
        return byteAt(at) == '"' ? text(at, false) : GIVE_UP;
    }

    /** Most text is short and plain, and ends within two words. */
    private int text(int quote, boolean mayEscape) {
        int at = quote + 1;
        if (at + 2 * Long.BYTES < end) {
            int plain = plainBytes(ByteWords.at(bytes, at));
            at += plain < Long.BYTES ? plain : plain + plainBytes(ByteWords.at(bytes, at + Long.BYTES));
            if (bytes[at] == '"') {
                return at + 1;
            }
        }
        return restOfText(at, mayEscape);
    }

    /** How many come before the first that is a quote, a backslash, a control or not ASCII. */
    private static int plainBytes(long word) {
        long special =
                ((word ^ '"' * ONES) - ONES | (word ^ '\\' * ONES) - ONES | word - ' ' * ONES | word) & HIGH_BITS;
        return Long.numberOfTrailingZeros(special) >>> 3;
    }

    private int restOfText(int from, boolean mayEscape) {
        for (int at = from; at != GIVE_UP; ) {
            int plain = plainBytes(ByteWords.head(bytes, at, end));
            at += plain;
            if (plain < Long.BYTES) {
                int next = byteAt(at);
                if (next == '"') {
                    return at + 1;
                }
                at = next == '\\' && mayEscape ? escape(at) : character(at);
            }
        }
        return GIVE_UP;
    }

    private int escape(int at) {
        int kind = byteAt(at + 1);
        int after = at + (kind == 'u' ? 6 : 2);
        for (int digit = at + 2; digit < after; digit++) {
            if (Character.digit(byteAt(digit), 16) < 0) {
                return GIVE_UP;
            }
        }
        return "\"\\/bfnrtu".indexOf(kind) >= 0 ? after : GIVE_UP;
    }

    /** Only the UTF-8 about which there is no doubt: two bytes, or three that are no surrogate. */
    private int character(int at) {
        int first = byteAt(at) & 0xFF;
        int more = first >= 0xC2 && first <= 0xDF ? 1 : first >= 0xE1 && first <= 0xEF && first != 0xED ? 2 : 0;
        for (int next = 1; next <= more; next++) {
            if ((byteAt(at + next) & 0xC0) != 0x80) {
                return GIVE_UP;
            }
        }
        return more > 0 ? at + 1 + more : GIVE_UP;
    }

    private int literal(int first, boolean wanted) {
        boolean startsFalse = byteAt(first) == 'f';
        int at = startsFalse ? first + 1 : first;
        int word = (int) ByteWords.head(bytes, at, end);
        if (startsFalse ? word != FALSE : word != TRUE && word != NULL) {
            return GIVE_UP;
        }
        if (wanted) {
            value = word == NULL ? Value.NULL : Value.Bool.of(word == TRUE);
        }
        return at + Integer.BYTES;
    }

    /** Takes eight digits at a time, with no branch for each, since how many there are is hard to predict. */
    private int number(int start, boolean wanted) {
        if (start == GIVE_UP) {
            return GIVE_UP;
        }
        int first = byteAt(start) == '-' ? start + 1 : start;
        int at = first;
        int point = -1;
        long digits = 0;
        while (true) {
            long word = ByteWords.head(bytes, at, end) ^ '0' * ONES;
            int count = Long.numberOfTrailingZeros((word | word + 0x76 * ONES) & HIGH_BITS) >>> 3;
            digits = wanted && count > 0 ? digits * TENS[count] + valueOf(word, count) : digits;
            at += count;
            if (count < Long.BYTES) {
                if (point >= 0 || byteAt(at) != '.') {
                    break;
                }
                point = at++;
            }
        }
        int wholeDigits = (point < 0 ? at : point) - first;
        int decimals = point < 0 ? 0 : at - point - 1;
        if (wholeDigits == 0 || wholeDigits > 18 || (wholeDigits > 1 && bytes[first] == '0') || at == point + 1) {
            return GIVE_UP;
        }
        if ((byteAt(at) | 0x20) == 'e' || (decimals > 0 && wholeDigits + decimals >= POWERS.length)) {
            return longNumber(start, at, wanted);
        }
        if (wanted) {
            value = decimals == 0
                    ? Num.of(first > start ? -digits : digits)
                    : Num.of((double) digits / (first > start ? -POWERS[decimals] : POWERS[decimals]));
        }
        return at;
    }

    /** Adds up pairs of digits, then fours, then all. */
    private static long valueOf(long digits, int count) {
        long word = digits << Byte.SIZE * (Long.BYTES - count);
        word = word * 10 + (word >>> 8) & 0x00FF00FF00FF00FFL;
        word = word * 100 + (word >>> 16) & 0x0000FFFF0000FFFFL;
        return word * 10_000 + (word >>> 32) & 0xFFFFFFFFL;
    }

    /** One with an exponent, or with more digits than a double holds. */
    private int longNumber(int start, int afterDigits, boolean wanted) {
        int at = afterDigits;
        if ((byteAt(at) | 0x20) == 'e') {
            at += byteAt(at + 1) == '-' || byteAt(at + 1) == '+' ? 2 : 1;
            int first = at;
            while (byteAt(at) >= '0' && byteAt(at) <= '9') {
                at++;
            }
            at = at > first ? at : GIVE_UP;
        }
        if (at == GIVE_UP || at - start > LONGEST_TOKEN) {
            return GIVE_UP;
        }
        if (wanted) {
            value = Num.of(
                    NumberInput.parseDouble(new String(bytes, start, at - start, StandardCharsets.ISO_8859_1), true));
        }
        return at;
    }
}

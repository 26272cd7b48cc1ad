package weir.json;

import com.fasterxml.jackson.core.io.NumberInput;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.value.ByteWords;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Value;

/**
 * Reads an ordinary message straight from its bytes, building only what is selected. Jackson spends longer setting up a
 * parser than this does on a whole small message. It judges nothing: at anything doubtful or rare it gives up, and
 * Jackson reads the message from the start.
 */
final class QuickJson {
    /** Well inside every limit, so that none need be checked here. */
    private static final int MOST_BYTES = 1 << 20;

    private static final int MOST_DEPTH = 50;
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

    private final byte[] bytes;
    private final int end;
    private int at;
    private boolean escaped;

    private QuickJson(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        at = offset;
        end = offset + length;
    }

    /** Null if it gives up. */
    static @Nullable Value parse(byte[] bytes, int offset, int length, Selection selection) {
        if (length > MOST_BYTES) {
            return null;
        }
        QuickJson json = new QuickJson(bytes, offset, length);
        int first = json.next();
        Value value = first == '{' ? json.object(selection, 0) : first == '[' ? json.array(selection, 0) : null;
        return json.next() == -1 ? value : null;
    }

    /** Takes the next byte that is not white space; -1 at the end. */
    private int next() {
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

    /** Without a selection it only validates the value, and returns a placeholder. */
    private @Nullable Value value(int first, @Nullable Selection selection, int depth) {
        if (first == '"') {
            return text(selection != null);
        }
        return first <= '9' && first >= '-' ? number(selection != null) : otherValue(first, selection, depth);
    }

    private @Nullable Value otherValue(int first, @Nullable Selection selection, int depth) {
        return switch (first) {
            case '{' ->
                depth >= MOST_DEPTH ? null : selection == null ? skipObject(depth + 1) : object(selection, depth + 1);
            case '[' -> depth < MOST_DEPTH ? array(selection, depth + 1) : null;
            case 't' -> literal(TRUE, Value.Bool.TRUE);
            case 'f' -> literal(FALSE, Value.Bool.FALSE);
            case 'n' -> literal(NULL, Value.NULL);
            default -> null;
        };
    }

    private @Nullable Value object(Selection selection, int depth) {
        Fields.Builder fields = new Fields.Builder();
        Member opening = selection.opening();
        for (Member member = opening; ; ) {
            int start = at;
            Member.Lead lead = member.leadAt(bytes, start, end);
            if (lead != null) {
                at = start + lead.length;
                member = lead.member;
            } else {
                int next = next();
                if (next == '}') {
                    return fields.build();
                }
                next = member == opening ? next : next == ',' ? next() : -1;
                member = next == '"' ? memberAfter(member, start, selection) : null;
                if (member == null) {
                    return null;
                }
            }
            Value value = value(next(), member.selection, depth);
            if (value == null) {
                return null;
            }
            if (member.selection != null) {
                fields.put(member.name, value);
            }
        }
    }

    /** Reads a name and its colon. */
    private @Nullable Member memberAfter(Member before, int leadStart, Selection selection) {
        int start = at;
        if (!skipText() || escaped || at - start > LONGEST_TOKEN) {
            return null;
        }
        Member member = selection.member(bytes, start, at - 1);
        if (next() != ':' || next() < 0) {
            return null;
        }
        selection.learn(before, bytes, leadStart, --at, member);
        return member;
    }

    private @Nullable Value skipObject(int depth) {
        int next = next();
        for (boolean more = next != '}'; more; next = more ? next() : next) {
            int start = at;
            if (next != '"'
                    || !skipText()
                    || at - start > LONGEST_TOKEN
                    || next() != ':'
                    || value(next(), null, depth) == null) {
                return null;
            }
            next = next();
            more = next == ',';
        }
        return next == '}' ? Value.NULL : null;
    }

    private @Nullable Value array(@Nullable Selection selection, int depth) {
        Selection each = selection == null ? null : selection.items();
        List<Value> items = each == null ? List.of() : new ArrayList<>();
        int next = next();
        for (boolean more = next != ']'; more; next = more ? next() : next) {
            Value item = value(next, each, depth);
            if (item == null) {
                return null;
            }
            if (each != null) {
                items.add(item);
            }
            next = next();
            more = next == ',';
        }
        return next != ']' ? null : selection == null ? Value.NULL : new Value.Items(items);
    }

    private @Nullable Value text(boolean wanted) {
        int start = at;
        if (!skipText() || (wanted && escaped)) {
            return null;
        }
        return wanted ? new Value.Text(new String(bytes, start, at - 1 - start, StandardCharsets.UTF_8)) : Value.NULL;
    }

    /** Moves past the closing quote. Most text is short and plain, and ends within two words. */
    private boolean skipText() {
        escaped = false;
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

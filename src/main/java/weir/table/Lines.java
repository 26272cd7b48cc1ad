package weir.table;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.value.ByteWords;

/** Splits bytes at LF, CR or CRLF. It waits for no byte past the line that it is asked for, so a pipe can be live. */
final class Lines {
    /** How far {@link #peek} sees, in bytes. */
    static final int PEEK_LIMIT = 1 << 20;

    private static final int BLOCK = 256 << 10;

    /** In bytes. */
    private static final int LINES_AT_ONCE = 64 << 10;

    /**
     * @param bytes without the line's end; null if there are more than a message may have
     * @param ended whether a line end followed
     */
    record Line(long number, byte @Nullable [] bytes, boolean ended) {}

    private final InputStream in;
    private final List<String> peeked = new ArrayList<>();
    private byte[] buffer = new byte[BLOCK];
    private int start;
    private int end;
    private int peekedBytes;
    private long number = 1;
    private boolean afterReturn;
    private boolean exhausted;

    Lines(InputStream in) {
        this.in = in;
    }

    /** The number of the line that comes next. */
    long number() {
        return number;
    }

    @Nullable
    Line next() throws IOException {
        if (afterReturn && has(1) && buffer[start] == '\n') {
            start++;
        }
        afterReturn = false;
        int length = lengthFrom(0, Json.MAX_BYTES + 1);
        boolean tooLong = length > Json.MAX_BYTES;
        while (length > Json.MAX_BYTES) {
            start += length;
            length = lengthFrom(0, Json.MAX_BYTES + 1);
        }
        boolean ended = start + length < end;
        if (length == 0 && !ended && !tooLong) {
            return null;
        }
        byte[] bytes = tooLong ? null : Arrays.copyOfRange(buffer, start, start + length);
        start += length;
        afterReturn = ended && buffer[start++] == '\r';
        return new Line(number++, bytes, ended);
    }

    /** The whole lines that can be had without waiting, up to a blank one. Null if there is none. */
    @Nullable
    LineBlock nextBlock() {
        int first = start;
        int limit = Math.min(end, first + LINES_AT_ONCE);
        int[] bounds = {};
        int count = 0;
        while (start < limit) {
            int from = afterReturn && buffer[start] == '\n' ? start + 1 : start;
            int to = ByteWords.lineEnd(buffer, from, limit);
            if (to == limit || isBlank(buffer, from, to)) {
                break;
            }
            bounds = 2 * count < bounds.length ? bounds : Arrays.copyOf(bounds, 4 * bounds.length + 256);
            bounds[2 * count] = from - first;
            bounds[2 * count++ + 1] = to - first;
            afterReturn = buffer[to] == '\r';
            start = to + 1;
        }
        number += count;
        return count == 0
                ? null
                : new LineBlock(number - count, Arrays.copyOfRange(buffer, first, start), bounds, count);
    }

    static boolean isBlank(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && (bytes[at] == ' ' || bytes[at] == '\t')) {
            at++;
        }
        return at == to;
    }

    /** The next byte, with every kind of line end as one LF; -1 at the end. */
    int nextByte() throws IOException {
        if (afterReturn && has(1) && buffer[start] == '\n') {
            start++;
        }
        int next = has(1) ? buffer[start++] & 0xFF : -1;
        afterReturn = next == '\r';
        if (afterReturn || next == '\n') {
            number++;
            return '\n';
        }
        return next;
    }

    /**
     * A line of a file from which nothing has been taken yet, counted from 0. Null past the end or the limit, which
     * may cut the last line short.
     */
    @Nullable
    String peek(int index) throws IOException {
        while (peeked.size() <= index && !isCutShort() && has(peekedBytes + 1)) {
            if (peekedBytes > 0 && buffer[start + peekedBytes - 1] == '\r' && buffer[start + peekedBytes] == '\n') {
                peekedBytes++;
                continue;
            }
            int length = lengthFrom(peekedBytes, PEEK_LIMIT - peekedBytes);
            peeked.add(new String(buffer, start + peekedBytes, length, StandardCharsets.UTF_8));
            peekedBytes += length + 1;
        }
        return index < peeked.size() ? peeked.get(index) : null;
    }

    /** Whether {@link #peek} has reached its limit. */
    boolean isCutShort() {
        return peekedBytes >= PEEK_LIMIT;
    }

    /** The whole lines that can be had without waiting. They stay to be read. */
    List<String> atHand() {
        int last = end;
        while (last > start && buffer[last - 1] != '\n' && buffer[last - 1] != '\r') {
            last--;
        }
        return new String(buffer, start, last - start, StandardCharsets.UTF_8)
                .lines()
                .toList();
    }

    /** The length of the line that begins that far ahead, but at most the limit. */
    private int lengthFrom(int ahead, int limit) throws IOException {
        int length = 0;
        while (length < limit && has(ahead + length + 1)) {
            int first = start + ahead;
            int stop = Math.min(end, first + limit);
            int found = ByteWords.lineEnd(buffer, first + length, stop);
            length = found - first;
            if (found < stop) {
                return length;
            }
        }
        return length;
    }

    private boolean has(int count) throws IOException {
        while (end - start < count && !exhausted) {
            if (end == buffer.length) {
                makeRoom();
            }
            int read = in.read(buffer, end, Math.min(BLOCK, buffer.length - end));
            exhausted = read < 0;
            end += Math.max(read, 0);
        }
        return end - start >= count;
    }

    private void makeRoom() {
        int kept = end - start;
        byte[] target = kept > buffer.length / 2 && buffer.length <= Json.MAX_BYTES
                ? new byte[Math.min(2 * buffer.length, Json.MAX_BYTES) + BLOCK]
                : buffer;
        System.arraycopy(buffer, start, target, 0, kept);
        buffer = target;
        start = 0;
        end = kept;
    }
}

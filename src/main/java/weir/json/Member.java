package weir.json;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.value.ByteWords;

/**
 * A member name seen in some object, and the bytes that have followed its value. A fleet's messages mostly have their
 * members in one order, so those bytes can be compared instead of parsed. Threads may overwrite each other's updates,
 * which costs only time.
 */
final class Member {
    private static final int MOST_LEADS = 4;

    final String name;

    /** Null if it is not selected. */
    final @Nullable Selection selection;

    private final byte[] utf8;
    private final boolean opening;
    private @Nullable Lead leads;

    /** The bytes from the end of one value to the start of the next, such as {@code ,"ts":}. */
    static final class Lead {
        final Member member;
        final int length;
        private final long head;
        private final long headMask;
        private final byte[] bytes;
        private final @Nullable Lead other;

        private Lead(Member member, byte[] bytes, @Nullable Lead other) {
            this.member = member;
            this.bytes = bytes;
            this.other = other;
            length = bytes.length;
            head = ByteWords.head(bytes, 0, length);
            headMask = length >= Long.BYTES ? -1 : (1L << Byte.SIZE * length) - 1;
        }

        private boolean restMatchesAt(byte[] message, int from) {
            int last = length - Long.BYTES;
            return last <= 0
                    || (ByteWords.at(message, from + last) == ByteWords.at(bytes, last)
                            && (last <= Long.BYTES || Arrays.equals(bytes, 0, length, message, from, from + length)));
        }
    }

    /** An opening. */
    Member() {
        utf8 = new byte[0];
        name = "";
        selection = null;
        opening = true;
    }

    Member(byte[] utf8, String name, @Nullable Selection selection) {
        opening = false;
        this.utf8 = utf8;
        this.name = name;
        this.selection = selection;
    }

    /** Whether it stands before an object's first member. */
    boolean isOpening() {
        return opening;
    }

    boolean is(byte[] message, int from, int to) {
        return Arrays.equals(utf8, 0, utf8.length, message, from, to);
    }

    /** The known lead that stands there, if any. */
    @Nullable
    Lead leadAt(byte[] message, int from, int end) {
        if (from + Long.BYTES > message.length) {
            return null;
        }
        long word = ByteWords.at(message, from);
        for (Lead lead = leads; lead != null; lead = lead.other) {
            if ((word & lead.headMask) == lead.head && lead.length < end - from && lead.restMatchesAt(message, from)) {
                return lead;
            }
        }
        return null;
    }

    /**
     * Records the bytes that lead to the next member. Returns false if that member has a lead already, or there is no
     * room.
     */
    boolean learn(byte[] message, int from, int to, Member next) {
        Lead known = leads;
        int count = 0;
        for (Lead lead = known; lead != null; lead = lead.other) {
            if (++count == MOST_LEADS || lead.member == next) {
                return false;
            }
        }
        leads = new Lead(next, Arrays.copyOfRange(message, from, to), known);
        return true;
    }
}

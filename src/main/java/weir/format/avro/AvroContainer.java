package weir.format.avro;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;
import weir.format.MessageLimits;
import weir.format.SchemaText;
import weir.json.Selection;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.table.Entries;
import weir.table.FileEntry;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * The records of an Avro container file, numbered from 1 as lines are. Avro's own reader believes every length in a file, and
 * gives up at the first fault. Here a damaged block costs only itself.
 */
public final class AvroContainer implements Entries.Source {
    private static final int LARGEST_BLOCK = 64 << 20;
    private static final String BLOCK_LIMIT = "the limit for a block is " + (LARGEST_BLOCK >> 20) + " MiB";

    /** Or a file of wrong lengths would be read once for each of them. */
    private static final int MOST_REREAD = 100;

    private static final int MAGIC_BYTES = 4;
    private static final int MARKER_BYTES = 16;

    /** So many are read whole, to learn the names that a misspelt field may have meant. */
    private static final int SAMPLED_RECORDS = 200;

    private final InputStream file;
    private final BinaryDecoder numbers;
    private final Selection selection;
    private final AvroSchema schema;
    private final AvroCodec codec;
    private final byte[] marker;

    private byte[] block = new byte[0];
    private int position;
    private long leftInBlock;
    private long records;
    private long damagedBlocks;

    /** @throws UserError if the file's header cannot be used */
    public AvroContainer(String name, InputStream in, Selection selection) throws IOException {
        this.selection = selection;
        file = new BufferedInputStream(in);
        numbers = DecoderFactory.get().directBinaryDecoder(file, null);
        try {
            bytes(MAGIC_BYTES);
            Map<String, String> metadata = metadata();
            marker = bytes(MARKER_BYTES);
            codec = AvroCodec.named(metadata.getOrDefault("avro.codec", "null"));
            schema = AvroSchema.parse(metadata.getOrDefault("avro.schema", ""), List.of());
        } catch (EOFException | InvalidNumberEncodingException e) {
            throw new UserError(name + ": the header of this Avro file is damaged or cut off");
        } catch (UserError e) {
            throw new UserError(name + ": the header of this Avro file cannot be used: " + e.getMessage());
        }
    }

    private Map<String, String> metadata() throws IOException {
        Map<String, String> metadata = new HashMap<>();
        long room = SchemaText.MAX_BYTES;
        for (long count = numbers.readLong(); count != 0; count = numbers.readLong()) {
            if (count < 0) {
                numbers.readLong();
            }
            for (long left = Math.abs(count); left != 0; left--) {
                String key = text(room);
                String value = text(room);
                room -= 2L + key.length() + value.length();
                metadata.put(key, value);
            }
        }
        return metadata;
    }

    private String text(long room) throws IOException {
        long length = numbers.readLong();
        if (length < 0 || length > room) {
            throw new UserError("it is " + SchemaText.TOO_LARGE);
        }
        return new String(bytes((int) length), StandardCharsets.UTF_8);
    }

    /** Takes memory only for the bytes that are really there. */
    private byte[] bytes(int length) throws IOException {
        byte[] bytes = file.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return bytes;
    }

    @Override
    public @Nullable FileEntry next() throws IOException {
        try {
            while (leftInBlock == 0) {
                if (position < block.length) {
                    throw abandonBlock(
                            AvroPlan.unfit("a block has " + (block.length - position) + " bytes after its records"));
                }
                if (isAtEnd()) {
                    return null;
                }
                readBlock();
            }
            FileEntry record = readRecord();
            records++;
            return record;
        } catch (Rejected e) {
            return new FileEntry.Broken(
                    ++records, e.rejection().detail(), e.rejection().reason() == Reason.TOO_LARGE);
        }
    }

    private boolean isAtEnd() throws IOException {
        file.mark(1);
        boolean ended = file.read() < 0;
        file.reset();
        return ended;
    }

    private void readBlock() throws IOException, Rejected {
        long count;
        byte[] packed;
        try {
            count = numbers.readLong();
            long size = numbers.readLong();
            if (size < 0 || size > LARGEST_BLOCK) {
                throw skipToMarker(Reason.TOO_LARGE, "a block promises " + size + " bytes, and " + BLOCK_LIMIT);
            }
            packed = markedBytes((int) size);
        } catch (EOFException e) {
            throw new Rejected(Reason.MALFORMED, "the file ends within a block, whose records are lost");
        } catch (InvalidNumberEncodingException e) {
            throw skipToMarker(Reason.MALFORMED, "a block's length is damaged");
        }
        byte[] inflated = inflate(packed, count);
        if (count < 0 || count > inflated.length) {
            throw new Rejected(
                    Reason.MALFORMED, "a block of " + inflated.length + " bytes promises " + count + " records");
        }
        block = inflated;
        position = 0;
        leftInBlock = count;
    }

    /** A length that is wrong may reach past good blocks, so the search for the next one starts where this one does. */
    private byte[] markedBytes(int size) throws IOException, Rejected {
        file.mark(size + MARKER_BYTES);
        byte[] packed = file.readNBytes(size);
        byte[] after = file.readNBytes(MARKER_BYTES);
        if (Arrays.equals(after, marker)) {
            return packed;
        }
        if (++damagedBlocks <= MOST_REREAD) {
            file.reset();
        }
        throw skipToMarker(Reason.MALFORMED, "a block is damaged or cut off");
    }

    private byte[] inflate(byte[] packed, long count) throws Rejected {
        byte[] inflated;
        try {
            inflated = codec.inflate(packed, LARGEST_BLOCK);
        } catch (IOException | RuntimeException e) {
            throw new Rejected(
                    Reason.MALFORMED,
                    "a block of " + count + " records cannot be inflated: "
                            + Wording.firstLine(String.valueOf(e.getMessage())));
        }
        if (inflated == null) {
            throw new Rejected(Reason.TOO_LARGE, "a block of " + count + " records inflates too far: " + BLOCK_LIMIT);
        }
        return inflated;
    }

    /** Every block ends in the file's own random marker. */
    private Rejected skipToMarker(Reason reason, String cause) throws IOException {
        byte[] last = new byte[MARKER_BYTES];
        for (int next = file.read(); next >= 0; next = Arrays.equals(last, marker) ? -1 : file.read()) {
            System.arraycopy(last, 1, last, 0, MARKER_BYTES - 1);
            last[MARKER_BYTES - 1] = (byte) next;
        }
        return new Rejected(reason, cause + "; its records are lost");
    }

    private FileEntry readRecord() throws Rejected {
        int start = position;
        leftInBlock--;
        AvroInput in = new AvroInput(block, start, block.length);
        try {
            schema.skip(in);
        } catch (Rejected e) {
            throw abandonBlock(e);
        }
        position = in.position();
        MessageLimits.checkSize(position - start);
        return new FileEntry.Decoded(records + 1, decode(start));
    }

    private Value decode(int start) throws Rejected {
        try {
            return schema.read(
                    new AvroInput(block, start, position), records < SAMPLED_RECORDS ? Selection.ALL : selection);
        } catch (Rejected e) {
            // The fault may lie in a field that only a sample reads.
            return schema.read(new AvroInput(block, start, position), selection);
        }
    }

    /** Records have no lengths, so after one that cannot be read, the others of its block cannot be found. */
    private Rejected abandonBlock(Rejected cause) {
        String others = leftInBlock == 0 ? "" : "; the " + leftInBlock + " records after it in its block are lost too";
        leftInBlock = 0;
        position = block.length;
        return new Rejected(cause.rejection().reason(), cause.rejection().detail() + others);
    }
}

package weir.format.decode;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.function.Function;
import weir.format.avro.AvroContainer;
import weir.json.Selection;
import weir.table.Entries;
import weir.table.Utf8;

/** Opens a file of messages. Its content tells what it is, so a pipeline for Avro can be tried on JSON or backfilled from CSV. */
public final class MessageFiles {
    private static final byte[] AVRO_MAGIC = {'O', 'b', 'j', 1};

    private MessageFiles() {}

    /**
     * The caller closes the stream.
     *
     * @param selection what to build of the records of an Avro container file
     * @param text opens any other file
     */
    public static Entries open(
            String name, InputStream file, Selection selection, Function<InputStream, Entries> text) {
        try {
            PushbackInputStream in = new PushbackInputStream(Utf8.unzipped(file), AVRO_MAGIC.length);
            return isAvro(in) ? Entries.of(name, new AvroContainer(name, in, selection)) : text.apply(in);
        } catch (IOException e) {
            throw Entries.unreadable(name, e);
        }
    }

    /** Reads no further than it must, since a pipe may be live. */
    private static boolean isAvro(PushbackInputStream in) throws IOException {
        for (int at = 0; at < AVRO_MAGIC.length; at++) {
            int next = in.read();
            if (next != AVRO_MAGIC[at]) {
                if (next >= 0) {
                    in.unread(next);
                }
                in.unread(AVRO_MAGIC, 0, at);
                return false;
            }
        }
        in.unread(AVRO_MAGIC);
        return true;
    }
}

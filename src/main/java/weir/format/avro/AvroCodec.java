package weir.format.avro;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;
import weir.value.UserError;
import weir.value.Wording;

/** How the blocks of a container file are compressed. Avro's own codecs would inflate a block to any size. */
enum AvroCodec {
    NULL,
    DEFLATE,
    SNAPPY,
    ZSTANDARD,
    BZIP2;

    /** @throws UserError if there is none of that name */
    static AvroCodec named(String name) {
        List<String> names = Stream.of(values())
                .map(codec -> codec.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!names.contains(name)) {
            throw new UserError("its codec is " + Wording.quote(name) + ", and weir reads " + String.join(", ", names));
        }
        return values()[names.indexOf(name)];
    }

    /** Null if the block holds more than that many bytes. */
    byte @Nullable [] inflate(byte[] block, int most) throws IOException {
        InputStream packed = new ByteArrayInputStream(block);
        return switch (this) {
            case NULL -> block;
            case DEFLATE -> deflated(packed, most);
            case SNAPPY -> snappy(block, most);
            case ZSTANDARD -> upTo(most, new ZstdInputStreamNoFinalizer(packed));
            case BZIP2 -> upTo(most, new BZip2CompressorInputStream(packed));
        };
    }

    private static byte @Nullable [] upTo(int most, InputStream inflating) throws IOException {
        try (inflating) {
            byte[] bytes = inflating.readNBytes(most);
            return inflating.read() < 0 ? bytes : null;
        }
    }

    private static byte @Nullable [] deflated(InputStream packed, int most) throws IOException {
        Inflater inflater = new Inflater(true);
        try {
            return upTo(most, new InflaterInputStream(packed, inflater));
        } finally {
            inflater.end();
        }
    }

    /** The block ends in a checksum of what it holds. */
    private static byte @Nullable [] snappy(byte[] block, int most) throws IOException {
        int length = block.length - Integer.BYTES;
        int size = length > 0 ? Snappy.uncompressedLength(block, 0, length) : 0;
        if (size < 0 || size > most) {
            return null;
        }
        if (length <= 0 || !Snappy.isValidCompressedBuffer(block, 0, length)) {
            throw new IOException("it is not in Snappy's format");
        }
        byte[] bytes = new byte[size];
        Snappy.uncompress(block, 0, length, bytes, 0);
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        if ((int) checksum.getValue() != ByteBuffer.wrap(block).getInt(length)) {
            throw new IOException("its checksum is wrong");
        }
        return bytes;
    }
}

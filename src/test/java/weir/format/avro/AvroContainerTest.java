package weir.format.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.testing.Binary.AVRO_READING;
import static weir.testing.Binary.avroReading;
import static weir.testing.Binary.container;
import static weir.testing.Binary.hex;
import static weir.testing.Binary.joined;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.format.decode.MessageFiles;
import weir.json.Selection;
import weir.table.Entries;
import weir.table.FileEntry;
import weir.value.Fields;

class AvroContainerTest {
    private static final byte[] MARKER = hex("5a".repeat(15) + "a5");

    private static List<byte[]> block(long... values) {
        return LongStream.of(values)
                .mapToObj(value -> avroReading("A", 0, value))
                .toList();
    }

    /** Each record's v, or its fault. */
    private static List<String> read(byte[] file) {
        Entries entries = MessageFiles.open("f", new ByteArrayInputStream(file), Selection.ALL, text -> null);
        return Stream.generate(entries::next)
                .takeWhile(Objects::nonNull)
                .map(entry -> entry instanceof FileEntry.Broken broken
                        ? broken.line() + (broken.tooLarge() ? " too large: " : " malformed: ") + broken.detail()
                        : ((Fields) ((FileEntry.Decoded) entry).message())
                                .get("v")
                                .text())
                .toList();
    }

    /** The file with those bytes between a block of 1 and a block of 2. */
    private static byte[] around(String codec, byte[] block) {
        byte[] header = container(AVRO_READING, codec, List.of());
        byte[] last = container(AVRO_READING, codec, List.of(block(2)));
        return joined(
                container(AVRO_READING, codec, List.of(block(1))),
                block,
                MARKER,
                Arrays.copyOfRange(last, header.length, last.length));
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
    void everyCodecIsRead(String codec) {
        assertThat(read(container(AVRO_READING, codec, List.of(block(1, 2), block(3)))))
                .containsExactly("1", "2", "3");
    }

    @Test
    void itMayBeGzipped() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
            out.write(container(AVRO_READING, "null", List.of(block(7))));
        }
        assertThat(read(zipped.toByteArray())).containsExactly("7");
    }

    @Test
    void aDamagedBlockCostsOnlyItself() {
        assertThat(read(around("null", hex("02 8080808010"))))
                .containsExactly(
                        "1",
                        "2 too large: a block promises 2147483648 bytes, and the limit for a block is 64 MiB; its records are lost",
                        "2");
        assertThat(read(around("null", hex("02 80897a 00"))))
                .containsExactly("1", "2 malformed: a block is damaged or cut off; its records are lost", "2");
        assertThat(read(around("null", hex("feffffffff0f 02 00"))).get(1))
                .endsWith("a block of 1 bytes promises 274877906943 records");
        assertThat(read(around("deflate", hex("02 04 ffff"))))
                .hasSize(3)
                .element(1)
                .asString()
                .contains("cannot be inflated");
        assertThat(read(around("snappy", hex("02 14 ffffffff07 00 00000000"))))
                .hasSize(3)
                .element(1)
                .asString()
                .startsWith("2 too large");
    }

    @Test
    void aBlockThatInflatesPastTheLimitIsRefused() {
        byte[] bomb = container(AVRO_READING, "zstandard", List.of(List.of(new byte[65 << 20]), block(2)));
        assertThat(bomb.length).isLessThan(10_000);
        assertThat(read(bomb))
                .containsExactly(
                        "1 too large: a block of 1 records inflates too far: the limit for a block is 64 MiB", "2");
    }

    @Test
    void aRecordWithABadValueCostsOnlyItselfAndOneWithABadLengthItsBlock() {
        byte[] notUtf8 = hex("04 c328 02 02");
        assertThat(read(container(
                        AVRO_READING,
                        "null",
                        List.of(List.of(notUtf8, avroReading("A", 0, 5), hex("7e"), notUtf8), block(6)))))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("1 malformed").endsWith("not UTF-8"),
                        second -> assertThat(second).isEqualTo("5"),
                        third -> assertThat(third)
                                .startsWith("3 malformed")
                                .endsWith("the 1 records after it in its block are lost too"),
                        last -> assertThat(last).isEqualTo("6"));
    }

    @Test
    void aFileThatIsCutOffSaysSo() {
        byte[] whole = container(AVRO_READING, "null", List.of(block(1), block(2)));
        assertThat(read(Arrays.copyOf(whole, whole.length - 20)))
                .hasSize(2)
                .last()
                .asString()
                .contains("cut off");
        assertThatThrownBy(() -> read(Arrays.copyOf(whole, 30)))
                .hasMessage("f: the header of this Avro file is damaged or cut off");
        assertThatThrownBy(() -> read(hex("4f626a01 02 8080808010")))
                .hasMessageContaining("larger than the limit of 4 MiB");
    }
}

package weir.file.print;

import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import weir.value.Fields;
import weir.value.JsonText;

/** One JSON object a line. */
public record JsonWriter(Printer out) implements RowWriter {
    private static final byte DELETE = 0x7F;

    @Override
    public void write(Fields row) {
        out.line(lineOf(row));
    }

    @Override
    public void writeAll(Stream<Fields> rows) {
        rows.parallel().map(JsonWriter::lineOf).forEachOrdered(out::line);
    }

    private static byte[] lineOf(Fields row) {
        byte[] json = JsonText.bytes(row);
        for (byte next : json) {
            // JSON itself escapes only the controls below the space.
            if (next < 0 || next == DELETE) {
                return ControlCharacters.escaped(new String(json, StandardCharsets.UTF_8))
                        .getBytes(StandardCharsets.UTF_8);
            }
        }
        return json;
    }

    @Override
    public void flush() {
        out.flush();
    }
}

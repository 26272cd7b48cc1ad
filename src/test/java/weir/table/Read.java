package weir.table;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import weir.json.Json;
import weir.value.Path;

/** All that a file gives: each entry as JSON or as "!" and its fault, with their lines and the warnings. */
record Read(List<String> entries, List<Long> lines, List<String> warnings) {
    static final Columns USUAL = columns("v");

    /** The key id, the time ts and these. */
    static Columns columns(String... others) {
        List<Path> named = Stream.concat(Stream.of("id", "ts"), Stream.of(others))
                .map(Path::parse)
                .toList();
        return new Columns(named.subList(1, 2), named, named.subList(0, 2), List.of(), true, null);
    }

    static Read of(String text) {
        return of(text, USUAL);
    }

    static Read of(String text, Columns columns) {
        return of(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)), columns);
    }

    static Read of(byte[] bytes) {
        return of(new ByteArrayInputStream(bytes), USUAL);
    }

    static Read of(InputStream in, Columns columns) {
        Read read = new Read(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Entries entries = Entries.open("f", in, columns, read.warnings::add);
        for (FileEntry entry = entries.next(); entry != null; entry = entries.next()) {
            read.entries.add(shown(entry));
            read.lines.add(entry.line());
        }
        return read;
    }

    /** With single quotes, which are easier on the eye in tests. */
    static String shown(FileEntry entry) {
        if (entry instanceof FileEntry.TableRow cells) {
            return cells.doubt() == null ? cells.fields().text().replace('"', '\'') : "!" + cells.doubt();
        }
        if (entry instanceof FileEntry.Broken broken) {
            return "!" + broken.detail();
        }
        try {
            return Json.parse(((FileEntry.JsonBytes) entry).bytes()).text().replace('"', '\'');
        } catch (Json.Unreadable e) {
            return "!";
        }
    }
}

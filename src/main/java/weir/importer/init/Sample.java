package weir.importer.init;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.format.decode.KcatRecord;
import weir.format.decode.MessageFiles;
import weir.json.Json;
import weir.json.Selection;
import weir.message.InputFormat;
import weir.message.Message;
import weir.message.Rejected;
import weir.table.Columns;
import weir.table.Entries;
import weir.table.FileEntry;
import weir.table.Utf8;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

/** The first messages of a file. */
final class Sample {
    static final int MAX_MESSAGES = 50_000;
    private static final int MAX_WEIGHT = 64 << 20;
    private static final Charset WESTERN = Charset.forName("windows-1252");

    final List<Fields> messages = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    MessageKinds kinds = new MessageKinds();
    final Payloads payloads;

    /** The names for a table without a header; else empty. */
    final List<String> columns;

    /** Null for UTF-8. */
    final @Nullable Charset encoding;

    /** Whether the file goes on. */
    boolean cut;

    /** Whether the lines are the output of kcat -J. */
    boolean enveloped;

    /** The topic that the lines name, if they do. */
    String topic = "";

    private final String name;
    private final boolean isTable;

    /** The payloads that are no JSON objects, for as long as none is one. */
    private final List<Message> bareValues = new ArrayList<>();

    private boolean hasOtherBytes;
    private long weight;
    private int unreadable;
    private int unreadablePayloads;
    private String firstFault = "";

    /**
     * Reads it again where the first reading shows how {@code weir run} will have to.
     *
     * @throws UserError if the file has no message that can be read
     */
    static Sample of(String name, InputStream file, Payloads payloads) {
        BufferedInputStream in = new BufferedInputStream(file);
        in.mark(MAX_WEIGHT);
        Sample sample;
        try {
            sample = new Sample(name, in, payloads, null, List.of());
            if (sample.hasOtherEncoding() && rewound(in)) {
                sample = new Sample(name, in, payloads, WESTERN, List.of());
            }
        } catch (UserError e) {
            if (!String.valueOf(e.getMessage()).contains(Utf8.ADVICE) || !rewound(in)) {
                throw e;
            }
            sample = new Sample(name, in, payloads, WESTERN, List.of());
        }
        List<Path> ids = sample.isTable ? numericIds(sample.messages) : List.of();
        return !ids.isEmpty() && rewound(in) ? new Sample(name, in, payloads, sample.encoding, ids) : sample;
    }

    private static boolean rewound(BufferedInputStream in) {
        try {
            in.reset();
            return true;
        } catch (IOException tooFar) {
            return false;
        }
    }

    /** Beside other letters that are good UTF-8, a line that is not is just damaged. */
    private boolean hasOtherEncoding() {
        return hasOtherBytes
                && messages.stream().allMatch(message -> message.text().chars().allMatch(next -> next < 0x80));
    }

    /** A key's cells are text, so that 7.1 and 7.10 are two series, as are two numbers of 20 digits. */
    private static List<Path> numericIds(List<Fields> rows) {
        return SeenField.of(rows).stream()
                .filter(field -> field.values.stream().anyMatch(Num.class::isInstance))
                .filter(field -> field.name.isId()
                        || (field.name.identity() == Name.Identity.DEVICE
                                && field.values.stream()
                                        .allMatch(value ->
                                                !(value instanceof Num.Real real) || real.toDouble() > Long.MAX_VALUE)))
                .map(field -> field.path)
                .toList();
    }

    /** @param text the columns whose cells are never numbers */
    private Sample(String name, InputStream in, Payloads payloads, @Nullable Charset encoding, List<Path> text) {
        this.name = name;
        this.encoding = encoding;
        this.payloads = payloads;
        Columns all = new Columns(List.of(), List.of(), text, List.of(), true, null);
        Entries entries = MessageFiles.open(
                name, in, Selection.ALL, lines -> Entries.open(name, lines, encoding, all, warnings::add));
        isTable = entries.isTable();
        columns = entries.namesInPlaceOfHeader();
        for (FileEntry entry = entries.next(); entry != null; entry = cut ? null : entries.next()) {
            take(entry);
            cut |= messages.size() + unreadable >= MAX_MESSAGES || weight >= MAX_WEIGHT;
        }
        if (messages.isEmpty() && 2 * bareValues.size() > unreadable) {
            readBareValues();
        }
        if (messages.isEmpty()) {
            throw new UserError(unreadable > 0 ? firstFault : name + ": the file has no messages");
        }
        if (unreadable > (kinds.explainsUnreadable() ? unreadablePayloads : 0)) {
            warnings.add(firstFault + " (faults of the file that no setting mends: " + unreadable + ")");
        }
    }

    private void take(FileEntry entry) {
        if (entry instanceof FileEntry.Broken broken) {
            hasOtherBytes |= broken.detail().contains(Utf8.ADVICE);
            fault(entry.line(), broken.detail());
        } else if (entry instanceof FileEntry.TableRow row) {
            add(row.fields());
            if (row.doubt() != null) {
                fault(entry.line(), row.doubt());
            }
        } else if (entry instanceof FileEntry.Decoded record) {
            payloads.settle(InputFormat.AVRO);
            addAll(record.message(), Fields.EMPTY, entry.line());
        } else if (entry instanceof FileEntry.JsonBytes json) {
            takeJson(json);
        }
    }

    private void takeJson(FileEntry.JsonBytes json) {
        try {
            KcatRecord record = KcatRecord.parse(json.bytes());
            if (record != null && record.hasPlace()) {
                unwrap(record.message(0, json.line(), payloads.isBinary()));
                return;
            }
            hasOtherBytes |= Utf8.decode(json.bytes()) == null;
            addAll(Json.parse(json.bytes()), Fields.EMPTY, json.line());
        } catch (Json.Unreadable e) {
            hasOtherBytes |= Utf8.decode(json.bytes()) == null;
            fault(json.line(), e.getMessage());
        }
    }

    /** @param message its offset is its line */
    private void unwrap(Message message) {
        enveloped = true;
        topic = message.topic().isEmpty() ? topic : message.topic();
        byte[] payload = message.value();
        if (payload == null) {
            return;
        }
        int before = unreadable;
        try {
            Value content = payloads.read(message, payload);
            addAll(content, payloads.envelope(message), message.offset());
        } catch (Rejected e) {
            hasOtherBytes |=
                    !payloads.isBinary() && payload.length > 0 && payload[0] == '{' && Utf8.decode(payload) == null;
            fault(message.offset(), e.rejection().detail());
        }
        byte[] key = message.key();
        kinds.add(
                key == null ? Value.NULL : new Value.Text(new String(key, StandardCharsets.UTF_8)),
                unreadable == before);
        unreadablePayloads += unreadable - before;
        if (messages.isEmpty() && !payloads.isBinary() && Payloads.isBareValue(payload)) {
            bareValues.add(message);
            weight += payload.length;
        }
    }

    private void readBareValues() {
        payloads.settle(InputFormat.TEXT);
        List<Message> all = List.copyOf(bareValues);
        unreadable = 0;
        unreadablePayloads = 0;
        kinds = new MessageKinds();
        all.forEach(this::unwrap);
    }

    private void addAll(Value message, Fields envelope, long line) {
        for (Value item : message instanceof Value.Items batch ? batch.items() : List.of(message)) {
            if (messages.size() == MAX_MESSAGES) {
                return;
            }
            if (item instanceof Fields fields) {
                add(new Fields.Builder().putAll(fields).putAll(envelope).build());
            } else {
                fault(line, "a message must be a JSON object");
            }
        }
    }

    private void add(Fields message) {
        messages.add(message);
        weight += message.weight();
    }

    private void fault(long line, String detail) {
        if (unreadable++ == 0) {
            firstFault = name + ":" + line + ": " + detail;
        }
    }
}

package weir.importer.init;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import weir.json.Json;
import weir.table.Columns;
import weir.table.Entries;
import weir.table.FileEntry;
import weir.value.Fields;
import weir.value.Num;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;

/** The first messages of a file. */
final class Sample {
    static final int MAX_MESSAGES = 50_000;
    private static final long MAX_WEIGHT = 64 << 20;

    final List<Fields> messages = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    final MessageKinds kinds = new MessageKinds();

    /** The names for a table without a header; else empty. */
    final List<String> columns;

    /** Whether the file goes on. */
    boolean cut;

    /** Whether the lines are the output of kcat -J. */
    boolean enveloped;

    /** The topic that the lines name, if they do. */
    String topic = "";

    private final String name;
    private long weight;
    private int unreadable;
    private int unreadablePayloads;
    private String firstFault = "";

    /** @throws UserError if the file has no message that can be read */
    Sample(String name, InputStream in) {
        this.name = name;
        Entries entries = Entries.open(name, in, Columns.UNKNOWN, warnings::add);
        columns = entries.namesInPlaceOfHeader();
        for (FileEntry entry = entries.next(); entry != null; entry = cut ? null : entries.next()) {
            take(entry);
            cut |= messages.size() + unreadable >= MAX_MESSAGES || weight >= MAX_WEIGHT;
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
            fault(entry, broken.detail());
        } else if (entry instanceof FileEntry.Cells row) {
            add(row.fields());
            if (row.doubt() != null) {
                fault(entry, row.doubt());
            }
        } else if (entry instanceof FileEntry.JsonBytes json) {
            try {
                unwrap(Json.parse(json.bytes()), entry);
            } catch (Json.Unreadable e) {
                fault(entry, String.valueOf(e.getMessage()));
            }
        }
    }

    private void unwrap(Value line, FileEntry entry) {
        if (!(line instanceof Fields outer && outer.has("payload") && outer.has("partition") && outer.has("offset"))) {
            addAll(line, Fields.EMPTY, entry);
            return;
        }
        enveloped = true;
        topic = outer.get("topic") instanceof Value.Text named ? named.text() : topic;
        if (!outer.get("payload").isNull()) {
            Fields.Builder envelope = new Fields.Builder().put(Path.KEY, outer.get("key"));
            if (outer.get("ts") instanceof Num millis && millis.toDouble() >= 0) {
                envelope.put(Path.TIMESTAMP, millis);
            }
            int before = unreadable;
            try {
                addAll(Json.parse(outer.get("payload").text().getBytes(StandardCharsets.UTF_8)), envelope.build(), entry);
            } catch (Json.Unreadable e) {
                fault(entry, String.valueOf(e.getMessage()));
            }
            kinds.add(outer.get("key"), unreadable == before);
            unreadablePayloads += unreadable - before;
        }
    }

    private void addAll(Value message, Fields envelope, FileEntry entry) {
        for (Value item : message instanceof Value.Items batch ? batch.items() : List.of(message)) {
            if (messages.size() == MAX_MESSAGES) {
                return;
            }
            if (item instanceof Fields fields) {
                add(new Fields.Builder().putAll(fields).putAll(envelope).build());
            } else {
                fault(entry, "a message must be a JSON object");
            }
        }
    }

    private void add(Fields message) {
        messages.add(message);
        weight += message.weight();
    }

    private void fault(FileEntry entry, String detail) {
        if (unreadable++ == 0) {
            firstFault = name + ":" + entry.line() + ": " + detail;
        }
    }
}

package weir.merge;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.message.LookedUpKey;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;

/** Applies {@code duplicates} to the records of one key and time: each field goes to the first that claims it. */
public final class SeenFields {
    private final OwnFields ownFields;
    private final Set<Path> taken = new HashSet<>();
    private int won;
    private int lost;

    /** Sets the fields of the record that is being claimed apart from those of other meters under its key. */
    private Path scope = Path.ROOT;

    public SeenFields(OwnFields ownFields) {
        this.ownFields = ownFields;
    }

    /** The record without the fields that are taken; null if it brings nothing new. */
    public @Nullable Fields claim(Fields record) {
        won = 0;
        lost = 0;
        scope = record.get(LookedUpKey.SUBJECT) instanceof Value.Text subject
                ? Path.of(LookedUpKey.SUBJECT + subject.text())
                : Path.ROOT;
        Fields rest = unclaimed(Path.ROOT, record);
        // A record with nothing but a key and a time can be repeated too.
        return won > 0 || (lost == 0 && taken.add(scope)) ? rest : null;
    }

    public boolean isTaken(Path field) {
        return taken.contains(field);
    }

    private Fields unclaimed(Path place, Fields fields) {
        Fields.Builder rest = new Fields.Builder();
        for (int at = 0; at < fields.size(); at++) {
            Path field = place.then(fields.name(at));
            Value value = fields.value(at);
            if (value.isNull() || !ownFields.includes(field)) {
                rest.put(fields.name(at), value);
            } else if (value instanceof Fields members) {
                Fields left = unclaimed(field, members);
                if (left.size() > 0) {
                    rest.put(fields.name(at), left);
                }
            } else if (taken.add(scope.depth() == 0 ? field : scope.then(field))) {
                rest.put(fields.name(at), value);
                won++;
            } else {
                lost++;
            }
        }
        return rest.build();
    }

    public void write(Encoder out) {
        out.count(taken.size());
        taken.forEach(out::path);
    }

    public void read(Decoder in) {
        in.repeat(() -> taken.add(in.path()));
    }
}

package weir.message;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.json.Json;
import weir.message.Rejection.Reason;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/** Takes one message apart into its records, as {@code each}, {@code pivot} and {@code unpivot} say. */
record Reshaper(Shape shape, List<Path> keyAndTime, RecordFilter filter) {
    /** The field that an element becomes if it is no object. */
    private static final String VALUE = "value";

    /** The field that names a pivot's value, unless that uses it up: the key may read it, and a pattern takes only a part. */
    @Nullable
    Path keptName() {
        Shape.Pivot pivot = shape.pivot();
        return pivot != null && keepsName(pivot) ? pivot.name() : null;
    }

    private boolean keepsName(Shape.Pivot pivot) {
        return pivot.pattern() != null || keyAndTime.contains(pivot.name());
    }

    /** The places in a message from which those places in its records can come. */
    List<Path> sources(List<Path> inRecords) {
        List<Path> paths = new ArrayList<>(inRecords);
        paths.addAll(shape.paths());
        if (shape.each() != null) {
            Path item = shape.each().then(Path.Step.item(0));
            for (Path path : List.copyOf(paths)) {
                paths.add(item.then(path));
                if (path.startsWith(Path.of(VALUE))) {
                    // A plain element is parsed anyway, and one that is an array is taken whole.
                    paths.add(item.then(Path.Step.item(0)));
                }
            }
            paths.add(item.then(""));
        }
        return paths;
    }

    /** Whether a message that is an object is its own only record. */
    boolean leavesAlone(Fields envelope) {
        return shape == Shape.PLAIN && envelope.size() == 0;
    }

    /** The records of a message or of a batch of messages. */
    List<Fields> records(Value message, Fields envelope, Parsed parsed) {
        if (message instanceof Value.Items
                || shape.each() != null
                || shape.members() != null
                || shape.unpivot() != null) {
            parsed.markBatch();
        }
        RecordCollector records = new RecordCollector(parsed);
        for (Value item : message instanceof Value.Items batch ? batch.items() : List.of(message)) {
            if (!(item instanceof Fields one)) {
                parsed.reject(
                        new Rejection(Reason.MALFORMED, "a message must be a JSON object"), records.list.size(), item);
                parsed.skip(records.list.size());
            } else if (records.size <= Json.MAX_VALUES) {
                records.each(joined(one, envelope));
            }
        }
        if (records.size > Json.MAX_VALUES) {
            parsed.reject(new Rejection(
                    Reason.TOO_LARGE, "its records would have more than " + Json.MAX_VALUES + " fields in all"));
            return List.of();
        }
        return records.list;
    }

    private static Fields joined(Fields shared, Fields own) {
        return own.size() == 0
                ? shared
                : new Fields.Builder().putAll(shared).putAll(own).build();
    }

    private boolean isKeyOrTime(String name) {
        return keyAndTime.stream().anyMatch(path -> path.name(0).equals(name));
    }

    private final class RecordCollector {
        private final List<Fields> list = new ArrayList<>();
        private final Parsed parsed;
        private long size;

        RecordCollector(Parsed parsed) {
            this.parsed = parsed;
        }

        void each(Fields message) {
            Path each = shape.each();
            if (shape.members() != null) {
                members(message, shape.members());
            } else if (each == null) {
                pivotOrAdd(message);
            } else if (each.in(message) instanceof Value.Items array) {
                elements(each.remove(message), array);
            } else {
                rejectShape(message, "the message has no array " + each);
            }
        }

        /** Members that hold the key or the time are no records, and are shared as the fields around the object are. */
        private void members(Fields message, Path place) {
            if (!(place.in(message) instanceof Fields members)) {
                rejectShape(message, "the message has no object " + place);
                return;
            }
            Fields ofAll = sharedColumns(members).without(VALUE);
            Fields shared = place.depth() == 0 ? ofAll : joined(place.remove(message), ofAll);
            for (int at = 0; at < members.size() && size <= Json.MAX_VALUES; at++) {
                if (!ofAll.has(members.name(at))) {
                    elements(shared.with(Path.MEMBER, new Value.Text(members.name(at))), members.value(at));
                }
            }
        }

        private void elements(Fields shared, Value oneOrMany) {
            for (Value element : oneOrMany instanceof Value.Items array ? array.items() : List.of(oneOrMany)) {
                if (size <= Json.MAX_VALUES) {
                    pivotOrAdd(element instanceof Fields own ? joined(shared, own) : shared.with(VALUE, element));
                }
            }
        }

        private void pivotOrAdd(Fields record) {
            if (shape.pivot() != null) {
                pivot(record, shape.pivot());
            } else if (shape.unpivot() != null) {
                unpivot(record, shape.unpivot());
            } else {
                add(record);
            }
        }

        private void pivot(Fields record, Shape.Pivot pivot) {
            Value written = pivot.name().in(record);
            Value name = KeyReader.picked(pivot.pattern(), written);
            Value value = pivot.value().in(record);
            if (written.isNull() && value.isNull()) {
                add(record);
            } else if (written.isNull() || written instanceof Fields || written instanceof Value.Items) {
                rejectShape(record, "the record has no " + pivot.name() + " to name its value");
            } else if (pivot.pattern() != null && (name.isNull() || name.text().isEmpty())) {
                rejectShape(record, "the pattern of pivot.name does not match " + Wording.quote(written));
            } else if (isKeyOrTime(name.text())) {
                rejectShape(record, "the name " + Wording.quote(name) + " would replace the key or the time");
            } else {
                add(pivot.value()
                        .remove(keepsName(pivot) ? record : pivot.name().remove(record))
                        .with(name.text(), value));
            }
        }

        private void unpivot(Fields record, Shape.Unpivot unpivot) {
            if (!(unpivot.path().in(record) instanceof Fields members)) {
                rejectShape(record, "the record has no object " + unpivot.path());
                return;
            }
            boolean wide = unpivot.path().equals(Path.ROOT);
            Fields shared = wide ? sharedColumns(record) : unpivot.path().remove(record);
            for (int at = 0; at < members.size() && size <= Json.MAX_VALUES; at++) {
                if (!wide || !shared.has(members.name(at))) {
                    add(new Fields.Builder()
                            .putAll(shared)
                            .put(unpivot.name(), new Value.Text(members.name(at)))
                            .put(unpivot.value(), members.value(at))
                            .build());
                }
            }
        }

        private Fields sharedColumns(Fields record) {
            Fields.Builder shared = new Fields.Builder();
            for (int at = 0; at < record.size(); at++) {
                if (isKeyOrTime(record.name(at)) || Path.isEnvelope(record.name(at))) {
                    shared.put(record.name(at), record.value(at));
                }
            }
            return shared.build();
        }

        /** What the filter drops is never rejected, whatever its shape. */
        private void rejectShape(Fields record, String detail) {
            if (filter.passes(record)) {
                parsed.reject(new Rejection(Reason.MALFORMED, detail), list.size(), record);
            }
            parsed.skip(list.size());
        }

        private void add(Fields record) {
            size += record.size() + 1;
            list.add(record);
        }
    }
}

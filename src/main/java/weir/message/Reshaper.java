package weir.message;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import weir.json.Json;
import weir.message.Rejection.Reason;
import weir.value.Fields;
import weir.value.Path;
import weir.value.Value;
import weir.value.Wording;

/** Takes one message apart into its records, as {@code each}, {@code pivot} and {@code unpivot} say. */
record Reshaper(Shape shape, List<Path> keyAndTime, RecordFilter filter) {
    /** The places in a message from which those places in its records can come. */
    List<Path> sources(List<Path> inRecords) {
        List<Path> paths = new ArrayList<>(inRecords);
        paths.addAll(shape.paths());
        if (shape.each() != null) {
            Path item = shape.each().then(Path.Step.item(0));
            paths.addAll(paths.stream().map(item::then).toList());
            paths.add(item.then(""));
        }
        return paths;
    }

    /** The records of a message or of a batch of messages. */
    List<Fields> records(Value message, Fields envelope, Parsed parsed) {
        if (message instanceof Fields one && envelope.size() == 0 && shape == Shape.PLAIN) {
            return List.of(one);
        }
        RecordCollector records = new RecordCollector(parsed);
        for (Value item : message instanceof Value.Items batch ? batch.items() : List.of(message)) {
            records.ifObject(item, "a message", one -> records.each(joined(one, envelope)));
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
            if (each == null) {
                pivotOrAdd(message);
            } else if (each.in(message) instanceof Value.Items array) {
                Fields shared = each.remove(message);
                for (Value item : array.items()) {
                    ifObject(item, "an item of " + each, own -> pivotOrAdd(joined(shared, own)));
                }
            } else {
                rejectShape(message, "the message has no array " + each);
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
            Value name = pivot.name().in(record);
            Value value = pivot.value().in(record);
            if (name.isNull() && value.isNull()) {
                add(record);
            } else if (name.isNull() || name instanceof Fields || name instanceof Value.Items) {
                rejectShape(record, "the record has no " + pivot.name() + " to name its value");
            } else if (isKeyOrTime(name.text())) {
                rejectShape(record, "the name " + Wording.quote(name) + " would replace the key or the time");
            } else {
                add(pivot.value().remove(pivot.name().remove(record)).with(name.text(), value));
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

        void ifObject(Value value, String what, Consumer<Fields> then) {
            if (!(value instanceof Fields fields)) {
                parsed.reject(new Rejection(Reason.MALFORMED, what + " must be a JSON object"));
            } else if (size <= Json.MAX_VALUES) {
                then.accept(fields);
            }
        }

        /** What the filter drops is never rejected, whatever its shape. */
        private void rejectShape(Fields record, String detail) {
            if (filter.passes(record)) {
                parsed.reject(new Rejection(Reason.MALFORMED, detail));
            }
        }

        private void add(Fields record) {
            size += record.size() + 1;
            list.add(record);
        }
    }
}

package weir.lookup;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.json.Json;
import weir.reference.ColumnNames;
import weir.reference.RecordKeys;
import weir.reference.ReferenceRow;
import weir.reference.TableContent;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Fields;
import weir.value.Path;
import weir.value.UserError;
import weir.value.Value;
import weir.value.Wording;

/**
 * The rows of one lookup. One thread may change it while any number read.
 *
 * <p>A row is one array of bytes, so that a million fit in about 100 MiB: its match, its {@code since}, its negated line and
 * the cells to add. Sorted as bytes, the row for a match and a time is the last one before those.
 */
public final class LookupTable implements TableContent {
    /**
     * @param added each field that the lookup adds, as a null if its cell is empty or no row matches
     */
    record Found(boolean hasRow, Fields added, long since, long until) {
        /** The times at which the table gives the same answer. */
        Interval valid() {
            return new Interval(since, until);
        }
    }

    private static final int BUCKETS = 1 << 15;

    private final Lookup lookup;
    private final ColumnNames columns;
    private final Fields allNull;

    /** By a hash of the rows' match. In one sorted set, a million rows take twice as long to load. */
    private final Map<Integer, NavigableSet<byte[]>> buckets = new ConcurrentHashMap<>();

    /** For a topic: the row that came last under each Kafka key, which is the one that compaction keeps. */
    private final Map<String, Encoded> byKey = new HashMap<>();

    /** Stands in for the line of a topic's record. */
    private long serial;

    /** Replaced after each change, so that what a reader found before it goes into one that no later reader sees. */
    private volatile FoundRows found = new FoundRows();

    /** @param text the fields that are taken as they are written */
    LookupTable(Lookup lookup, List<Path> text) {
        this.lookup = lookup;
        List<String> identity = Stream.concat(
                        lookup.match().stream().map(Lookup.Matched::column),
                        Stream.ofNullable(lookup.since()).map(SinceColumn::name))
                .toList();
        List<String> required = Stream.concat(
                        identity.stream(), lookup.add().stream().map(Lookup.Added::column))
                .distinct()
                .toList();
        List<String> typed = lookup.add().stream()
                .filter(added -> !text.contains(Path.of(added.name())) && !identity.contains(added.column()))
                .map(Lookup.Added::column)
                .toList();
        columns = new ColumnNames(required, List.of(), typed);
        allNull = added(Collections.nCopies(lookup.add().size(), Value.NULL));
    }

    @Override
    public ColumnNames columns() {
        return columns;
    }

    Found find(Fields record, long time) {
        String match = matchOf(matched -> matched.field().in(record));
        if (match == null) {
            return noRowUntil(Times.NEVER);
        }
        FoundRows known = found;
        Found row = known.get(match, time);
        if (row == null) {
            row = search(bytesOf(match), time, known);
            if (row.hasRow) {
                known.put(match, row);
            }
        }
        return row;
    }

    private Found search(byte[] match, long time, FoundRows known) {
        NavigableSet<byte[]> rows = buckets.get(bucketOf(match));
        if (rows == null) {
            return noRowUntil(Times.NEVER);
        }
        byte[] probe = new Encoder().raw(match).sortable(time + 1).toBytes();
        byte[] row = withStart(rows.lower(probe), match, match.length);
        byte[] next = lookup.since() == null ? null : withStart(rows.higher(probe), match, match.length);
        long until = next == null ? Times.NEVER : after(match.length, next).sortable();
        if (row == null) {
            return noRowUntil(until);
        }
        Decoder in = after(match.length, row);
        long since = in.sortable();
        in.sortable();
        ByteBuffer cells = ByteBuffer.wrap(row).position(match.length + 2 * Long.BYTES);
        return new Found(true, known.shared(cells, added(in.list(Decoder::value))), since, until);
    }

    private Found noRowUntil(long time) {
        return new Found(false, allNull, -Times.NEVER, time);
    }

    private Fields added(List<Value> cells) {
        Fields.Builder added = new Fields.Builder(cells.size());
        for (int at = 0; at < cells.size(); at++) {
            added.put(lookup.add().get(at).name(), cells.get(at));
        }
        return added.build();
    }

    private static int bucketOf(byte[] match) {
        return Math.floorMod(Arrays.hashCode(match), BUCKETS);
    }

    /** Null if one of the values is missing, or is no single value. Such a record or row matches nothing. */
    private @Nullable String matchOf(Function<Lookup.Matched, Value> values) {
        String match = "";
        for (int at = 0; at < lookup.match().size(); at++) {
            Value value = values.apply(lookup.match().get(at));
            if (value.isNull() || value instanceof Fields || value instanceof Value.Items) {
                return null;
            }
            // The length keeps "a" and "bc" apart from "ab" and "c".
            String text = value.text().strip();
            match = at == 0 ? text : match.length() + ":" + match + text;
        }
        return match;
    }

    private static byte[] bytesOf(String match) {
        return new Encoder().text(match).toBytes();
    }

    private static byte @Nullable [] withStart(byte @Nullable [] row, byte[] start, int length) {
        return row != null && row.length > length && Arrays.equals(row, 0, length, start, 0, length) ? row : null;
    }

    private static Decoder after(int length, byte[] row) {
        Decoder in = new Decoder(row);
        in.raw(length);
        return in;
    }

    /** @param identity how many of the bytes are its match and its {@code since} */
    private record Encoded(byte[] bytes, int identity, NavigableSet<byte[]> bucket) {
        /** The older row with its match and {@code since}, which hides it. */
        byte @Nullable [] rival() {
            return withStart(bucket.higher(bytes), bytes, identity);
        }

        boolean remove() {
            return bucket.remove(bytes);
        }
    }

    private @Nullable Encoded encode(ReferenceRow row, long line) {
        String text = matchOf(matched -> row.label(matched.column()));
        if (text == null) {
            return null;
        }
        byte[] match = bytesOf(text);
        SinceColumn since = lookup.since();
        Encoder out = new Encoder().raw(match).sortable(since == null ? -Times.NEVER : since.in(row));
        int identity = out.size();
        out.sortable(-line).list(lookup.add(), (added, same) -> out.value(row.get(added.column())));
        NavigableSet<byte[]> bucket =
                buckets.computeIfAbsent(bucketOf(match), first -> new ConcurrentSkipListSet<>(Arrays::compareUnsigned));
        return new Encoded(out.toBytes(), identity, bucket);
    }

    /** Adds a row that is newer than all others, and returns the one with its match and {@code since} that hides it, if any. */
    private byte @Nullable [] insert(Encoded row) {
        row.bucket.add(row.bytes);
        return row.rival();
    }

    @Override
    public void add(ReferenceRow row, long line) {
        // Several rows of JSON may share a line.
        Encoded encoded = encode(row, line << Integer.SIZE | ++serial);
        byte[] earlier = encoded == null ? null : insert(encoded);
        if (encoded != null && earlier != null) {
            long other = -after(encoded.identity, earlier).sortable() >> Integer.SIZE;
            throw new UserError("lines " + other + " and " + line + " are both " + described(row)
                    + (lookup.since() == null
                            ? "; keep one, or say from when each is valid, with since"
                            : "; keep one"));
        }
    }

    private String described(ReferenceRow row) {
        SinceColumn since = lookup.since();
        Value from = since == null ? Value.NULL : row.label(since.name());
        return "for "
                + (lookup.match().isEmpty()
                        ? "every record"
                        : lookup.match().stream()
                                .map(matched -> matched.column() + " " + Wording.quote(row.label(matched.column())))
                                .collect(Collectors.joining(" and ")))
                + (from.isNull() ? "" : " from " + Wording.quote(from) + " on");
    }

    @Override
    public boolean apply(byte @Nullable [] key, byte @Nullable [] value) {
        Value named = RecordKeys.read(key);
        try {
            return value == null ? delete(named) : put(named, withKey(columns.row(Json.parse(value)), named));
        } catch (Json.Unreadable | UserError e) {
            throw new UserError((named.isNull() ? "" : "key " + Wording.quote(named) + ": ") + e.getMessage());
        } finally {
            found = new FoundRows();
        }
    }

    /** The Kafka key stands in for columns that the value lacks: by their names or, if it is no object, for a single match. */
    private ReferenceRow withKey(ReferenceRow row, Value key) {
        Fields ofKey = Fields.EMPTY;
        if (key instanceof Fields object) {
            ofKey = columns.row(object).fields();
        } else if (lookup.match().size() == 1 && !key.isNull()) {
            ofKey = ofKey.with(lookup.match().get(0).column(), key);
        }
        return columns.row(
                new Fields.Builder().putAll(ofKey).putAll(row.fields()).build());
    }

    private boolean delete(Value key) {
        if (key.isNull()) {
            throw new UserError("a tombstone needs a key to say which row it deletes");
        }
        Encoded old = byKey.remove(key.text());
        return old != null && old.remove();
    }

    /** The new row goes in before the old one goes, so that readers always find one of them. */
    private boolean put(Value key, ReferenceRow row) {
        for (Lookup.Matched matched : lookup.match()) {
            if (!row.fields().has(matched.column())) {
                throw new UserError("the row has no " + matched.column());
            }
        }
        if (lookup.add().stream().noneMatch(added -> row.fields().has(added.column()))) {
            throw new UserError("the row has no " + lookup.add().get(0).column());
        }
        Encoded encoded = encode(row, ++serial);
        if (encoded == null) {
            return !key.isNull() && delete(key);
        }
        byte[] earlier = insert(encoded);
        Encoded old = key.isNull() ? null : byKey.put(key.text(), encoded);
        if (old != null) {
            old.remove();
        } else if (key.isNull() && earlier != null) {
            encoded.bucket.remove(earlier);
        }
        if (encoded.rival() != null) {
            throw new UserError(
                    "a row under another key is " + described(row) + " too, and counts until it is deleted");
        }
        return true;
    }
}

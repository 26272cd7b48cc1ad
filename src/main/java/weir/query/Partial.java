package weir.query;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.query.archive.ArchiveReader;
import weir.time.Times;
import weir.value.Path;

/** What a query found in some partitions. {@link Answer} checks it once all partitions are merged. */
public final class Partial implements AnswerPart<Partial> {
    static final int MOST_SERIES_LISTED = 1000;
    static final int MOST_NAMES = 200;

    final Query query;
    final Groups groups;
    final MissingTime missing;

    /** Series with holes, with rows that overlap, and with a row that an end of the range cuts. */
    final Page shortfalls = new Page(MOST_SERIES_LISTED);

    final Page overlaps = new Page(MOST_SERIES_LISTED);
    final Page cuts = new Page(1);

    /** Series with a row that an edge of the windows of {@code every} cuts. */
    final Page windowCuts = new Page(1);

    /** Series with an episode that would count if it had ended. */
    final Page open = new Page(1);

    /** Of the query's columns, those that neither the config nor any row has shown. */
    final Set<Path> unknown = new LinkedHashSet<>();

    /** Some columns that rows do have, as suggestions for the unknown ones. */
    final Set<String> names = new TreeSet<>();

    /** For each condition of the filter, which of its expected values a checked series has. */
    final List<BitSet> met = new ArrayList<>();

    /** Each partition's last backfill before and after its rows were read. With two, old and new rows may be mixed. */
    final Set<Long> backfills = new TreeSet<>();

    long scanned;
    long checked;
    long firstStart = Times.NEVER;
    long lastEnd = -Times.NEVER;
    boolean startCutsRow;
    long cutBefore = -Times.NEVER;
    long missedBefore = -Times.NEVER;

    public Partial(Query query) {
        this.query = query;
        groups = new Groups(query);
        missing = new MissingTime(query);
        unknown.addAll(query.columns());
        unknown.removeIf(query.schema()::declares);
        query.filter().forEach(criterion -> met.add(new BitSet()));
    }

    /** Reads one partition. */
    public static Partial of(Query query, ArchiveReader archive) {
        return new Scan(query, archive).run();
    }

    /** If false, a partition without any of the chosen series may still know the remaining columns. */
    public boolean knowsAllColumns() {
        return unknown.isEmpty();
    }

    @Override
    public void merge(Partial other) {
        groups.merge(other.groups);
        missing.merge(other.missing);
        shortfalls.merge(other.shortfalls);
        overlaps.merge(other.overlaps);
        cuts.merge(other.cuts);
        windowCuts.merge(other.windowCuts);
        open.merge(other.open);
        unknown.retainAll(other.unknown);
        names.addAll(other.names);
        for (int at = 0; at < met.size(); at++) {
            met.get(at).or(other.met.get(at));
        }
        backfills.addAll(other.backfills);
        scanned += other.scanned;
        checked += other.checked;
        firstStart = Math.min(firstStart, other.firstStart);
        lastEnd = Math.max(lastEnd, other.lastEnd);
        startCutsRow |= other.startCutsRow;
        cutBefore = Math.max(cutBefore, other.cutBefore);
        missedBefore = Math.max(missedBefore, other.missedBefore);
    }

    @Override
    public void write(Encoder out) {
        Stream.of(groups, shortfalls, overlaps, cuts).forEach(part -> part.write(out));
        out.list(unknown, (column, into) -> into.path(column)).list(names, (name, into) -> into.text(name));
        met.forEach(values -> out.bytes(values.toByteArray()));
        out.count(scanned).count(checked).signed(firstStart).signed(lastEnd);
        out.flag(startCutsRow).signed(cutBefore).signed(missedBefore);
        out.list(backfills, (id, into) -> into.fixed(id));
        if (query.every() != null) {
            windowCuts.write(out);
        }
        if (query.marksGaps()) {
            missing.write(out);
        }
        if (query.isOfEpisodes()) {
            open.write(out);
        }
    }

    @Override
    public void read(Decoder in) {
        Stream.of(groups, shortfalls, overlaps, cuts).forEach(part -> part.read(in));
        unknown.clear();
        in.repeat(() -> unknown.add(in.path()));
        in.repeat(() -> names.add(in.text()));
        met.replaceAll(none -> BitSet.valueOf(in.bytes()));
        scanned = in.count();
        checked = in.count();
        firstStart = in.signed();
        lastEnd = in.signed();
        startCutsRow = in.flag();
        cutBefore = in.signed();
        missedBefore = in.signed();
        in.repeat(() -> backfills.add(in.fixed()));
        if (query.every() != null) {
            windowCuts.read(in);
        }
        if (query.marksGaps()) {
            missing.read(in);
        }
        if (query.isOfEpisodes()) {
            open.read(in);
        }
    }
}

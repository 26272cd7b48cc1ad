package weir.fold;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import weir.codec.Decoder;
import weir.codec.Digest;
import weir.codec.Encoder;
import weir.message.Span;
import weir.time.Interval;
import weir.value.Path;

/** The time that some records' spans cover, for each series below and each set of summed fields that the records have. */
final class Cover {
    /** @param source the digest of the series' key */
    private record Key(long source, Set<Path> fields) {}

    private static final class Stretches {
        final List<Interval> all = new ArrayList<>(1);

        /** The time within those for which a row below had no cover itself. */
        long missing;

        void add(Interval span) {
            Interval last = all.isEmpty() ? null : all.get(all.size() - 1);
            if (last != null && span.start() >= last.start() && span.start() <= last.end()) {
                all.set(all.size() - 1, new Interval(last.start(), Math.max(last.end(), span.end())));
            } else {
                all.add(span);
            }
        }

        void addAll(Stretches other) {
            other.all.forEach(this::add);
            missing += other.missing;
        }

        long coveredIn(Interval range) {
            long covered = 0;
            long reached = range.start();
            for (Interval stretch : all.stream().sorted().toList()) {
                long end = Math.min(stretch.end(), range.end());
                covered += Math.max(0, end - Math.max(stretch.start(), reached));
                reached = Math.max(reached, end);
            }
            return Math.max(0, covered - missing);
        }
    }

    private final Map<Key, Stretches> byKey = new HashMap<>(2);
    private final List<Overhang> overhangs = new ArrayList<>(0);
    private final MemberMoves moves = new MemberMoves();

    /** @param summed the record's fields that some function adds up or averages */
    void add(Interval time, Span span, Set<Path> summed) {
        Stretches stretches = of(new Key(sourceOf(span), summed));
        stretches.add(time);
        stretches.missing += span.length() - span.covered();
    }

    static long sourceOf(Span span) {
        return new Digest().add(span.source().bytes()).value();
    }

    /** They are not part of what {@link #write} stores. */
    MemberMoves moves() {
        return moves;
    }

    private Stretches of(Key key) {
        return byKey.computeIfAbsent(key, first -> new Stretches());
    }

    List<Overhang> overhangs() {
        return overhangs;
    }

    void merge(Cover other) {
        overhangs.addAll(other.overhangs);
        moves.addAll(other.moves);
        other.byKey.forEach((key, theirs) -> of(key).addAll(theirs));
    }

    /**
     * The least of all series', counting only the records that have every summed field which any has.
     *
     * @param members series that count even if they have no record here
     * @param shown whether the row shows a figure of that field
     */
    long coveredIn(Interval range, Set<Long> members, Predicate<Path> shown) {
        List<Path> needed = byKey.keySet().stream()
                .flatMap(key -> key.fields.stream())
                .distinct()
                .filter(shown)
                .toList();
        Map<Long, Stretches> bySource = new HashMap<>();
        byKey.forEach((key, stretches) -> {
            Stretches ofSource = bySource.computeIfAbsent(key.source, first -> new Stretches());
            if (key.fields.containsAll(needed)) {
                ofSource.addAll(stretches);
            }
        });
        if (!moves.isEmpty()) {
            moves.forEachAbsence(
                    spansBySource(),
                    (source, absence) -> bySource.computeIfAbsent(source, first -> new Stretches())
                            .add(absence));
        }
        if (!bySource.keySet().containsAll(members)) {
            return 0;
        }
        return bySource.values().stream()
                .mapToLong(stretches -> stretches.coveredIn(range))
                .min()
                .orElse(0);
    }

    private Map<Long, List<Interval>> spansBySource() {
        Map<Long, List<Interval>> spans = new HashMap<>();
        byKey.forEach((key, stretches) ->
                spans.computeIfAbsent(key.source, first -> new ArrayList<>()).addAll(stretches.all));
        return spans;
    }

    void addLastEndsTo(Map<Long, Long> lastEnds) {
        byKey.forEach((key, stretches) ->
                stretches.all.forEach(stretch -> lastEnds.merge(key.source, stretch.end(), Math::max)));
    }

    /** Times are stored as their distance from one of them. */
    void write(Encoder out) {
        long base = byKey.values().stream()
                .mapToLong(stretches -> stretches.all.get(0).start())
                .findAny()
                .orElse(0);
        out.list(overhangs, Overhang::write).signed(base).count(byKey.size());
        byKey.forEach((key, stretches) -> {
            out.fixed(key.source)
                    .list(key.fields, (field, same) -> out.path(field))
                    .count(stretches.missing);
            out.list(
                    stretches.all,
                    (stretch, same) -> out.signed(stretch.start() - base).count(stretch.length()));
        });
    }

    static Cover read(Decoder in) {
        Cover cover = new Cover();
        cover.overhangs.addAll(in.list(Overhang::read));
        long base = in.signed();
        in.repeat(() -> {
            Stretches stretches = cover.of(new Key(in.fixed(), Set.copyOf(in.list(Decoder::path))));
            stretches.missing = in.count();
            in.repeat(() -> {
                long start = base + in.signed();
                stretches.all.add(new Interval(start, start + in.count()));
            });
        });
        return cover;
    }
}

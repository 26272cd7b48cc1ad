package weir.importer.init;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import weir.importer.init.Name.Identity;
import weir.value.Num;
import weir.value.Path;
import weir.value.Value;

/** Finds the fields that tell a sample's series apart: by their names, or else by how well they split the records. */
final class KeyFinder {
    private static final int MOST_FIELDS = 4;
    private static final int MOST_CANDIDATES = 20;
    private static final int MOST_RECORDS = 10_000;

    /** The hour that repeats in autumn gives a few clashes, and no key explains those. */
    private static final double TOLERATED_CLASHES = 0.02;

    private record Candidate(SeenField field, Identity identity, long distinct, boolean everywhere) {}

    private final List<Timed> records;
    private final List<Path> numbers;
    private final List<Candidate> candidates;

    /** @param all in the order of time */
    KeyFinder(List<SeenField> fields, List<Timed> all) {
        records = all.subList(0, Math.min(all.size(), MOST_RECORDS));
        numbers = fields.stream()
                .filter(field -> field.isNumeric() && !field.name.isId() && !field.name.isTransport())
                .map(field -> field.path)
                .limit(MOST_CANDIDATES)
                .toList();
        long mostAtOnce = mostAtOnce(List.of(all));
        List<Candidate> found = fields.stream()
                .filter(field -> field.values.stream().noneMatch(KeyFinder::isMeasured))
                .map(field -> candidate(field, all))
                .filter(candidate -> isLikely(candidate, all.size()) || isPossible(candidate, all.size(), mostAtOnce))
                .sorted(Comparator.comparing(Candidate::identity)
                        .reversed()
                        .thenComparing(candidate -> candidate.field.isNumeric()))
                .limit(MOST_CANDIDATES)
                .toList();
        candidates = found.stream()
                .filter(candidate -> !countsRecords(candidate, found))
                .toList();
    }

    private boolean countsRecords(Candidate candidate, List<Candidate> all) {
        List<List<Path>> keys = new ArrayList<>(List.of(List.of()));
        all.stream()
                .filter(other -> other != candidate && (other.identity != Identity.NONE || !other.field.isNumeric()))
                .forEach(other -> keys.add(List.of(other.field.path)));
        return Numbering.countsRecords(candidate.field, keys, records);
    }

    static List<Path> with(List<Path> key, Path more) {
        return Stream.concat(key.stream(), Stream.of(more)).toList();
    }

    private static boolean isMeasured(Value value) {
        return value instanceof Num.Real || value instanceof Value.Bool;
    }

    private static Candidate candidate(SeenField field, List<Timed> records) {
        List<String> values = records.stream()
                .map(record -> record.at(field.path))
                .filter(value -> !value.isNull() && !value.text().isEmpty())
                .map(Value::text)
                .toList();
        long distinct = values.stream().distinct().count();
        Identity identity = field.path.readsEnvelope() ? Identity.LABEL : field.name.identity();
        // A "sensor" or a "meter" whose numbers hardly repeat is a reading.
        boolean reading = field.isNumeric() && !field.name.isId() && 2 * distinct > Math.max(values.size(), 4);
        return new Candidate(
                field, reading ? Identity.NONE : identity, distinct, values.size() >= 0.8 * records.size());
    }

    /** A key's values repeat, unlike the id of a row or a message. */
    private static boolean isLikely(Candidate candidate, int records) {
        return candidate.identity == Identity.DEVICE || candidate.distinct <= Math.max(1, 0.75 * records);
    }

    /** A few records, or those of one moment, give a key no chance to repeat. */
    private static boolean isPossible(Candidate candidate, int records, long mostAtOnce) {
        return candidate.identity != Identity.NONE
                && !candidate.field.isNumeric()
                && (records <= 20 || candidate.distinct <= mostAtOnce);
    }

    /** @param beside what tells records apart already, without being part of the key */
    List<Path> find(List<Path> beside) {
        List<Candidate> free = candidates.stream()
                .filter(candidate -> !beside.contains(candidate.field.path))
                .toList();
        List<Candidate> everywhere = free.stream().filter(Candidate::everywhere).toList();
        List<Path> key = new ArrayList<>();
        everywhere.stream()
                .filter(candidate -> candidate.identity != Identity.NONE)
                .max(Comparator.comparing((Candidate candidate) -> isLikely(candidate, records.size()))
                        .thenComparing(Candidate::identity)
                        .thenComparing(Candidate::distinct)
                        .thenComparing(candidate -> candidate.field.name.isPermanent()))
                .ifPresent(first -> key.add(first.field.path));
        while (key.size() < MOST_FIELDS) {
            List<Path> known = Stream.concat(key.stream(), beside.stream()).toList();
            Optional<Candidate> next = next(known, key.isEmpty() ? everywhere : free);
            if (next.isEmpty()) {
                break;
            }
            key.add(next.get().field.path);
        }
        return key;
    }

    private Optional<Candidate> next(List<Path> known, List<Candidate> free) {
        Collection<List<Timed>> before = Timed.series(records, known);
        long clashes = clashes(before);
        boolean clashing = clashes > TOLERATED_CLASHES * records.size();
        Candidate best = null;
        double least = 1;
        for (Candidate candidate : free) {
            Path path = candidate.field.path;
            Collection<List<Timed>> after = Timed.series(records, with(known, path));
            if (after.size() == before.size()) {
                continue;
            }
            boolean resolvesClashes = clashing && 2 * clashes(after) <= clashes;
            boolean named = candidate.identity.compareTo(Identity.PART) >= 0
                    || (candidate.identity == Identity.LABEL && (resolvesClashes || takesTurns(before, path)));
            // A radio hops between channels, so a transport field does not tell series apart.
            boolean splits = isLikely(candidate, records.size())
                    && (!candidate.field.name.isTransport() || path.readsEnvelope());
            if (named && (resolvesClashes || splits)) {
                return Optional.of(candidate);
            }
            // Readings tell records of one time apart too, but with far more values than there are devices.
            boolean few = !candidate.field.isNumeric() || after.size() <= 2 * mostAtOnce(before) * before.size();
            double score = 1;
            if (resolvesClashes && few) {
                score = (double) after.size() / records.size() - (candidate.field.isNumeric() ? 1 : 2);
            } else if (known.isEmpty()
                    && 5 * after.size() <= records.size()
                    && takesTurns(before, path)
                    && reportRegularly(after)) {
                score = 2 * roughness(before, after, path);
            }
            if (score < least) {
                best = candidate;
                least = score;
            }
        }
        return Optional.ofNullable(best);
    }

    /** The share of records that disagree with another of the same series and time. */
    double clashes(List<Path> key) {
        double share = (double) clashes(Timed.series(records, key)) / records.size();
        return share > TOLERATED_CLASHES ? share : 0;
    }

    private long clashes(Collection<List<Timed>> series) {
        return Timed.pairs(series)
                .filter(pair -> pair.duration() == 0 && numbers.stream().anyMatch(path -> pair.change(path) > 0))
                .count();
    }

    /** The most records that one series has at one time. */
    private static long mostAtOnce(Collection<List<Timed>> series) {
        int most = 1;
        for (List<Timed> one : series) {
            for (int at = 1, run = 1; at < one.size(); at++) {
                run = one.get(at).time() == one.get(at - 1).time() ? run + 1 : 1;
                most = Math.max(most, run);
            }
        }
        return most;
    }

    /** Whether the field changes in most records, as a device's id does and a status does not. */
    private boolean takesTurns(Collection<List<Timed>> series, Path path) {
        long changes = Timed.pairs(series)
                .filter(pair -> !pair.earlier().at(path).equals(pair.later().at(path)))
                .count();
        return 3 * changes >= 2 * (records.size() - series.size());
    }

    /** Devices report at regular intervals, while a value of a noisy reading recurs at random. */
    private static boolean reportRegularly(Collection<List<Timed>> series) {
        List<Long> steps = Timed.steps(series);
        return !steps.isEmpty() && FieldTrend.quantile(steps, 0.7) <= 2.2 * FieldTrend.quantile(steps, 0.2);
    }

    /** What is left of a typical field's jumps from record to record once the series are taken apart. */
    private double roughness(Collection<List<Timed>> before, Collection<List<Timed>> after, Path candidate) {
        double[] ratios = numbers.stream()
                .filter(path -> !path.equals(candidate))
                .mapToDouble(path -> meanStep(after, path) / meanStep(before, path))
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        return ratios.length == 0 ? 1 : ratios[(ratios.length - 1) / 2];
    }

    private static double meanStep(Collection<List<Timed>> series, Path path) {
        return Timed.pairs(series)
                .mapToDouble(pair -> pair.change(path))
                .filter(step -> !Double.isNaN(step))
                .average()
                .orElse(Double.NaN);
    }
}

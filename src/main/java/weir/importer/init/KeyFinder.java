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

/** Finds the fields that tell a sample's series apart: by their names, and failing that by what they explain. */
final class KeyFinder {
    private static final int MOST_FIELDS = 4;
    private static final int MOST_CANDIDATES = 20;
    private static final int MOST_RECORDS = 10_000;

    /** The hour that repeats in autumn gives a few clashes, and no key explains those. */
    private static final double TOLERATED_CLASHES = 0.02;

    private record Candidate(Field field, Identity identity, long distinct, boolean everywhere) {}

    private final List<Timed> records;
    private final List<Path> numbers;
    private final List<Candidate> candidates;

    /** @param all in the order of time */
    KeyFinder(List<Field> fields, List<Timed> all) {
        records = all.subList(0, Math.min(all.size(), MOST_RECORDS));
        numbers = fields.stream()
                .filter(field -> field.isNumeric() && !field.name.isId() && !field.name.isTransport())
                .map(field -> field.path)
                .limit(MOST_CANDIDATES)
                .toList();
        long crowd = crowd(List.of(all));
        candidates = fields.stream()
                .filter(field -> field.values.stream().noneMatch(KeyFinder::isMeasured))
                .map(field -> candidate(field, all))
                .filter(candidate -> isLikely(candidate, all.size()) || isPossible(candidate, all.size(), crowd))
                .sorted(Comparator.comparing(Candidate::identity)
                        .reversed()
                        .thenComparing(candidate -> candidate.field.isNumeric()))
                .limit(MOST_CANDIDATES)
                .toList();
    }

    private static boolean isMeasured(Value value) {
        return value instanceof Num.Real || value instanceof Value.Bool;
    }

    private static Candidate candidate(Field field, List<Timed> records) {
        List<String> values = records.stream()
                .map(record -> field.path.in(record.fields()))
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

    /** A key's values come again, unlike the id of a row or a message. */
    private static boolean isLikely(Candidate candidate, int records) {
        return candidate.identity == Identity.DEVICE || candidate.distinct <= Math.max(1, 0.75 * records);
    }

    /** A few records, or those of one moment, give a key no chance to repeat. */
    private static boolean isPossible(Candidate candidate, int records, long crowd) {
        return candidate.identity != Identity.NONE
                && !candidate.field.isNumeric()
                && (records <= 20 || candidate.distinct <= crowd);
    }

    /** @param beside what tells records apart already, without being part of the key */
    List<Path> find(List<Path> beside) {
        List<Candidate> free = candidates.stream()
                .filter(candidate -> !beside.contains(candidate.field.path))
                .toList();
        List<Path> key = new ArrayList<>();
        free.stream()
                .filter(candidate -> candidate.everywhere && candidate.identity != Identity.NONE)
                .max(Comparator.comparing((Candidate candidate) -> isLikely(candidate, records.size()))
                        .thenComparing(Candidate::identity)
                        .thenComparing(Candidate::distinct)
                        .thenComparing(candidate -> candidate.field.name.isPermanent()))
                .ifPresent(first -> key.add(first.field.path));
        while (key.size() < MOST_FIELDS) {
            List<Path> known = Stream.concat(key.stream(), beside.stream()).toList();
            Optional<Candidate> next = next(
                    known,
                    free.stream()
                            .filter(candidate -> candidate.everywhere || !key.isEmpty())
                            .toList());
            if (next.isEmpty()) {
                break;
            }
            key.add(next.get().field.path);
        }
        return key;
    }

    private Optional<Candidate> next(List<Path> known, List<Candidate> free) {
        Collection<List<Timed>> before = Timed.series(records, known);
        int clashes = clashes(before);
        boolean clashing = clashes > TOLERATED_CLASHES * records.size();
        Candidate best = null;
        double least = 1;
        for (Candidate candidate : free) {
            Path path = candidate.field.path;
            Collection<List<Timed>> after = Timed.series(
                    records, Stream.concat(known.stream(), Stream.of(path)).toList());
            if (after.size() == before.size()) {
                continue;
            }
            boolean settles = clashing && 2 * clashes(after) <= clashes;
            boolean named = candidate.identity.compareTo(Identity.PART) >= 0
                    || (candidate.identity == Identity.LABEL && (settles || takesTurns(before, path)));
            // A radio hops between channels, and those split no series.
            boolean splits = isLikely(candidate, records.size())
                    && (!candidate.field.name.isTransport() || path.readsEnvelope());
            if (named && (settles || splits)) {
                return Optional.of(candidate);
            }
            // Readings tell records of one time apart too, but with far more values than there are devices.
            boolean few = !candidate.field.isNumeric() || after.size() <= 2 * crowd(before) * before.size();
            double score = settles && few
                    ? (double) after.size() / records.size() - (candidate.field.isNumeric() ? 1 : 2)
                    : known.isEmpty()
                                    && 5 * after.size() <= records.size()
                                    && takesTurns(before, path)
                                    && reportRegularly(after)
                            ? 2 * roughness(before, after, path)
                            : 1;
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

    private int clashes(Collection<List<Timed>> series) {
        int clashes = 0;
        for (List<Timed> one : series) {
            for (int at = 1; at < one.size(); at++) {
                Timed earlier = one.get(at - 1);
                Timed later = one.get(at);
                boolean clash = earlier.time() == later.time()
                        && numbers.stream().anyMatch(path -> Math.abs(earlier.number(path) - later.number(path)) > 0);
                clashes += clash ? 1 : 0;
            }
        }
        return clashes;
    }

    /** The most records that one series has at one time. */
    private static long crowd(Collection<List<Timed>> series) {
        int most = 1;
        for (List<Timed> one : series) {
            for (int at = 1, run = 1; at < one.size(); at++) {
                run = one.get(at).time() == one.get(at - 1).time() ? run + 1 : 1;
                most = Math.max(most, run);
            }
        }
        return most;
    }

    /** Devices take turns, while a state lasts. */
    private boolean takesTurns(Collection<List<Timed>> series, Path path) {
        int changes = 0;
        for (List<Timed> one : series) {
            for (int at = 1; at < one.size(); at++) {
                changes += path.in(one.get(at).fields())
                                .equals(path.in(one.get(at - 1).fields()))
                        ? 0
                        : 1;
            }
        }
        return 3 * changes >= 2 * (records.size() - series.size());
    }

    /** Devices have a rhythm, while the values of a noisy reading come round by chance. */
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
        double sum = 0;
        int steps = 0;
        for (List<Timed> one : series) {
            for (int at = 1; at < one.size(); at++) {
                double step =
                        Math.abs(one.get(at).number(path) - one.get(at - 1).number(path));
                if (!Double.isNaN(step)) {
                    sum += step;
                    steps++;
                }
            }
        }
        return sum / steps;
    }
}

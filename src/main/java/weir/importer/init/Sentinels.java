package weir.importer.init;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.value.Num;
import weir.value.Value;
import weir.value.Wording;

/** Finds the values that a sample has in place of readings. */
final class Sentinels {
    private static final int MOST_WORDS = 8;

    /** Runs of nines, the ends of 16 and 32 bits, and what a missing DS18B20 reads. */
    private static final Set<Double> USUAL = Stream.of(("-99 -99.9 -127 -200 -999 -999.9 -999.99 -999.25 -9999 -9999.9"
                            + " -99999 -999999 -32767 -32768 -3276.8 -327.68 -2147483648 999.9 9999 9999.9 99999 999999"
                            + " 327.67 3276.7 32767 655.35 6553.5 65535 2147483647 4294967295")
                    .split(" "))
            .map(Double::valueOf)
            .collect(Collectors.toUnmodifiableSet());

    final List<Value> values = new ArrayList<>();
    final List<String> doubts = new ArrayList<>();
    private final Set<Double> numbers = new LinkedHashSet<>();

    Sentinels(List<SeenField> metrics) {
        Set<Double> real = new LinkedHashSet<>();
        Set<Value> words = new LinkedHashSet<>();
        for (SeenField field : metrics) {
            judgeNumbers(field, real);
            List<Value> texts = wordsOf(field);
            // An unknown word, such as "ERR", is taken for a fault of the sensor.
            texts.stream()
                    .filter(text -> Words.isWord(text) && !Words.isUsualState(text))
                    .limit(MOST_WORDS)
                    .forEach(words::add);
            texts.stream()
                    .filter(text -> !words.contains(text))
                    .findFirst()
                    .ifPresent(text -> doubts.add(field.path + " has values such as " + Wording.quote(text)
                            + " that are no numbers, and will be rejected."));
        }
        for (double number : real) {
            if (numbers.remove(number)) {
                doubts.add(written(number).text() + " looks like \"no reading\" in one field and like a reading in"
                        + " another. It counts, since null_values holds for all fields.");
            }
        }
        numbers.forEach(number -> values.add(written(number)));
        values.addAll(words);
    }

    /** Whether a field has numbers, and beside them little else than such words. */
    static boolean leavesNumbers(SeenField field) {
        List<Value> words = wordsOf(field);
        List<Value> others =
                words.stream().filter(word -> !Words.meansNoReading(word)).toList();
        if (field.name.isState() && others.stream().anyMatch(Words::isWord)) {
            return false;
        }
        return field.isNumeric()
                || (others.size() <= 1
                        && others.stream().allMatch(word -> Words.isWord(word) && !Words.isUsualState(word))
                        && field.numbers().findAny().isPresent());
    }

    private static List<Value> wordsOf(SeenField field) {
        return field.values.stream()
                .filter(value -> value.number() == null)
                .distinct()
                .toList();
    }

    /** @param real gets the usual sentinels that fit in among this field's readings */
    private void judgeNumbers(SeenField field, Set<Double> real) {
        Set<Double> seen = new LinkedHashSet<>();
        field.numbers().filter(USUAL::contains).forEach(seen::add);
        DoubleSummaryStatistics rest =
                field.numbers().filter(number -> !USUAL.contains(number)).summaryStatistics();
        for (double number : rest.getCount() == 0 ? Set.<Double>of() : seen) {
            double gap = Math.max(rest.getMin() - number, number - rest.getMax());
            boolean far = gap > 2 * (rest.getMax() - rest.getMin()) && gap > Math.abs(number) / 2;
            (far || (number < 0 && rest.getMin() >= 0) ? numbers : real).add(number);
        }
    }

    private static Value written(double number) {
        return number == Math.rint(number) ? Num.of((long) number) : Num.of(number);
    }

    boolean isReading(double number) {
        return !Double.isNaN(number) && !numbers.contains(number);
    }
}

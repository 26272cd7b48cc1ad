package weir.importer.init;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import weir.time.Times;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Wording;

/** Finds the fields that could be a sample's time. */
final class TimeFinder {
    private static final List<String> UNITS = List.of("year", "month", "day", "hour", "minute", "second");
    private static final List<String> UNIT_PATTERNS = List.of("yyyy", "M", "d", "H", "m", "s");
    private static final int MOST_PAIRS = 3;

    private static final String DAY_NUMBERS = ", which look like a spreadsheet's day numbers."
            + " Format that column as a date and time, and save the file again";
    private static final String UNKNOWN_FORM = ", which are no dates and times in a form that init knows."
            + " Write the config by hand, with their pattern as input.time_format";

    private TimeFinder() {}

    /**
     * The likeliest comes first.
     *
     * @throws UserError if there is none
     */
    static List<TimeGuess> find(String file, List<SeenField> fields, List<Fields> records, long now) {
        List<TimeGuess> found = new ArrayList<>();
        for (SeenField field : fields) {
            TimeGuess.of(List.of(field), records, List.of())
                    .filter(guess -> isCredible(guess, now))
                    .ifPresent(found::add);
        }
        List<SeenField> clocks = fields.stream()
                .filter(field -> !field.isNumeric() && TimePatterns.isClock(field.values.get(field.values.size() / 2)))
                .limit(MOST_PAIRS)
                .toList();
        List<SeenField> dates = found.stream()
                .filter(guess -> !guess.hasTimeOfDay && !guess.isNumber())
                .map(guess -> guess.fields.get(0))
                .limit(MOST_PAIRS)
                .toList();
        for (SeenField date : dates) {
            clocks.stream()
                    .filter(clock -> clock != date)
                    .forEach(clock -> TimeGuess.of(List.of(date, clock), records, List.of())
                            .ifPresent(found::add));
        }
        inColumns(fields, records).ifPresent(found::add);
        if (found.isEmpty()) {
            throw new UserError(file + ": " + whyNone(fields));
        }
        long most = found.stream().mapToLong(TimeGuess::count).max().orElseThrow();
        found.sort(Comparator.comparing((TimeGuess guess) -> guess.count() < 0.8 * most)
                .thenComparing(guess -> guess.fields.get(0).path.readsEnvelope())
                .thenComparing(TimeGuess::isSmall)
                .thenComparing(guess -> guess.isNumber() && !guess.name().isTime())
                .thenComparing(guess -> guess.span() == 0)
                .thenComparing(guess -> !guess.hasTimeOfDay)
                .thenComparing(guess -> -guess.fields.size())
                .thenComparing(guess -> guess.name().isOtherTime())
                .thenComparing(guess -> !guess.name().isTime())
                .thenComparing(guess -> -guess.count())
                .thenComparing(guess -> guess.local)
                .thenComparing(guess -> guess.fields.get(0).path.depth()));
        return found;
    }

    /** Any number can be read as a time, so it needs a time's name or a recent time's size. */
    private static boolean isCredible(TimeGuess guess, long now) {
        Name name = guess.name();
        if (!guess.isNumber()) {
            return guess.example.number() == null || name.isTime() || !(name.isId() || name.isCounter());
        }
        if (isDayNumber(guess.fields.get(0))) {
            return false;
        }
        boolean recent = !guess.isSmall() && guess.typical() < now + Times.DAY;
        return recent
                ? name.isTime() || !name.isId()
                : name.isOneOf("time", "timestamp", "ts", "t", "epoch", "datetime", "times", "timems");
    }

    /** A spreadsheet's count of days, for the years 1982 to 2064. As seconds these would all fall on one day of 1970. */
    private static boolean isDayNumber(SeenField field) {
        return field.isNumeric() && field.numbers().allMatch(days -> days > 30_000 && days < 60_000);
    }

    /** Year, month, day and so on, each in a column of its own. */
    private static Optional<TimeGuess> inColumns(List<SeenField> fields, List<Fields> records) {
        List<SeenField> parts = UNITS.stream()
                .map(unit -> fields.stream()
                        .filter(field -> field.name.isOneOf(unit))
                        .findFirst())
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
        String pattern = String.join(" ", UNIT_PATTERNS.subList(0, parts.size()));
        return parts.size() < 3 ? Optional.empty() : TimeGuess.of(parts, records, List.of(pattern));
    }

    private static String whyNone(List<SeenField> fields) {
        for (SeenField field : fields) {
            if (field.name.isTime()) {
                return Wording.quote(field.path.toString()) + " has values such as "
                        + Wording.quote(field.values.get(0)) + (isDayNumber(field) ? DAY_NUMBERS : UNKNOWN_FORM);
            }
        }
        return "no field holds a date and time. If Kafka's timestamp is to be the time, take the sample with kcat -J."
                + fields.stream()
                        .limit(20)
                        .map(field -> Wording.quote(field.path.toString()))
                        .collect(Collectors.joining(", ", fields.isEmpty() ? "" : " The fields are ", ""));
    }
}

package weir.importer.init;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import weir.value.Value;

/** Derives from written times the patterns that could have written them. */
final class TimePatterns {
    private static final int MOST = 12;
    private static final int LONGEST = 80;
    private static final String CLOCK =
            "\\d\\d?(?<mark>[:.-])\\d\\d(?<seconds>\\k<mark>\\d\\d(?<fraction>[.,:]\\d{1,9})?)?"
                    + "(?<half> ?(?i:[ap]m))?(?<zone> ?(?:Z|[+-]\\d\\d(?::?\\d\\d)?|[A-Z]{3,4}))?";
    private static final Pattern CLOCK_ALONE = Pattern.compile(CLOCK);
    private static final Pattern DATE_AND_CLOCK = Pattern.compile("(?<weekday>(?i:mon|tue|wed|thu|fri|sat|sun),? )?"
            + "(?<a>\\d{1,4}|[A-Za-z]{3,9})(?<first>[-/. ] ?)(?<b>\\d\\d?|[A-Za-z]{3,9})(?<second>[-/., ] ?)"
            + "(?<c>\\d{1,4})(?:(?<joint>[ T,_:@-]{1,3})" + CLOCK + ")?");

    private TimePatterns() {}

    static boolean isClock(Value value) {
        return CLOCK_ALONE.matcher(value.text().strip()).matches();
    }

    /** The candidate patterns, with the most usual order of day and month first. */
    static List<String> of(List<String> texts) {
        Set<String> dates = new LinkedHashSet<>();
        Set<String> clocks = new LinkedHashSet<>();
        for (String text : texts) {
            Matcher parts = DATE_AND_CLOCK.matcher(text);
            if (text.length() <= LONGEST && parts.matches() && dates.size() < MOST && clocks.size() < MOST) {
                dates.addAll(dates(parts));
                clocks.add(clock(parts));
            }
        }
        // Spreadsheets leave out zero seconds, or midnight. Of optional parts the longest must be tried first.
        String clock = clocks.size() == 1
                ? clocks.iterator().next()
                : clocks.stream()
                        .filter(form -> !form.isEmpty())
                        .sorted(Comparator.comparingInt(String::length).reversed())
                        .map(form -> "[" + form + "]")
                        .collect(Collectors.joining());
        List<String> patterns = new ArrayList<>();
        dates.forEach(date -> patterns.add(date + clock));
        if (!texts.isEmpty() && texts.get(texts.size() / 2).matches("(19|20)\\d{6}[_ ]?\\d*")) {
            patterns.addAll(List.of("yyyyMMdd", "yyyyMMddHHmm", "yyyyMMddHHmmss", "yyyyMMdd_HHmmss"));
        }
        return patterns;
    }

    private static List<String> dates(Matcher parts) {
        String a = parts.group("a");
        String b = parts.group("b");
        String year = parts.group("c").length() > 2 ? "yyyy" : "yy";
        List<List<String>> orders = new ArrayList<>();
        if (isWord(a)) {
            orders.add(List.of(month(a), "d", year));
        } else if (a.length() == 4) {
            orders.add(List.of("yyyy", month(b), "d"));
        } else {
            orders.add(List.of("d", month(b), year));
            if (!isWord(b)) {
                orders.add(parts.group("half") == null ? 1 : 0, List.of("M", "d", year));
            }
            if (year.equals("yy") && !isWord(b)) {
                orders.add(List.of("yy", "M", "d"));
            }
        }
        String weekday = parts.group("weekday");
        String start = weekday == null ? "" : "EEE" + weekday.substring(3);
        String form = start + "%s" + parts.group("first") + "%s" + parts.group("second") + "%s";
        return orders.stream().map(order -> form.formatted(order.toArray())).toList();
    }

    private static boolean isWord(String part) {
        return Character.isLetter(part.charAt(0));
    }

    private static String month(String part) {
        return !isWord(part) ? "M" : part.length() == 3 ? "MMM" : "MMMM";
    }

    private static String clock(Matcher parts) {
        if (parts.group("joint") == null) {
            return "";
        }
        String half = parts.group("half");
        String fraction = parts.group("fraction");
        String zone = parts.group("zone");
        return parts.group("joint").replace("T", "'T'")
                + (half == null ? "H" : "h")
                + parts.group("mark")
                + "mm"
                + (parts.group("seconds") == null ? "" : parts.group("mark") + "ss")
                + (fraction == null ? "" : fraction.replaceAll("\\d", "S"))
                + (half == null ? "" : half.startsWith(" ") ? " a" : "a")
                + (zone == null ? "" : (zone.startsWith(" ") ? " " : "") + zone(zone.strip()));
    }

    private static String zone(String zone) {
        return zone.matches("[A-Z]{3,4}") ? "z" : zone.contains(":") || zone.equals("Z") ? "XXX" : "X";
    }
}

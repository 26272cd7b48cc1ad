package weir.expression;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import weir.filter.Quantities;
import weir.value.DecimalMark;
import weir.value.Path;
import weir.value.Value;

/** All that an expression reads, and how it uses that. */
final class Inputs {
    private final Conventions conventions;
    private final List<Path> paths = new ArrayList<>();

    /** The slot of each use that is not known to need a number. */
    private final List<Integer> otherUses = new ArrayList<>();

    private final Set<Integer> numberUses = new HashSet<>();
    private final Set<Path> recalled = new LinkedHashSet<>();
    private final Set<Path> texts = new LinkedHashSet<>();
    private final Set<Path> readNow = new LinkedHashSet<>();
    private final Set<String> conventionsUsed = new TreeSet<>();
    private boolean readsTime;

    /** The uses without which the part that is being read has no value. */
    private List<Term> required = new ArrayList<>();

    Inputs(Conventions conventions) {
        this.conventions = conventions;
    }

    Term.Field use(Path path) {
        if (!paths.contains(path)) {
            paths.add(path);
        }
        otherUses.add(paths.indexOf(path));
        Term.Field use = new Term.Field(paths.indexOf(path));
        required.add(use);
        return use;
    }

    Term previous(Term.Field use) {
        return recall(use, new Term.Previous(use.slot()));
    }

    /** Any value has a time, so this says nothing about what the field must hold. */
    Term since(Term.Field use) {
        otherUses.remove(Integer.valueOf(use.slot()));
        return recall(use, new Term.Since(use.slot()));
    }

    /** The record itself need not have the field. */
    private Term recall(Term.Field use, Term earlier) {
        recalled.add(paths.get(use.slot()));
        required.set(required.lastIndexOf(use), earlier);
        return earlier;
    }

    Term time() {
        readsTime = true;
        return new Term.RecordTime();
    }

    Term partOf(TimePart part, Term time) {
        conventionsUsed.add(conventions.describeTimes());
        boolean hasFormat =
                time instanceof Term.Field field && conventions.timePaths().contains(paths.get(field.slot()));
        return new Term.OfTime(part, time, conventions, hasFormat);
    }

    Term hex(Term digits) {
        if (digits instanceof Term.Field field) {
            texts.add(paths.get(field.slot()));
        }
        return new Term.OfText(BitFields::hex, digits);
    }

    Term leadingNumber(Term text) {
        DecimalMark mark = conventions.mark();
        conventionsUsed.add(mark == DecimalMark.COMMA ? "with commas" : "with points");
        return new Term.OfText(
                value -> Objects.requireNonNullElse(Quantities.leadingNumber(value, mark), Value.NULL), text);
    }

    /** Reads a part that has a value only if all of its own inputs do: the whole, or an argument of {@code coalesce}. */
    Term requiringAll(Supplier<Term> part) {
        List<Term> outer = required;
        required = new ArrayList<>();
        Term term = part.get();
        Term[] uses = required.stream().distinct().toArray(Term[]::new);
        required.stream()
                .filter(Term.Field.class::isInstance)
                .forEach(use -> readNow.add(paths.get(((Term.Field) use).slot())));
        required = outer;
        return new Term.Requiring(uses, term);
    }

    void needsNumber(int slot) {
        otherUses.remove(Integer.valueOf(slot));
        numberUses.add(slot);
    }

    List<Path> all() {
        return List.copyOf(paths);
    }

    /** The fields that are only used as numbers. That excludes the {@code x} of {@code x == 'off' ? 0 : x * 2}. */
    List<Path> numeric() {
        return paths.stream()
                .filter(path -> numberUses.contains(paths.indexOf(path)) && !otherUses.contains(paths.indexOf(path)))
                .toList();
    }

    List<Path> recalled() {
        return List.copyOf(recalled);
    }

    List<Path> readNow() {
        return List.copyOf(readNow);
    }

    List<Path> texts() {
        return List.copyOf(texts);
    }

    boolean readsTime() {
        return readsTime;
    }

    /** The same text is another formula in another zone. Empty if no convention bears on it. */
    String conventionsUsed() {
        return conventionsUsed.stream().map(used -> "; " + used).collect(Collectors.joining());
    }
}

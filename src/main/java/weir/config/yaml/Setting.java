package weir.config.yaml;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import weir.value.Fields;
import weir.value.UserError;
import weir.value.Value;
import weir.yaml.Node;
import weir.yaml.Node.Invalid;
import weir.yaml.Node.Mapping;
import weir.yaml.Node.MappingEntry;
import weir.yaml.Node.Scalar;
import weir.yaml.Node.Sequence;

/**
 * One place in a {@link Document}, written or not. Where it cannot be read as asked, a getter records the problem and
 * answers as if nothing were written, so that reading goes on.
 */
public final class Setting {
    /** A comma that is not part of a call, a quoted name or a variable's default. */
    private static final Pattern LIST_WITHOUT_BRACKETS = Pattern.compile("[^,(\"{]*+,");

    final Document document;

    private final @Nullable Setting parent;
    private final @Nullable MappingEntry entry;
    private final @Nullable Node node;
    private final String label;
    private final int line;
    private boolean faulty;
    private boolean needsVariables;

    Setting(
            Document document,
            @Nullable Setting parent,
            @Nullable MappingEntry entry,
            @Nullable Node node,
            String label,
            int line) {
        this.document = document;
        this.parent = parent;
        this.entry = entry;
        this.node = node;
        this.label = label;
        this.line = line;
        needsVariables = parent == null || parent.needsVariables;
        if (node instanceof Invalid) {
            markFaulty();
        }
    }

    public int line() {
        return line;
    }

    /** Whether the file has it, readable or not. A YAML null is the same as leaving it out. */
    public boolean isWritten() {
        return node != null && !(node instanceof Scalar scalar && scalar.isNull());
    }

    /** Whether its name stands there with nothing after it. */
    public boolean isBlank() {
        return node != null && node.isBlank();
    }

    /** Whether its name stands in { } without a colon, which is what a comma in a value leaves behind. */
    public boolean isBare() {
        return entry != null && entry.bare();
    }

    public boolean isMap() {
        return node instanceof Mapping;
    }

    public boolean isList() {
        return node instanceof Sequence;
    }

    /** Whether it, or anything in it, has had a problem. Checks that depend on it should then report nothing. */
    public boolean isFaulty() {
        return faulty;
    }

    /** Whether it is written, and has had no problem so far. */
    public boolean isUsable() {
        return isWritten() && !faulty;
    }

    /** If it is not needed, a value in it whose variable is not set reads as absent, without a problem. */
    public Setting neededIf(boolean needed) {
        needsVariables &= needed;
        return this;
    }

    public void problem(String text) {
        markFaulty();
        document.problems.add(line, label.isEmpty() ? text : label + ": " + text);
    }

    /** Reports the problem unless another one has already been found here. */
    public void problemUnlessFaulty(String text) {
        if (!faulty) {
            problem(text);
        }
    }

    /** Reports the problem if it is not written. */
    public Setting needs(String problem) {
        if (!isWritten()) {
            problem(problem);
        }
        return this;
    }

    /** The maker's result, or null if it throws a {@link UserError}, which becomes this setting's problem. */
    public <T> @Nullable T attempt(Supplier<T> maker) {
        try {
            return maker.get();
        } catch (UserError e) {
            if (needsVariables || !(e instanceof Variables.Unset)) {
                problem(String.valueOf(e.getMessage()));
            }
            return null;
        }
    }

    /** One value, read from its text as written: {@code 1.10} is not 1.1 unless the reader says so. */
    public <T> @Nullable T as(Function<String, T> reader) {
        Scalar scalar = scalar();
        if (scalar == null) {
            return null;
        }
        return attempt(() -> {
            String text = filled(scalar.text());
            if (text.isBlank()) {
                throw new UserError("it needs a value");
            }
            return reader.apply(text);
        });
    }

    public <T> T or(T fallback, Function<String, T> reader) {
        T value = as(reader);
        return value == null ? fallback : value;
    }

    public @Nullable String text() {
        return as(text -> text);
    }

    /** One of the fallback's enum, by name. */
    public <E extends Enum<E>> E choiceOr(E fallback) {
        E[] constants = fallback.getDeclaringClass().getEnumConstants();
        return or(fallback, text -> Scalars.choice(text, constants));
    }

    /** The name of a file, which is found relative to the document. */
    public @Nullable Path file() {
        return as(document::beside);
    }

    /** Text for another program: it may be empty, and keeps references such as <code>${file:/path:key}</code>. */
    public @Nullable String property() {
        Scalar scalar = scalar();
        return scalar == null ? null : attempt(() -> Variables.fill(scalar.text(), document.environment, true));
    }

    /** The name of a member of a map. */
    public <T> @Nullable T nameAs(Function<String, T> reader) {
        String name = entry == null ? "" : entry.name().text();
        return attempt(() -> reader.apply(filled(name)));
    }

    /** Data of any shape, typed as YAML types it. */
    public Value value() {
        if (node instanceof Scalar scalar) {
            String text = attempt(() -> filled(scalar.text()));
            return text == null ? Value.NULL : scalar.plain() ? Scalars.plain(text) : new Value.Text(text);
        }
        if (isMap()) {
            Fields.Builder fields = new Fields.Builder();
            members().forEach(member -> member.nameAs(name -> fields.put(name, member.value())));
            return fields.build();
        }
        return isList() ? new Value.Items(items().stream().map(Setting::value).toList()) : Value.NULL;
    }

    /** The items of a list, or the one item that stands alone. */
    public List<Setting> items() {
        if (node instanceof Sequence list) {
            return list.items().stream()
                    .map(item -> new Setting(document, this, null, item, label, item.line()))
                    .toList();
        }
        if (node instanceof Scalar one
                && one.plain()
                && LIST_WITHOUT_BRACKETS.matcher(one.text()).lookingAt()) {
            problem("a list is written [a, b]; if this is one item, put it in quotes");
            return List.of();
        }
        return isEmpty() ? List.of() : List.of(new Setting(document, this, null, node, label, line));
    }

    /** As {@link #items()}, and reports the problem if there are none. */
    public List<Setting> someItems(String problem) {
        List<Setting> items = items();
        if (items.isEmpty()) {
            problemUnlessFaulty(problem);
        }
        return items;
    }

    /** The items that can be read. */
    public <T> List<Located<T>> each(Function<String, T> reader) {
        List<Located<T>> found = new ArrayList<>();
        for (Setting item : items()) {
            T value = item.as(reader);
            if (value != null) {
                found.add(new Located<>(value, item));
            } else if (!item.isWritten()) {
                item.problem("an item is null; put it in quotes if that is its name");
            }
        }
        return found;
    }

    /** The members of a map whose names the user chooses. */
    public List<Setting> members() {
        List<MappingEntry> entries = entries("with a space after each colon");
        return entries.stream().map(this::member).toList();
    }

    /** A map whose names are fixed. Call this once for a setting, and keep the result. */
    public Section section(KnownSettings names) {
        List<MappingEntry> entries = entries("of " + String.join(", ", names.names()));
        return new Section(this, entries, isMap() || !faulty, names);
    }

    private List<MappingEntry> entries(String which) {
        if (node instanceof Mapping mapping) {
            return mapping.entries();
        }
        if (!isEmpty()) {
            problem("expected \"name: value\" pairs, "
                    + (isList() ? "not a list; leave out the dashes or the [ ]" : which));
        }
        return List.of();
    }

    private String filled(String text) {
        return Variables.fill(text, document.environment, false);
    }

    private boolean isEmpty() {
        return !isWritten() || isBlank() || node instanceof Invalid;
    }

    private @Nullable Scalar scalar() {
        if (isMap() || isList()) {
            problem("expected one value, not a " + (isMap() ? "map" : "list")
                    + "; if it is text that starts with a bracket or has \": \" in it, put it in single quotes");
        }
        return isWritten() && node instanceof Scalar scalar ? scalar : null;
    }

    Setting member(MappingEntry member) {
        // A name without a colon may be the part of a password after a comma, so no message shows it.
        String name = member.bare() ? label : below(member.name().text());
        return new Setting(
                document, this, member, member.value(), name, member.name().line());
    }

    Setting absent(String name) {
        return new Setting(document, this, null, null, below(name), line);
    }

    Setting unreadable(String name) {
        return new Setting(document, this, null, new Invalid(line), below(name), line);
    }

    void missing(String text, Problems.Place place) {
        markFaulty();
        document.problems.add(line, label + " " + text, place);
    }

    /** Labels start afresh in each item of a list at the top, so that it is window.size in every pipeline. */
    private String below(String name) {
        String shown = name.length() > 60 ? name.substring(0, 40) + "..." : name;
        return label.isEmpty() || part() == this ? shown : label + "." + shown;
    }

    /** The item of a list at the top that this lies in, or else the root. */
    Setting part() {
        if (parent == null) {
            return this;
        }
        Setting list = parent.parent;
        boolean isTopItem =
                entry == null && list != null && list.parent == null && (parent.isList() || parent.node == node);
        return isTopItem ? this : parent.part();
    }

    private void markFaulty() {
        for (Setting at = this; at != null; at = at.parent) {
            at.faulty = true;
        }
    }
}

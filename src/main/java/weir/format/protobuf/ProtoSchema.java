package weir.format.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.format.FieldTree;
import weir.format.MessageLimits;
import weir.format.MessageType;
import weir.format.ParsedSchema;
import weir.json.Selection;
import weir.message.InputFormat;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.value.UserError;
import weir.value.Wording;

/** A .proto file, with a plan for each of its messages and each selection that has been read. */
public final class ProtoSchema implements ParsedSchema {
    private final List<Descriptor> messages;
    private final boolean whole;
    private final Map<Descriptor, MessageType> types = new ConcurrentHashMap<>();

    /** @param whole whether it is a file's, so that a writer may also choose a nested message */
    private ProtoSchema(List<Descriptor> messages, boolean whole) {
        this.messages = messages;
        this.whole = whole;
    }

    /**
     * @param name what messages call the file
     * @param imports gives a file's text by the name that imports it, or null
     * @throws UserError if it is none
     */
    public static ProtoSchema parse(String name, String text, Function<String, @Nullable String> imports) {
        return new ProtoSchema(ProtoLinker.link(name, text, imports).getMessageTypes(), true);
    }

    /**
     * The schema of just one of its messages, at any depth.
     *
     * @param name with or without its package; null if the file has only one at the top
     * @throws UserError if there is no such message
     */
    public ProtoSchema only(@Nullable String name) {
        List<Descriptor> all = withNested(messages).toList();
        List<Descriptor> found = name == null
                ? messages
                : all.stream().filter(one -> isNamed(one, name)).toList();
        if (found.size() == 1) {
            return new ProtoSchema(found, false);
        }
        String choices = all.stream().limit(20).map(Descriptor::getFullName).collect(Collectors.joining(", "));
        throw new UserError((name == null
                        ? "input.message, or --message, must say which message is meant"
                        : "it has no message " + Wording.quote(name))
                + (all.isEmpty() ? "; the file has none" : "; the choices are " + choices));
    }

    private static boolean isNamed(Descriptor message, String name) {
        String inPackage = message.getFile().getPackage() + "." + name;
        return List.of(name, name.replaceFirst("^\\.", ""), inPackage).contains(message.getFullName());
    }

    private static Stream<Descriptor> withNested(List<Descriptor> messages) {
        return withoutEntries(messages).stream()
                .flatMap(message -> Stream.concat(Stream.of(message), withNested(message.getNestedTypes())));
    }

    private static List<Descriptor> withoutEntries(List<Descriptor> messages) {
        return messages.stream()
                .filter(message -> !message.getOptions().getMapEntry())
                .toList();
    }

    @Override
    public InputFormat format() {
        return InputFormat.PROTOBUF;
    }

    @Override
    public MessageType type(int[] indexes) throws Rejected {
        Descriptor message = at(messages, indexes[0]);
        for (int level = 1; level < indexes.length; level++) {
            List<Descriptor> nested = message.getNestedTypes();
            message = at(nested, indexes[level]);
            // Nobody sends a map's entry, so this writer has counted only the types that the text declares.
            message = message.getOptions().getMapEntry() ? at(withoutEntries(nested), indexes[level]) : message;
        }
        MessageType known = types.get(message);
        return known != null ? known : types.computeIfAbsent(message, ProtoSchema::typeOf);
    }

    private static Descriptor at(List<Descriptor> messages, int index) throws Rejected {
        if (index < 0 || index >= messages.size()) {
            throw new Rejected(Reason.MALFORMED, "its Protobuf schema has no message at the index " + index);
        }
        return messages.get(index);
    }

    private static MessageType typeOf(Descriptor message) {
        Map<Selection, ProtoPlan> plans = new ConcurrentHashMap<>();
        return (bytes, from, selection) -> {
            ProtoPlan plan = plans.get(selection);
            try {
                plan = plan != null ? plan : plans.computeIfAbsent(selection, fields -> ProtoPlan.of(message, fields));
            } catch (StackOverflowError e) {
                throw MessageLimits.tooDeep();
            }
            return plan.read(bytes, from);
        };
    }

    @Override
    public List<FieldTree> fields() {
        return (whole ? withNested(messages) : messages.stream())
                .map(ProtoSchema::treeOf)
                .toList();
    }

    private static FieldTree treeOf(Descriptor message) {
        WellKnownType known = WellKnownType.of(message);
        if (known != null) {
            return known.holdsAnything() ? FieldTree.ANYTHING : FieldTree.SCALAR;
        }
        Map<String, Supplier<List<FieldTree>>> members = new LinkedHashMap<>();
        message.getFields().forEach(field -> members.put(field.getName(), () -> List.of(treeOf(field))));
        return FieldTree.ofRecord(members);
    }

    private static FieldTree treeOf(FieldDescriptor field) {
        List<FieldDescriptor> entry =
                field.isMapField() ? field.getMessageType().getFields() : List.of();
        if (entry.size() == 2) {
            return FieldTree.ofMap(() -> List.of(treeOf(entry.get(1))));
        }
        Supplier<List<FieldTree>> one = () -> List.of(
                field.getType() == FieldDescriptor.Type.MESSAGE ? treeOf(field.getMessageType()) : FieldTree.SCALAR);
        return field.isRepeated() ? FieldTree.ofArray(one) : one.get().get(0);
    }
}

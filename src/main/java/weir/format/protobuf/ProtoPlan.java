package weir.format.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.format.MessageLimits;
import weir.json.Selection;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.value.Fields;
import weir.value.Value;

/**
 * Reads the selected fields of one message type straight into values, and steps over the others. Fields come in any order and
 * may come again, so a message is first gathered in slots, one for each selected field. Thread-safe once compiled.
 */
final class ProtoPlan {
    /** Fields with lower numbers are found in an array. */
    private static final int DENSE_NUMBERS = 256;

    private static final @Nullable Slots[] NO_MESSAGES = {};
    private static final Value NO_ITEMS = new Value.Items(List.of());

    /** What has come so far of one message, with a slot for each selected field. */
    private static final class Slots {
        /** Those of a repeated field are items that are still being added to. */
        final @Nullable Value[] values;

        /** For the fields that are one message. */
        final @Nullable Slots[] messages;

        Slots(ProtoPlan plan, MessageLimits limits) throws Rejected {
            limits.count(plan.selected.length);
            values = new Value[plan.selected.length];
            messages = plan.hasMessages ? new Slots[values.length] : NO_MESSAGES;
        }

        void clear(int slot) {
            values[slot] = null;
            if (slot < messages.length) {
                messages[slot] = null;
            }
        }
    }

    /**
     * @param slot negative if the field is not selected
     * @param rivals the slots of the other fields of its oneof, which it empties
     * @param nested for a selected field that is a message
     * @param levels how much deeper than its message its values lie
     * @param absent what it is if it does not come; null if it is then no member
     */
    private record FieldPlan(
            FieldDescriptor descriptor,
            FieldDescriptor.Type type,
            String name,
            int wireType,
            boolean repeated,
            boolean required,
            int slot,
            int[] rivals,
            @Nullable Selection selection,
            @Nullable ProtoPlan nested,
            int levels,
            @Nullable Value absent) {}

    private final Selection selection;
    private final @Nullable WellKnownType wellKnown;
    private final boolean isMapEntry;
    private final boolean hasMessages;
    private final @Nullable FieldPlan[] dense;
    private final Map<Integer, FieldPlan> sparse = new HashMap<>();
    private final FieldPlan[] selected;

    static ProtoPlan of(Descriptor type, Selection selection) {
        return new ProtoPlan(type, selection, new HashMap<>());
    }

    /** @param compiled by type and selection, so that a type which holds itself is compiled once */
    private ProtoPlan(Descriptor type, Selection selection, Map<List<Object>, ProtoPlan> compiled) {
        this.selection = selection;
        wellKnown = WellKnownType.of(type);
        isMapEntry = type.getOptions().getMapEntry() && type.getFields().size() == 2;
        Selection parts = wellKnown != null || isMapEntry ? Selection.ALL : selection;
        List<FieldDescriptor> fields = type.getFields().stream()
                .filter(field -> field.getType() != FieldDescriptor.Type.GROUP)
                .toList();
        Map<FieldDescriptor, Integer> slots = new HashMap<>();
        fields.stream()
                .filter(field -> parts.member(field.getName()) != null)
                .forEach(field -> slots.put(field, slots.size()));
        selected = new FieldPlan[slots.size()];
        hasMessages = slots.keySet().stream().anyMatch(field -> field.getType() == FieldDescriptor.Type.MESSAGE);
        dense = new FieldPlan
                [Math.min(
                        DENSE_NUMBERS,
                        1
                                + fields.stream()
                                        .mapToInt(FieldDescriptor::getNumber)
                                        .max()
                                        .orElse(0))];
        compiled.put(List.of(type, selection), this);
        for (FieldDescriptor field : fields) {
            FieldPlan plan = compile(field, parts, slots, compiled);
            if (field.getNumber() < dense.length) {
                dense[field.getNumber()] = plan;
            } else {
                sparse.put(field.getNumber(), plan);
            }
            if (plan.slot >= 0) {
                selected[plan.slot] = plan;
            }
        }
    }

    private static FieldPlan compile(
            FieldDescriptor field,
            Selection parts,
            Map<FieldDescriptor, Integer> slots,
            Map<List<Object>, ProtoPlan> compiled) {
        Selection whole = parts.member(field.getName());
        Selection each = whole != null && field.isRepeated() && !field.isMapField() ? whole.items() : whole;
        boolean isMessage = field.getType() == FieldDescriptor.Type.MESSAGE;
        ProtoPlan nested = null;
        if (isMessage && each != null) {
            nested = compiled.get(List.of(field.getMessageType(), each));
            nested = nested != null ? nested : new ProtoPlan(field.getMessageType(), each, compiled);
        }
        OneofDescriptor oneof = field.getContainingOneof();
        int[] rivals = Stream.ofNullable(oneof)
                .flatMap(choice -> choice.getFields().stream())
                .filter(other -> other != field && slots.containsKey(other))
                .mapToInt(other -> slots.getOrDefault(other, -1))
                .toArray();
        boolean isObject = nested != null && !nested.isMapEntry && nested.wellKnown == null;
        return new FieldPlan(
                field,
                field.getType(),
                parts.spelling(field.getName()),
                field.getLiteType().getWireType(),
                field.isRepeated(),
                field.isRequired(),
                slots.getOrDefault(field, -1),
                rivals,
                each,
                nested,
                (field.isRepeated() ? 1 : 0) + (isObject ? 1 : 0),
                absent(field));
    }

    private static @Nullable Value absent(FieldDescriptor field) {
        if (field.isRepeated()) {
            return field.isMapField() ? Fields.EMPTY : NO_ITEMS;
        }
        return field.hasPresence() && !field.getContainingType().getOptions().getMapEntry()
                ? null
                : ProtoScalars.defaultOf(field);
    }

    Value read(byte[] bytes, int from) throws Rejected {
        MessageLimits.checkSize(bytes.length);
        MessageLimits limits = new MessageLimits();
        limits.enter(1);
        try {
            Slots slots = new Slots(this, limits);
            gather(CodedInputStream.newInstance(bytes, from, bytes.length - from), slots, limits);
            return build(slots);
        } catch (InvalidProtocolBufferException e) {
            throw unfit(cause(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            throw unfit(String.valueOf(e.getMessage()));
        } catch (StackOverflowError e) {
            // A schema can give its own types the well-known names, and nest those without adding a level.
            throw MessageLimits.tooDeep();
        }
    }

    private static Rejected unfit(String cause) {
        return new Rejected(Reason.MALFORMED, "the bytes do not fit their Protobuf schema: " + cause);
    }

    /** The library's messages go on with advice for programmers. */
    private static String cause(String message) {
        return message.contains("ended unexpectedly")
                        || message.contains("negative size")
                        || message.contains("too large")
                ? "it ends too early, or promises more bytes than are left"
                : message.replaceFirst("(?s)\\.\\s.*", "");
    }

    private void gather(CodedInputStream in, Slots slots, MessageLimits limits) throws IOException, Rejected {
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            int number = WireFormat.getTagFieldNumber(tag);
            FieldPlan field = number < dense.length ? dense[number] : sparse.get(number);
            if (field == null) {
                in.skipField(tag);
                continue;
            }
            boolean packed = WireFormat.getTagWireType(tag) != field.wireType;
            if (packed) {
                requirePacked(field, WireFormat.getTagWireType(tag));
            }
            for (int rival : field.rivals) {
                slots.clear(rival);
            }
            if (field.selection == null) {
                in.skipField(tag);
            } else if (field.repeated) {
                gatherItems(field, packed, in, slots, limits);
            } else if (field.nested == null) {
                slots.values[field.slot] = ProtoScalars.read(field.descriptor, field.type, in);
            } else {
                // A message that comes again is merged into the first.
                Slots first = slots.messages[field.slot];
                Slots members = first != null ? first : new Slots(field.nested, limits);
                slots.messages[field.slot] = members;
                field.nested.gatherNested(in, members, field.levels, limits);
            }
        }
    }

    /** Protobuf's own parsers pass over a field of the wrong wire type, which would here give a reading of 0. */
    private static void requirePacked(FieldPlan field, int wireType) throws IOException {
        if (!field.repeated || wireType != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
            throw new IOException(field.name + " has the wire type " + wireType + " and not " + field.wireType);
        }
    }

    private void gatherNested(CodedInputStream in, Slots slots, int levels, MessageLimits limits)
            throws IOException, Rejected {
        limits.enter(levels);
        int outer = in.pushLimit(in.readRawVarint32());
        gather(in, slots, limits);
        in.popLimit(outer);
        limits.leave(levels);
    }

    private static void gatherItems(
            FieldPlan field, boolean packed, CodedInputStream in, Slots slots, MessageLimits limits)
            throws IOException, Rejected {
        Value.Items array =
                slots.values[field.slot] instanceof Value.Items begun ? begun : new Value.Items(new ArrayList<>());
        slots.values[field.slot] = array;
        if (!packed) {
            array.items().add(item(field, in, limits));
            return;
        }
        int outer = in.pushLimit(in.readRawVarint32());
        while (!in.isAtEnd()) {
            array.items().add(item(field, in, limits));
        }
        in.popLimit(outer);
    }

    private static Value item(FieldPlan field, CodedInputStream in, MessageLimits limits) throws IOException, Rejected {
        limits.count(1);
        if (field.nested == null) {
            return ProtoScalars.read(field.descriptor, field.type, in);
        }
        Slots members = new Slots(field.nested, limits);
        field.nested.gatherNested(in, members, field.levels, limits);
        return field.nested.build(members);
    }

    private Value build(Slots slots) throws IOException, Rejected {
        if (wellKnown != null || isMapEntry) {
            Value[] parts = new Value[selected.length];
            for (int at = 0; at < parts.length; at++) {
                Value part = valueOf(selected[at], slots);
                parts[at] = part == null ? Value.NULL : part;
            }
            return wellKnown != null ? selection.prune(wellKnown.valueOf(parts)) : new Value.Items(List.of(parts));
        }
        Fields.Builder members = new Fields.Builder(selected.length);
        for (FieldPlan field : selected) {
            Value value = valueOf(field, slots);
            if (value != null) {
                members.put(field.name, value);
            }
        }
        return members.build();
    }

    private static @Nullable Value valueOf(FieldPlan field, Slots slots) throws IOException, Rejected {
        Value value = slots.values[field.slot];
        if (field.nested != null) {
            Slots members = slots.messages[field.slot];
            if (members != null) {
                return field.nested.build(members);
            }
            if (field.nested.isMapEntry && value instanceof Value.Items entries) {
                return field.nested.mapOf(entries.items());
            }
        }
        if (value == null && field.required) {
            throw new IOException("the required field " + field.name + " is missing");
        }
        return value != null ? value : field.absent;
    }

    /** @param entries each a key and a value */
    private Fields mapOf(List<Value> entries) {
        Fields.Builder members = new Fields.Builder();
        for (Value entry : entries) {
            List<Value> pair = ((Value.Items) entry).items();
            Selection member = selection.member(pair.get(0).text());
            if (member != null) {
                members.put(pair.get(0).text(), member.prune(pair.get(1)));
            }
        }
        return members.build();
    }
}

package weir.format.decode;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import weir.format.FieldTree;
import weir.format.MessageType;
import weir.format.ParsedSchema;
import weir.json.Json;
import weir.json.Selection;
import weir.message.InputFormat;
import weir.message.Rejected;
import weir.message.Rejection.Reason;
import weir.value.Fields;
import weir.value.Value;

/** JSON, with or without a JSON Schema. The messages are not held to that; it only tells which fields they have. */
record JsonType(String schema) implements ParsedSchema, MessageType {
    static final JsonType ANY = new JsonType("true");

    @Override
    public InputFormat format() {
        return InputFormat.JSON;
    }

    @Override
    public MessageType type(int[] indexes) {
        return this;
    }

    @Override
    public Value read(byte[] bytes, int from, Selection selection) throws Rejected {
        try {
            return Json.parse(bytes, from, bytes.length - from, selection);
        } catch (Json.Unreadable e) {
            throw new Rejected(e.tooLarge() ? Reason.TOO_LARGE : Reason.MALFORMED, e.getMessage());
        }
    }

    @Override
    public List<FieldTree> fields() {
        try {
            return List.of(treeOf(Json.parse(schema.getBytes(StandardCharsets.UTF_8))));
        } catch (Json.Unreadable e) {
            return List.of(FieldTree.ANYTHING);
        }
    }

    /** Follows only {@code properties} and {@code items}. Where a schema says more in another way, anything may be there. */
    private static FieldTree treeOf(Value described) {
        if (!(described instanceof Fields schema)
                || Stream.of("$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties")
                        .anyMatch(schema::has)) {
            return FieldTree.ANYTHING;
        }
        if (schema.get("properties") instanceof Fields properties && properties.size() > 0) {
            Map<String, Supplier<List<FieldTree>>> members = new LinkedHashMap<>();
            properties.forEach((name, member) -> members.put(name, () -> List.of(treeOf(member))));
            Value others = schema.get("additionalProperties");
            boolean open = !others.isNull() && others != Value.Bool.FALSE;
            return new FieldTree(members, () -> open ? List.of(treeOf(others)) : List.of(), List::of);
        }
        return schema.has("items") ? FieldTree.ofArray(() -> List.of(treeOf(schema.get("items")))) : FieldTree.ANYTHING;
    }
}

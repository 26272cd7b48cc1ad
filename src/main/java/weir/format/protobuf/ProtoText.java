package weir.format.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import org.jspecify.annotations.Nullable;

/** Turns the text of a .proto file into the descriptor that protoc would make, as far as reading messages needs it. */
final class ProtoText {
    /** Wire's parser refuses editions. Their syntax is that of proto3, and only the presence of fields differs on the wire. */
    private static final Pattern EDITION = Pattern.compile("(?m)^\\h*edition\\h*=\\h*[\"']\\d+[\"']");

    private static final Pattern MAP = Pattern.compile("map<\\s*([\\w.]+)\\s*,\\s*([\\w.]+)\\s*>");
    private static final List<String> SCALARS = List.of(
            "double float int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64 bool string bytes"
                    .split(" "));

    private record NestedType(Location location, DescriptorProto type) {}

    private final boolean proto3;

    /** Whether a field without a label has presence, as it has by default in an edition. */
    private final boolean explicitPresence;

    private ProtoText(ProtoFileElement file, boolean isEdition) {
        proto3 = file.getSyntax() == Syntax.PROTO_3;
        explicitPresence = isEdition && hasPresence(file.getOptions(), true);
    }

    /** @throws IllegalStateException from Wire, with the line and the column of a fault */
    static FileDescriptorProto parse(String name, String text) {
        Matcher edition = EDITION.matcher(text);
        boolean isEdition = edition.find();
        ProtoFileElement file =
                ProtoParser.Companion.parse(Location.get(name), edition.replaceFirst("syntax = \"proto3\""));
        return new ProtoText(file, isEdition).describe(file);
    }

    private FileDescriptorProto describe(ProtoFileElement file) {
        FileDescriptorProto.Builder described = FileDescriptorProto.newBuilder()
                .setSyntax(proto3 ? "proto3" : "proto2")
                .setPackage(Objects.requireNonNullElse(file.getPackageName(), ""))
                .addAllDependency(file.getImports())
                .addAllDependency(file.getPublicImports())
                .addAllDependency(file.getWeakImports());
        for (TypeElement type : file.getTypes()) {
            if (type instanceof MessageElement message) {
                described.addMessageType(describe(message));
            } else {
                described.addEnumType(describe((EnumElement) type));
            }
        }
        return described.build();
    }

    private DescriptorProto describe(MessageElement message) {
        DescriptorProto.Builder described = DescriptorProto.newBuilder().setName(message.getName());
        if ("true".equals(option(message.getOptions(), "map_entry"))) {
            described.getOptionsBuilder().setMapEntry(true);
        }
        List<NestedType> nested = new ArrayList<>();
        for (FieldElement field : message.getFields()) {
            addField(field, described, nested);
        }
        for (OneOfElement oneof : message.getOneOfs()) {
            oneof.getFields()
                    .forEach(field -> described.addField(field(field).setOneofIndex(described.getOneofDeclCount())));
            if (!oneof.getFields().isEmpty()) {
                described.addOneofDeclBuilder().setName(oneof.getName());
            }
        }
        for (TypeElement type : message.getNestedTypes()) {
            if (type instanceof MessageElement inner) {
                nested.add(new NestedType(inner.getLocation(), describe(inner)));
            } else {
                described.addEnumType(describe((EnumElement) type));
            }
        }
        // A group is not read, but it takes up an index.
        message.getGroups()
                .forEach(group -> nested.add(new NestedType(
                        group.getLocation(),
                        DescriptorProto.newBuilder().setName(group.getName()).build())));
        // Message indexes count a map's entry type where its field stands.
        nested.sort(Comparator.comparingInt((NestedType one) -> one.location.getLine())
                .thenComparingInt(one -> one.location.getColumn()));
        nested.forEach(one -> described.addNestedType(one.type));
        return described.build();
    }

    private void addField(FieldElement field, DescriptorProto.Builder message, List<NestedType> nested) {
        Matcher map = MAP.matcher(field.getType());
        FieldDescriptorProto.Builder described = field(field);
        if (map.matches()) {
            DescriptorProto.Builder entry = DescriptorProto.newBuilder()
                    .setName(entryName(field.getName()))
                    .addField(field("key", 1, map.group(1)))
                    .addField(field("value", 2, map.group(2)));
            entry.getOptionsBuilder().setMapEntry(true);
            nested.add(new NestedType(field.getLocation(), entry.build()));
            described.setTypeName(entry.getName()).setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
        } else if (field.getLabel() == Field.Label.REPEATED) {
            described.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
        } else if (field.getLabel() == Field.Label.REQUIRED) {
            described.setLabel(FieldDescriptorProto.Label.LABEL_REQUIRED);
        } else if (proto3
                && hasPresence(field.getOptions(), explicitPresence || field.getLabel() == Field.Label.OPTIONAL)) {
            // This is how protoc gives a proto3 field presence too.
            described.setOneofIndex(message.getOneofDeclCount());
            message.addOneofDeclBuilder().setName("_has_" + field.getName());
        }
        message.addField(described);
    }

    private static String entryName(String field) {
        return Stream.of(field.split("_")).map(WordUtils::capitalize).collect(Collectors.joining("", "", "Entry"));
    }

    private static FieldDescriptorProto.Builder field(FieldElement field) {
        return field(field.getName(), field.getTag(), field.getType());
    }

    /** Whether a named type is a message or an enum shows when the file is linked. */
    private static FieldDescriptorProto.Builder field(String name, int number, String type) {
        FieldDescriptorProto.Builder field = FieldDescriptorProto.newBuilder()
                .setName(name)
                .setNumber(number)
                .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
        return SCALARS.contains(type)
                ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
                : field.setTypeName(type);
    }

    private static EnumDescriptorProto describe(EnumElement type) {
        EnumDescriptorProto.Builder described = EnumDescriptorProto.newBuilder().setName(type.getName());
        type.getConstants()
                .forEach(constant ->
                        described.addValueBuilder().setName(constant.getName()).setNumber(constant.getTag()));
        return described.build();
    }

    private static boolean hasPresence(List<OptionElement> options, boolean otherwise) {
        String presence = option(options, "features.field_presence");
        return presence == null ? otherwise : !presence.equals("IMPLICIT");
    }

    private static @Nullable String option(List<OptionElement> options, String name) {
        return options.stream()
                .filter(option -> option.getName().equals(name))
                .map(option -> option.getValue().toString())
                .findFirst()
                .orElse(null);
    }
}

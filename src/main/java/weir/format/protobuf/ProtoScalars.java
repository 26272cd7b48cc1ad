package weir.format.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import java.io.IOException;
import weir.format.LogicalValues;
import weir.value.Num;
import weir.value.Value;

/** The values of the fields that are no messages. */
final class ProtoScalars {
    private ProtoScalars() {}

    static Value read(FieldDescriptor field, FieldDescriptor.Type type, CodedInputStream in) throws IOException {
        return switch (type) {
            case DOUBLE -> Num.of(in.readDouble());
            case FLOAT -> LogicalValues.ofFloat(in.readFloat());
            case INT32 -> Num.of(in.readInt32());
            case INT64 -> Num.of(in.readInt64());
            case SINT32 -> Num.of(in.readSInt32());
            case SINT64 -> Num.of(in.readSInt64());
            case SFIXED32 -> Num.of(in.readSFixed32());
            case SFIXED64 -> Num.of(in.readSFixed64());
            case UINT32 -> Num.of(Integer.toUnsignedLong(in.readUInt32()));
            case FIXED32 -> Num.of(Integer.toUnsignedLong(in.readFixed32()));
            case UINT64 -> LogicalValues.ofUnsigned(in.readUInt64());
            case FIXED64 -> LogicalValues.ofUnsigned(in.readFixed64());
            case BOOL -> Value.Bool.of(in.readBool());
            case STRING -> new Value.Text(in.readStringRequireUtf8());
            case BYTES -> hex(in.readByteArray());
            case ENUM -> symbol(field, in.readEnum());
            case MESSAGE, GROUP -> throw new IllegalArgumentException(field.getFullName() + " is no scalar");
        };
    }

    /** What a writer leaves off the wire, for a field without presence. */
    static Value defaultOf(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT, LONG -> Num.ZERO;
            case FLOAT, DOUBLE -> Num.of(0.0);
            case BOOLEAN -> Value.Bool.FALSE;
            case STRING, BYTE_STRING -> new Value.Text("");
            case ENUM -> new Value.Text(field.getEnumType().getValues().get(0).getName());
            case MESSAGE -> Value.NULL;
        };
    }

    private static Value hex(byte[] bytes) {
        return LogicalValues.ofBytes(bytes, 0, bytes.length);
    }

    /** One that a newer writer has added stays its number. */
    private static Value symbol(FieldDescriptor field, int number) {
        EnumValueDescriptor known = field.getEnumType().findValueByNumber(number);
        return known == null ? Num.of(number) : new Value.Text(known.getName());
    }
}

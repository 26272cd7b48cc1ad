package weir.row;

import weir.value.Fields;
import weir.value.JsonText;

/** Rows in JSON. */
public final class JsonEncoder implements RowEncoder {
    @Override
    public byte[] key(Fields identity) {
        return JsonText.bytes(identity);
    }

    @Override
    public byte[] value(Fields typed) {
        return JsonText.bytes(typed);
    }
}

package weir.fold;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import weir.codec.Decoder;
import weir.codec.Encoder;
import weir.time.Times;

/**
 * What the spans so far hand on to later windows.
 *
 * @param members when the last row of each series below ended, by the digest of its key
 */
public record CarriedSpans(List<Overhang> overhangs, SortedMap<Long, Long> members) {
    public static final CarriedSpans NONE = new CarriedSpans(List.of(), Collections.emptySortedMap());

    /** The start of the earliest span that reaches on. */
    public long since() {
        long since = Times.NEVER;
        for (Overhang overhang : overhangs) {
            since = Math.min(since, overhang.rest().end() - overhang.span().length());
        }
        return since;
    }

    public void write(Encoder out) {
        out.list(overhangs, Overhang::write).count(members.size());
        long last = 0;
        for (Map.Entry<Long, Long> member : members.entrySet()) {
            out.fixed(member.getKey()).signed(member.getValue() - last);
            last = member.getValue();
        }
    }

    public static CarriedSpans read(Decoder in) {
        List<Overhang> overhangs = in.list(Overhang::read);
        SortedMap<Long, Long> members = new TreeMap<>();
        long end = 0;
        for (int left = in.size(); left > 0; left--) {
            long member = in.fixed();
            end += in.signed();
            members.put(member, end);
        }
        return overhangs.isEmpty() && members.isEmpty() ? NONE : new CarriedSpans(overhangs, members);
    }
}

package weir.fold;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import weir.codec.Decoder;
import weir.codec.Digest;
import weir.codec.Encoder;
import weir.message.Span;
import weir.time.Interval;
import weir.time.Times;
import weir.value.Path;

/**
 * The time that some records' spans cover, for each series below. A record counts only if it has every summed field that any of
 * them has. Such a record has more of those fields than any other, so only the records with the most are kept.
 */
final class Cover {
    private static final class Member {
        final List<Interval> stretches = new ArrayList<>(1);

        /** The time within those for which a row below had no cover itself. */
        long missing;

        long lastEnd = -Times.NEVER;

        void add(Interval span) {
            Interval last = stretches.isEmpty() ? null : stretches.get(stretches.size() - 1);
            if (last != null && span.start() >= last.start() && span.start() <= last.end()) {
                stretches.set(stretches.size() - 1, new Interval(last.start(), Math.max(last.end(), span.end())));
            } else {
                stretches.add(span);
            }
        }

        long coveredIn(Interval range) {
            long covered = 0;
            long reached = range.start();
            for (Interval stretch : stretches.stream().sorted().toList()) {
                long end = Math.min(stretch.end(), range.end());
                covered += Math.max(0, end - Math.max(stretch.start(), reached));
                reached = Math.max(reached, end);
            }
            return Math.max(0, covered - missing);
        }
    }

    private final Map<Long, Member> members = new HashMap<>(2);
    private final Set<Path> fields = new HashSet<>(2);
    private final List<Overhang> overhangs = new ArrayList<>(0);
    private int mostFields;

    /** @param summed the record's fields that some function adds up or averages */
    void add(Interval time, Span span, Set<Path> summed) {
        fields.addAll(summed);
        Member member = memberOf(new Digest().add(span.source().bytes()).value());
        member.lastEnd = Math.max(member.lastEnd, time.end());
        if (admits(summed.size())) {
            member.add(time);
            member.missing += span.length() - span.covered();
        }
    }

    private Member memberOf(long source) {
        return members.computeIfAbsent(source, first -> new Member());
    }

    private boolean admits(int fieldCount) {
        if (fieldCount > mostFields) {
            mostFields = fieldCount;
            for (Member member : members.values()) {
                member.stretches.clear();
                member.missing = 0;
            }
        }
        return fieldCount == mostFields;
    }

    List<Overhang> overhangs() {
        return overhangs;
    }

    void merge(Cover other) {
        fields.addAll(other.fields);
        overhangs.addAll(other.overhangs);
        boolean counts = admits(other.mostFields);
        other.members.forEach((source, theirs) -> {
            Member member = memberOf(source);
            member.lastEnd = Math.max(member.lastEnd, theirs.lastEnd);
            if (counts) {
                theirs.stretches.forEach(member::add);
                member.missing += theirs.missing;
            }
        });
    }

    /** The least of all members', where one that is known from earlier windows and has no row here has none. */
    long coveredIn(Interval range, Set<Long> earlierMembers) {
        if (mostFields < fields.size() || !members.keySet().containsAll(earlierMembers)) {
            return 0;
        }
        return members.values().stream()
                .mapToLong(member -> member.coveredIn(range))
                .min()
                .orElse(0);
    }

    void addMembersTo(Map<Long, Long> lastEnds) {
        members.forEach((source, member) -> lastEnds.merge(source, member.lastEnd, Math::max));
    }

    void write(Encoder out) {
        out.count(mostFields)
                .list(fields, (field, same) -> out.path(field))
                .list(overhangs, Overhang::write)
                .count(members.size());
        long base = members.values().stream()
                .mapToLong(member -> member.lastEnd)
                .findAny()
                .orElse(0);
        out.signed(base);
        members.forEach((source, member) -> out.fixed(source)
                .signed(member.lastEnd - base)
                .count(member.missing)
                .list(
                        member.stretches,
                        (stretch, same) -> out.signed(stretch.end() - base).count(stretch.length())));
    }

    static Cover read(Decoder in) {
        Cover cover = new Cover();
        cover.mostFields = in.integer();
        cover.fields.addAll(in.list(Decoder::path));
        cover.overhangs.addAll(in.list(Overhang::read));
        int members = in.size();
        long base = in.signed();
        for (int left = members; left > 0; left--) {
            Member member = cover.memberOf(in.fixed());
            member.lastEnd = base + in.signed();
            member.missing = in.count();
            for (int stretches = in.size(); stretches > 0; stretches--) {
                long end = base + in.signed();
                member.stretches.add(new Interval(end - in.count(), end));
            }
        }
        return cover;
    }
}

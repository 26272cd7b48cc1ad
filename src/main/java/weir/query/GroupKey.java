package weir.query;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.filter.Ordering;
import weir.value.SeriesKey;
import weir.value.Value;

/** The values of a row's {@code group_by} columns. Values with the same text are one group, as they are one series. */
record GroupKey(List<Value> values, SeriesKey texts) implements Comparable<GroupKey> {
    static GroupKey of(Value... values) {
        return new GroupKey(List.of(values), SeriesKey.of(values));
    }

    /** 7 and "7" are one group. It shows the number, whichever came first. */
    GroupKey spelledWith(GroupKey other) {
        if (values.equals(other.values)) {
            return this;
        }
        Value[] shown = new Value[values.size()];
        Arrays.setAll(shown, at -> (values.get(at) instanceof Value.Text ? other : this).values.get(at));
        return new GroupKey(List.of(shown), texts);
    }

    @Override
    public int compareTo(GroupKey other) {
        int order = 0;
        for (int at = 0; order == 0 && at < values.size(); at++) {
            Value mine = values.get(at);
            Value theirs = other.values.get(at);
            order = Ordering.compare(mine, theirs);
            order = order != 0 ? order : Ordering.byCodePoint(mine.text(), theirs.text());
        }
        return order;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GroupKey that && texts.equals(that.texts);
    }

    @Override
    public int hashCode() {
        return texts.hashCode();
    }
}

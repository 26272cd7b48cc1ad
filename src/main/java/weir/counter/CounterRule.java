package weir.counter;

import org.jspecify.annotations.Nullable;
import weir.value.Num;
import weir.value.Times;

/**
 * What is known about a counter beforehand.
 *
 * @param wrap the value at which it shows zero again and goes on
 * @param schedule set for the counter that cycles follow
 */
public record CounterRule(@Nullable Num wrap, @Nullable Schedule schedule) {
    long deadline(long fallTime) {
        return schedule == null ? Times.NEVER : schedule.deadline(fallTime);
    }
}

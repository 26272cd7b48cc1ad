package weir.query;

import java.util.List;
import weir.filter.Condition;
import weir.value.Value;

/**
 * One condition of a query's filter.
 *
 * @param keyField the key field that an {@code eq} or {@code in} chooses series by; else -1
 * @param expected the values for which the guard must find a series
 */
public record Criterion(Condition condition, int keyField, List<Value> expected) {}

package weir.expression;

import weir.value.Path;

/** One entry of {@code derive}. It may read the entries before it. */
public record Derived(Path output, Expression expression) {}

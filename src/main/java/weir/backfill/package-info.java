/**
 * Recomputes a range from its source, and installs the result in a live engine.
 * It also tracks the lost input that only a backfill can make up for.
 */
package weir.backfill;

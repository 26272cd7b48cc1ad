/**
 * Runs one pipeline for the series of one store: it finds their state, calls the {@link Operator} and fires its timers.
 * It reads no clock, and knows neither Kafka nor any kind of window.
 */
package weir.engine;

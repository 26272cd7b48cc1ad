/**
 * A compiled pipeline and its engine, which admits readings to windows, emits and expires those, and installs
 * backfills. It reads no clock and knows no Kafka.
 */
package weir.pipeline;

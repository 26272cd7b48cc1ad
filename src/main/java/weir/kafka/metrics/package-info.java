/** What a pipeline counts and reports to Prometheus. */
package weir.kafka.metrics;

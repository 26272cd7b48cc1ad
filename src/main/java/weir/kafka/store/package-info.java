/** Puts Streams' state stores behind weir's store port, for a task and for interactive queries. */
package weir.kafka.store;

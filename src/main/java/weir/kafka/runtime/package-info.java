/** Keeps each pipeline's Streams application running, and gives the API its health and its partitions. */
package weir.kafka.runtime;

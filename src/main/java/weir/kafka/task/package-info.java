/**
 * The topology and its one processor, which passes a partition's messages to the engine and sends what comes of them.
 */
package weir.kafka.task;

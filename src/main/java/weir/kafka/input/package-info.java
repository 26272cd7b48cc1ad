/** Follows the logs that a task reads: its position in each, their ends, and any break in them. */
package weir.kafka.input;

/** Carries readings, rows and watermarks between tasks, through weir's own topics. */
package weir.kafka.repartition;

/** The command's side of a backfill: it reads the input, and has the service install the results. */
package weir.kafka.backfill;

/** Times, durations and intervals, and the formats in which devices write them. */
package weir.time;

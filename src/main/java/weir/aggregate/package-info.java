/** The aggregate functions, each as an accumulator that can be merged and stored. */
package weir.aggregate;

/** Decides which steps of a counter are growth, and where its cycles end. */
package weir.counter;

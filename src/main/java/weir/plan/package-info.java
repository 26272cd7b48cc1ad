/** A pipeline as compiled from its settings: immutable, and shared by all of its tasks. */
package weir.plan;

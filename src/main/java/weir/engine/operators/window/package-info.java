/** The lifecycle that all revisable rows share: when a window fires, how its row is revised, and when it expires. */
package weir.engine.operators.window;

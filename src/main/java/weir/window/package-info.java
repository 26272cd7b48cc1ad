/**
 * A window's settings and the grid of tumbling windows. The assigners, which move a row's edges off that grid, are in
 * {@code weir.engine.operators.timewindow}.
 */
package weir.window;

/** Chooses the operator for a pipeline. Each operator has a package inside this one. */
package weir.engine.operators;

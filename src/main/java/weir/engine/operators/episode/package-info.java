/**
 * The operator for windows that follow a condition or a silence. The readings alone say which episodes there are. The key's clock
 * only says how much of that is shown yet.
 */
package weir.engine.operators.episode;

/** What the engine keeps for every operator: series, their cache, clocks and timers. */
package weir.engine.state;

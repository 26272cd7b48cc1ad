// An address is #/view?parameters. What follows the # never reaches a server.
import { useZoneOf } from './time.js';

export function here() {
  const [, view, parameters] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view: view || 'overview', parameters: new URLSearchParams(parameters) };
}

/** From an object or a list of pairs. Null and undefined are left out. */
export function search(parameters) {
  const pairs = Array.isArray(parameters) ? parameters : Object.entries(parameters);
  const text = new URLSearchParams(pairs.filter(([, value]) => value != null)).toString();
  return text && `?${text}`;
}

export const address = (view, parameters = {}) => `#/${view}${search(parameters)}`;

/** Changes the address, and leaves the page as it is. */
export const remember = (view, parameters) => history.replaceState(null, '', address(view, parameters));

export const keyParameters = (key) => Object.fromEntries(Object.entries(key).map(([name, value]) => [`key.${name}`, value]));

export const seriesAddress = (pipeline, key, range = {}) =>
  address('series', { pipeline: pipeline.name, ...keyParameters(key), ...range });

/** The pipeline that the address names or, if it names none, the fallback. The page takes its zone. */
export function chosenPipeline({ pipelines, parameters }, fallback = pipelines[0]) {
  const name = parameters.get('pipeline');
  const found = name ? pipelines.find((pipeline) => pipeline.name === name) : fallback;
  if (!found) throw new Error(`This service has no pipeline “${name}”.`);
  useZoneOf(found);
  return found;
}

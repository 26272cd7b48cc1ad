// Calls the service. The token lasts as long as the tab, and travels only in a header.
import { search } from './route.js';

const TOKEN = 'weir.token';
const PATIENCE = 40_000;
const PROBE_EVERY = 2000;

let skew = 0;

/** The service's time, since the browser's clock may be wrong. */
export const now = () => Date.now() + skew;

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

export const setToken = (token) => sessionStorage.setItem(TOKEN, token);

/** Its status is 0 if there was no answer. */
class Failure extends Error {
  constructor(status, body) {
    super(body.error);
    this.status = status;
    this.body = body;
  }
}

export const sleep = (length) => new Promise((wake) => setTimeout(wake, length));

/** Ends a waiting request once the service has been away and is back, since it may never answer what it got meanwhile. */
async function endOnComeback(request) {
  let wasAway = false;
  await sleep(PROBE_EVERY);
  while (!request.signal.aborted) {
    const probe = fetch('health/live', { cache: 'no-store', signal: AbortSignal.timeout(PROBE_EVERY) });
    const isThere = await probe.then(({ ok }) => ok, () => false);
    await sleep(PROBE_EVERY / 2);
    if (isThere && wasAway) request.abort();
    wasAway = !isThere;
  }
}

async function call(path, { signal, body }) {
  const headers = { Accept: 'application/json' };
  if (hasToken()) headers.Authorization = `Bearer ${sessionStorage.getItem(TOKEN)}`;
  if (body) headers['Content-Type'] = 'application/json';
  const request = new AbortController();
  endOnComeback(request);
  let response, text;
  try {
    response = await fetch(`api/${path}`, {
      method: body ? 'POST' : 'GET',
      body: body && JSON.stringify(body),
      headers,
      signal: AbortSignal.any([signal, request.signal, AbortSignal.timeout(PATIENCE)]),
    });
    text = await response.text();
  } catch {
    signal.throwIfAborted();
    throw new Failure(0, { error: 'It may have stopped, or be out of reach.' });
  } finally {
    request.abort();
  }
  // The header has whole seconds, so a small difference means nothing.
  const ahead = Date.parse(response.headers.get('Date')) - Date.now();
  skew = Math.abs(ahead) > 5000 ? ahead : 0;
  if (response.status === 401) dispatchEvent(new Event('unauthorized'));
  if (response.ok) return parse(text);
  const isJson = response.headers.get('Content-Type')?.includes('json');
  throw new Failure(response.status, { error: `The answer has the status ${response.status}.`, ...(isJson && parse(text)) });
}

/** An integer keeps all its digits. */
const parse = (text) =>
  JSON.parse(text, (name, value, context) =>
    typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(context?.source) ? BigInt(context.source) : value,
  );

export const get = (path, parameters, signal) => call(path + search(parameters), { signal });

export const post = (path, body, signal) => call(path, { signal, body });

export const under = (pipeline, resource) => `pipelines/${encodeURIComponent(pipeline.name)}/${resource}`;

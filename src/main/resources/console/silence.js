// When a series counts as silent.
import { now } from './api.js';
import { tag } from './controls.js';
import { millis } from './format.js';
import { ago } from './live.js';
import { toTheSecond } from './time.js';

export const SILENCES = ['30s', '1m', '3m', '15m', '1h', '3h', '1d', '3d', '30d', '100d'];

/** Three rows' worth, so that a device that reports once for each row is not taken for silent. */
export const usualSilence = (pipeline) =>
  SILENCES.find((silence) => millis(silence) >= 3 * millis(pipeline.span ?? '5m')) ?? SILENCES.at(-1);

/** Above episodes, a live series may have no row for any length of time. */
export const knowsSilence = (pipeline) => pipeline.reading_delay_seconds !== null;

/** A series is silent if its newest reading is from before this. */
export const silentBefore = (pipeline, silence, time = now()) => time - 1000 * pipeline.reading_delay_seconds - silence;

/** It is judged at the time up to which the input has been read, so a backlog makes no device silent. */
export const isSilent = (pipeline, { newest, asOf }, silence = millis(usualSilence(pipeline))) =>
  knowsSilence(pipeline) && newest < silentBefore(pipeline, silence, asOf);

/** A roll-up sees no readings, only the rows of the pipeline below. */
export const newestTitle = (pipeline) => (pipeline.rolls_up ? `Newest row of ${pipeline.rolls_up}` : 'Last reading');

export const newestTime = (pipeline, latest, silence) => [
  pipeline.rolls_up ? `from ${toTheSecond(latest.newest)}` : ago(latest.newest),
  isSilent(pipeline, latest, silence) && tag('bad', 'silent'),
];

export const lastReading = (pipeline, latest) => [`${newestTitle(pipeline)} `, newestTime(pipeline, latest)];

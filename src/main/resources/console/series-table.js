// One series' rows in words: their table, the legend of their charts, and what they leave out.
import { note, tag } from './controls.js';
import { h } from './dom.js';
import { keptEpisodes } from './episodes.js';
import { counted, duration } from './format.js';
import { table, valueColumns } from './table.js';
import { moment, stretch } from './time.js';
import { listsVerdicts, verdictAdvice, verdictTags } from './verdicts.js';
import { figureNames, spanName } from './windows.js';

function remarks(pipeline, window) {
  if (window.gap) return tag('open', `no rows for ${duration(window.to - window.from)}`);
  const drift = window.to - window.end;
  const unsent = pipeline.has_episodes ? 'not sent yet' : window.revision > 0 ? 'correction not sent yet' : 'open';
  return [
    window.open ? tag('episode', 'open') : !window.sent && tag('open', unsent),
    window.sent && window.corrected && tag('corrected', `corrected, revision ${window.revision}`),
    window.short && tag('bad', `covers ${window.covered ? duration(window.covered) : 'none'} of ${duration(window.to - window.from)}`),
    window.estimated && tag('estimated', window.mayBeShort ? 'estimated or partly covered' : 'estimated'),
    window.reset && tag('reset', drift ? `reset ${duration(Math.abs(drift))} ${drift > 0 ? 'late' : 'early'}` : 'reset on time'),
    window.sent && window.reset === false && tag('open', 'no reset'),
    verdictTags(pipeline, window),
  ];
}

/** Rows and gaps, the newest first. */
export const linesOf = ({ windows, gaps }) =>
  [...windows, ...gaps.map((gap) => ({ ...gap, left: gap.from, gap: true, values: new Map() }))]
    .map((line) => ({ ...line, id: `${line.from} ${line.end}` }))
    .sort((one, other) => other.left - one.left);

/** @param exact whether numbers show all their digits */
export function lineTable(pipeline, windows, lines, exact) {
  const title = !pipeline.has_spans ? 'Time' : pipeline.has_episodes ? 'Episode' : pipeline.own_columns.cycle_start ? 'Cycle' : 'Window';
  const names = figureNames(pipeline, windows).filter((name) => !listsVerdicts(pipeline, name));
  return table('Windows', [
    { title, kind: 'data', cell: spanName },
    ...(pipeline.has_episodes ? [{ title: 'Length', kind: 'number', cell: ({ from, to }) => duration(to - from) }] : []),
    ...valueColumns(names, lines, exact),
    { title: 'Remarks', kind: 'rest', cell: (line) => remarks(pipeline, line) },
  ], lines, (line) => (line.gap ? 'gap' : null));
}

export function legend({ windows, gaps, verdicts, lanes }) {
  const count = (test) => windows.filter(test).length;
  return [
    ['sent', count(({ sent, open }) => sent && !open), 'row'],
    ['open', count(({ sent, open }) => !sent || open), 'open', 'open'],
    ['corrected', count(({ corrected }) => corrected), 'corrected', 'corrected'],
    ['estimated', count(({ estimated }) => estimated), 'estimated', 'estimated'],
    ['gap', gaps.length, 'gap'],
    ['short', count(({ short }) => short), 'with a hole', 'with holes'],
    ['reset', count(({ reset }) => reset), 'reset'],
    ['verdict', verdicts.length, 'verdict'],
    ['episode', lanes.flatMap(({ episodes }) => episodes).length, 'episode'],
  ].filter(([, found]) => found).map(([kind, ...what]) => h('li', { class: kind }, counted(...what)));
}

/** What the range holds and the page does not show. */
export function cautions({ windows, asked, range, cut, lanes }) {
  return [
    cut && `The range has more rows than can be shown. These are its newest ${counted(windows.length, 'row')}, and ${stretch(asked.from, range.from)} is left out.`,
    ...lanes.map((lane) => lane.cut && `Of ${lane.pipeline.name}, only the episodes from ${moment(lane.episodes.at(-1).from)} on are shown.`),
  ].filter(Boolean).map((text) => h('p', { class: 'caution' }, text));
}

export function footnotes(pipeline, { beginsAt, lanes }, unplotted) {
  const kept = pipeline.has_spans ? 'these are the windows that can still be corrected' : 'it keeps only the latest values';
  return note([
    pipeline.retention ? `From the archive, which keeps rows for ${pipeline.retention}.` : `This pipeline has no archive: ${kept}.`,
    beginsAt != null && `It has no row of this series from before ${moment(beginsAt)}.`,
    pipeline.every && `The windows slide, and each is drawn across its last ${pipeline.every}.`,
    unplotted > 0 && `${counted(unplotted, 'more figure has', 'more figures have')} no chart.`,
    keptEpisodes(lanes.filter(({ isOwn }) => !isOwn).map((lane) => lane.pipeline)),
    verdictAdvice(pipeline),
  ].filter(Boolean).join(' '));
}

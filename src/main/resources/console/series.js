// One series: its windows as charts and as a table.
import { get, now, under } from './api.js';
import { Chart } from './chart.js';
import { empty, field, filters, note, select, tag } from './controls.js';
import { usualSilence } from './devices.js';
import { h, update } from './dom.js';
import { age, counted, duration, iso, keyName, millis } from './format.js';
import { Region } from './live.js';
import { address, chosenPipeline, keyParameters, remember, seriesAddress } from './route.js';
import { table, valueColumns } from './table.js';
import { addressTime, moment, stretch } from './time.js';
import { figureNames, gapsIn, plotsOf, windowsOf } from './windows.js';

const LENGTHS = ['10m', '1h', '6h', '1d', '7d', '30d', '90d', '400d', '3650d'];
const MOST_ROWS = 5000;
const MOST_LISTED = 100;
const MOST_CHARTS = 7;

/** A key field that is null cannot be asked for, so an answer may hold other series too. */
async function windowsFor({ pipeline, key }, resource, parameters, signal) {
  const answer = await get(under(pipeline, resource), { ...keyParameters(key), ...parameters, limit: MOST_ROWS }, signal);
  const isOurs = (window) => pipeline.key.every((name) => window.key[name] === key[name]);
  return { windows: windowsOf(pipeline, answer).filter(isOurs), cut: answer.next !== null };
}

/** It ends with the newest row, so that history shows too, or near the present if the series has gone quiet lately. */
function liveRange(latest, length) {
  const span = latest.end - latest.start;
  const quiet = now() - latest.end;
  const to = -quiet > length / 2 + span ? now() : quiet > 2 * span && quiet < length / 2 ? now() : latest.end;
  return { from: to - length, to };
}

async function load(series, { last, from, to }, signal) {
  const [latest] = (await windowsFor(series, 'latest', {}, signal)).windows;
  if (!series.pipeline.has_spans && !series.pipeline.retention) return { latest, windows: latest ? [latest] : [], gaps: [] };
  if (last && !latest) return { windows: [] };
  const range = last ? liveRange(latest, millis(last)) : { from, to };
  // The row that holds the start of a picked range starts before it, and a row without a span may lie on its end.
  const span = latest ? latest.end - latest.start : 0;
  const asked = { from: iso(range.from - (last ? 0 : span)), to: iso(range.to + (span ? 0 : 1)) };
  const { windows, cut } = await windowsFor(series, 'rows', asked, signal);
  // An archive has only what was sent.
  if (latest && !latest.sent && !cut && latest.start < range.to && latest.end > range.from) {
    const at = windows.findIndex(({ start, end }) => start === latest.start && end === latest.end);
    windows[at < 0 ? windows.length : at] = latest;
  }
  if (windows.length && last) range.from = Math.min(windows[0].start, range.to - 1000);
  if (windows.length && cut) range.to = windows.at(-1).end;
  return { latest, windows, cut, range, gaps: gapsIn(windows, { ...range, to: Math.min(range.to, now()) }) };
}

function remarks(window) {
  if (window.gap) return tag('open', `no rows for ${duration(window.to - window.from)}`);
  const drift = window.to - window.end;
  return [
    !window.sent && tag('open', window.revision > 0 ? 'correction not sent yet' : 'open'),
    window.sent && window.revision > 0 && tag('corrected', `corrected, revision ${window.revision}`),
    window.short && tag('bad', `covers ${window.covered ? duration(window.covered) : 'none'} of ${duration(window.to - window.from)}`),
    window.estimated && tag('bad', 'estimated'),
    window.reset && tag('reset', drift ? `reset ${duration(Math.abs(drift))} ${drift > 0 ? 'late' : 'early'}` : 'reset on time'),
    window.sent && window.reset === false && tag('open', 'no reset'),
  ];
}

function list(pipeline, { windows, gaps }) {
  const items = [...windows, ...gaps.map((gap) => ({ ...gap, gap: true, values: new Map() }))]
    .sort((one, other) => other.from - one.from)
    .slice(0, MOST_LISTED);
  const title = !pipeline.has_spans ? 'Time' : pipeline.own_columns.cycle_start ? 'Cycle' : 'Window';
  return table('Windows', [
    { title, kind: 'data', cell: ({ from, to }) => (from === to ? moment(from) : stretch(from, to)) },
    ...valueColumns(figureNames(pipeline, windows), items),
    { title: 'Remarks', kind: 'rest', cell: remarks },
  ], items, (item) => (item.gap ? 'gap' : null));
}

function legend({ windows, gaps }) {
  const count = (test) => windows.filter(test).length;
  return [
    ['sent', count(({ sent }) => sent), 'row'],
    ['open', count(({ sent }) => !sent), 'open', 'open'],
    ['corrected', count(({ revision }) => revision > 0), 'corrected', 'corrected'],
    ['gap', gaps.length, 'gap'],
    ['short', count(({ short }) => short), 'with a hole', 'with holes'],
    ['reset', count(({ reset }) => reset), 'reset'],
  ].filter(([, found]) => found).map(([kind, ...what]) => h('li', { class: kind }, counted(...what)));
}

function footnotes(pipeline, { windows, cut }, unplotted) {
  const kept = pipeline.has_spans ? 'these are the windows that can still be corrected' : 'it keeps only the latest values';
  return note([
    cut && `The range has more rows than can be shown, and these are its first ${windows.length}.`,
    windows.length > MOST_LISTED && `The table has the last ${MOST_LISTED}.`,
    unplotted > 0 && `${counted(unplotted, 'more figure has', 'more figures have')} no chart.`,
    pipeline.retention ? `From the archive, which keeps rows for ${pipeline.retention}.` : `This pipeline has no archive: ${kept}.`,
  ].filter(Boolean).join(' '));
}

export function series(context) {
  const { parameters, signal } = context;
  const pipeline = chosenPipeline(context);
  const key = Object.fromEntries(pipeline.key.map((name) => [name, parameters.get(`key.${name}`)]));
  const picked = { from: addressTime(parameters.get('from')), to: addressTime(parameters.get('to')) };
  const usual = LENGTHS.find((length) => millis(length) >= 40 * millis(pipeline.span ?? '1m')) ?? LENGTHS.at(-1);
  const first = picked.from < picked.to ? '' : (parameters.get('last') ?? usual);
  const [status, marks, plots, below] = [h('p'), h('ul', { class: 'legend' }), h('div', { class: 'charts' }), h('div')];
  const region = new Region(signal);
  let charts = [];
  let drawn = null;

  function pick(from, to) {
    const unit = to - from > 10_000 ? 1000 : 1;
    location.hash = seriesAddress(pipeline, key, { from: iso(unit * Math.floor(from / unit)), to: iso(unit * Math.ceil(to / unit)) });
  }

  function draw(wanted, found) {
    if (JSON.stringify(wanted) === drawn) return charts.forEach((chart, at) => chart.show({ ...found, plot: wanted[at] }));
    drawn = JSON.stringify(wanted);
    charts.forEach((chart) => chart.remove());
    charts = wanted.map((plot) => new Chart(plots, { ...found, plot }, pick));
  }

  function present(found) {
    const { latest, windows, range } = found;
    const since = latest && now() - latest.newest;
    const all = range ? plotsOf(pipeline, windows) : [];
    if (!plots.isConnected) region.content.append(plots, below);
    update(status, latest && [`Last reading ${age(since)}`, since > millis(usualSilence(pipeline)) && tag('bad', 'silent')]);
    update(marks, windows.length > 0 && legend(found));
    draw(all.slice(0, MOST_CHARTS), found);
    if (windows.length) update(below, list(pipeline, found), footnotes(pipeline, found, all.length - MOST_CHARTS));
    else if (range) update(below, empty('No rows in this range', stretch(range.from, range.to)), footnotes(pipeline, found, 0));
    else update(below, empty('No such series', `${pipeline.name} has had no reading with this key, or has forgotten it.`));
  }

  const show = (last) => region.show(async (running) => present(await load({ pipeline, key }, { last, ...picked }, running)), { every: 2000 });
  const ranges = [...LENGTHS.map((length) => [length, `last ${length}`]), ...(first ? [] : [['', stretch(picked.from, picked.to)]])];
  const form = filters(({ last }) => {
    remember('series', { pipeline: pipeline.name, ...keyParameters(key), ...(last ? { last } : { from: iso(picked.from), to: iso(picked.to) }) });
    show(last);
  }, marks, field('Range', select('last', ranges, first), 'inline'));
  signal.addEventListener('abort', () => draw([]));
  show(first);
  const back = h('a', { class: 'crumb', href: address('devices', { pipeline: pipeline.name }) }, pipeline.name);
  return [h('div', { class: 'heading' }, back, h('h1', {}, keyName(key)), status), form, region.element];
}

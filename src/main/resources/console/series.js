// One series: its windows as charts and as a table, with its verdicts and its episodes.
import { Chart } from './chart.js';
import { check, empty } from './controls.js';
import { h, update } from './dom.js';
import { episodeTable, openFirst } from './episodes.js';
import { keyName } from './format.js';
import { Region } from './live.js';
import { Pager } from './pager.js';
import { RangeForm, rangeParameters } from './range.js';
import { address, chosenPipeline, seriesAddress } from './route.js';
import { loadSeries } from './series-rows.js';
import { cautions, footnotes, legend, linesOf, lineTable } from './series-table.js';
import { lastReading } from './silence.js';
import { stretch } from './time.js';
import { verdictTable } from './verdicts.js';
import { plotsOf } from './windows.js';

const MOST_CHARTS = 7;

/** The first has the lanes of episodes above it. Where there is no figure to draw, it has only those. */
function withLanes(plots, lanes) {
  const [first = lanes.length > 0 && { name: 'Episodes', blank: true }, ...others] = plots;
  return first ? [{ ...first, lanes: lanes.length }, ...others] : [];
}

/** Links to the pipelines that make other rows of the same messages and key. */
function siblings({ pipelines, pipeline, key }, choice) {
  const isSibling = (other) => other !== pipeline && String(other.key) === String(pipeline.key)
    && (other.has_spans || other.retention)
    && (other.topics.some((topic) => pipeline.topics.includes(topic)) || other.rolls_up === pipeline.name || other.name === pipeline.rolls_up);
  const links = pipelines.filter(isSibling).map((other) => [' ', h('a', { href: seriesAddress(other, key, rangeParameters(choice)) }, other.name)]);
  return links.length > 0 && ['This key in', links];
}

export function series(context) {
  const { pipelines, parameters, signal } = context;
  const pipeline = chosenPipeline(context);
  const key = Object.fromEntries(pipeline.key.map((name) => [name, parameters.get(`key.${name}`)]));
  const subject = { pipelines, pipeline, key };
  const [status, others] = [h('p'), h('p', { class: 'siblings' })];
  const [warnings, marks, plots, below] = [h('div'), h('ul', { class: 'legend' }), h('div', { class: 'charts' }), h('div')];
  const digits = check('digits', 'All digits', parameters.has('digits'));
  const region = new Region(signal);
  const pagers = { episodes: new Pager(list), verdicts: new Pager(list), rows: new Pager(list) };
  const isExact = () => digits.firstChild.checked;
  const here = () => seriesAddress(pipeline, key, { ...rangeParameters(ranges.choice), digits: isExact() ? 'on' : null });
  let charts = [];
  let drawn = null;
  let found;

  function draw(wanted) {
    if (JSON.stringify(wanted) === drawn) return charts.forEach((chart, at) => chart.show({ ...found, plot: wanted[at] }));
    const focused = charts.findIndex((chart) => chart.element.contains(document.activeElement));
    drawn = JSON.stringify(wanted);
    charts.forEach((chart) => chart.remove());
    charts = wanted.map((plot) => new Chart(plots, { ...found, plot }, (range) => ranges.pick(range)));
    charts[focused]?.focus();
  }

  function list() {
    const { windows, gaps, range, verdicts, lanes } = found;
    if (!range && !windows.length) return update(below, empty('No such series', `${pipeline.name} has had no reading with this key, or has forgotten it.`));
    const episodes = lanes.filter(({ isOwn }) => !isOwn).flatMap((lane) => lane.episodes).sort(openFirst);
    update(below,
      h('div', { class: 'episodes' }, episodes.length > 0 && pagers.episodes.show('Episodes', episodes, (page) => episodeTable(page, isExact()))),
      h('div', { class: 'verdicts' }, verdicts.length > 0 && pagers.verdicts.show('Verdicts', verdicts, verdictTable)),
      h('div', { class: 'rows' }, windows.length || gaps.length
        ? pagers.rows.show('Rows', linesOf(found), (page) => lineTable(pipeline, windows, page, isExact()))
        : empty('No rows in this range', stretch(range.from, range.to))),
      footnotes(pipeline, found, found.plots.length - MOST_CHARTS));
  }

  function present() {
    const { latest, range, lanes } = found;
    if (!plots.isConnected) region.content.append(warnings, h('div', { class: 'marks' }, marks, digits), plots, below);
    if (range) ranges.shows(range);
    update(status, latest && lastReading(pipeline, latest));
    update(warnings, cautions(found));
    update(marks, legend(found));
    draw(withLanes(found.plots.slice(0, MOST_CHARTS), lanes));
    list();
  }

  function show() {
    Object.values(pagers).forEach((pager) => pager.reset());
    update(others, siblings(subject, ranges.choice));
    region.show(async (running) => {
      const loaded = await loadSeries(subject, ranges.choice, running);
      running.throwIfAborted();
      found = { ...loaded, plots: loaded.range ? plotsOf(pipeline, loaded.windows) : [] };
      present();
    }, { every: 2000 });
  }

  // The page stays as it is, so the focus does too, and Back undoes the step.
  const ranges = new RangeForm(parameters, 'newest rows', () => {
    history.pushState(null, '', here());
    show();
  });
  digits.onchange = () => {
    history.replaceState(null, '', here());
    list();
  };
  signal.addEventListener('abort', () => draw([]));
  show();
  const back = h('a', { class: 'crumb', href: address('devices', { pipeline: pipeline.name }) }, pipeline.name);
  const hasPast = pipeline.has_spans || pipeline.retention;
  return [h('div', { class: 'heading' }, back, h('h1', {}, keyName(key)), status, others), ...(hasPast ? [ranges.element] : []), region.element];
}

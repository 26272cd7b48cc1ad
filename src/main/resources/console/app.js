// Shows the view that the address names.
import { get } from './api.js';
import { empty, heading, problem } from './controls.js';
import { deadLetters } from './dead-letters.js';
import { devices } from './devices.js';
import { h } from './dom.js';
import { events } from './events.js';
import { Region, togglePause } from './live.js';
import { overview } from './overview.js';
import { query } from './query.js';
import { here } from './route.js';
import { series } from './series.js';
import { offerThemes } from './theme.js';
import { offerZones, useZoneOf } from './time.js';
import { tokenForm } from './token.js';
import { trial } from './try.js';

const VIEWS = new Map(Object.entries({ overview, devices, series, events, query, 'dead-letters': deadLetters, try: trial }));
const main = document.querySelector('main');

let page = new AbortController();

const missing = () => [heading('No such page'), empty('There is nothing at this address.', h('a', { href: '#/' }, 'Go to the overview'))];

function endPage() {
  page.abort();
  page = new AbortController();
  return page.signal;
}

function present(children) {
  main.replaceChildren(...children);
  document.title = [main.querySelector('h1')?.textContent, 'weir'].filter(Boolean).join(' · ');
}

function navigate() {
  const signal = endPage();
  const { view, parameters } = here();
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.dataset.views.split(' ').includes(view) ? 'page' : null;
  }
  const waiting = new Region(signal);
  present([waiting.element]);
  waiting.show(async () => {
    const { pipelines } = await get('pipelines', {}, signal);
    useZoneOf(...pipelines);
    try {
      present((VIEWS.get(view) ?? missing)({ pipelines, parameters, signal }));
    } catch (failure) {
      present([problem('This cannot be shown', failure.message)]);
    }
  });
}

addEventListener('hashchange', () => {
  navigate();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});

addEventListener('unauthorized', () => {
  endPage();
  present(tokenForm(navigate));
  main.querySelector('input').focus();
});

addEventListener('keydown', (event) => {
  const box = main.querySelector('input[type=search]');
  if (event.key === '/' && box && !event.target.matches('input, textarea, select')) {
    event.preventDefault();
    box.focus();
  }
});

document.getElementById('pause').onclick = ({ target }) => {
  const paused = togglePause();
  target.textContent = paused ? 'Paused: resume' : 'Pause';
  target.classList.toggle('held', paused);
};

offerZones(navigate);
offerThemes(document.getElementById('theme'));
navigate();

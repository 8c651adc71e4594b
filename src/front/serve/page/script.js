// The page at /. Text from sites and specs enters the document only as text nodes.

/** @typedef {{type?: string, description?: string, enum?: unknown[], examples?: unknown[], default?: unknown}} Param */
/** @typedef {{name: string, description?: string, readOnly: boolean, paging?: object, inputSchema: {properties: Record<string, Param>, required: string[]}}} Operation */
/** @typedef {{calls: number[], failures: number[], repairs: number[]}} Counts */
/** @typedef {Record<string, any>} Result */

const MAX_SHOWN_ROWS = 500;
const PERIODS = [[1, 'Last 24 hours'], [7, 'Last 7 days'], [30, 'Last 30 days']];
const CHART_HEIGHT = 64;
const STEP_WIDTH = 10;
const MARK_HEIGHT = 6;

/** @param {string} id @returns {any} */
const byId = id => document.getElementById(id);

/** @param {string} tag @param {object} properties @param {...(Node|string|false|undefined)} children @returns {any} */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

/** @param {string} tag @param {Record<string, string|number>} attributes @param {...(Node|string)} children */
function draw(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Asks the server, and follows a job to its end. @param {string} path @param {object} [body] @returns {Promise<Result>} */
async function ask(path, body) {
  try {
    const response = await fetch(path, {
      method: body ? 'POST' : 'GET',
      headers: {Authorization: `Bearer ${sessionStorage.getItem('token')}`},
      body: JSON.stringify(body),
    });
    const result = await response.json();
    if (response.status === 401) lock(result.reason);
    return result.class === 'pending' ? ask(`v1/jobs/${result.job}`) : result;
  } catch (error) {
    return {ok: false, class: 'error', reason: `the server did not answer (${error})`,
      next: 'check that it is running; after a write, check the site before sending it again'};
  }
}

/** @param {Result} result */
const failure = result => make('div', {role: 'alert'},
  make('p', {className: 'problem'}, `${result.class}: ${result.reason}`),
  result.next && make('p', {}, `Next: ${result.next}`));

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {Counts} counts @param {Result} activity */
function chart(counts, activity) {
  const peak = Math.max(1, ...counts.calls);
  const time = (/** @type {number} */ step) => new Date(Date.parse(activity.from) + step * activity.stepMs)
    .toLocaleString(undefined, {month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit'});
  const height = (/** @type {number} */ count) =>
    count && Math.max(2, count / peak * (CHART_HEIGHT - MARK_HEIGHT - 2));
  const steps = counts.calls.map((calls, step) => {
    const bar = (/** @type {string} */ kind, /** @type {number} */ size, y = CHART_HEIGHT - size) =>
      draw('rect', {class: kind, x: step * STEP_WIDTH + 1, width: STEP_WIDTH - 2, y, height: size});
    const [failures, repairs] = [counts.failures[step], counts.repairs[step]];
    return draw('g', {},
      draw('title', {}, `${time(step)}: ${counted(calls, 'call')}, ${counted(failures, 'failure')}, ${counted(repairs, 'repair')}`),
      bar('step', CHART_HEIGHT), bar('calls', height(calls)), bar('failures', height(failures)),
      bar('repairs', repairs && MARK_HEIGHT, 0));
  });
  const totals = Object.entries(counts).map(([kind, series]) =>
    make('span', {className: kind}, counted(series.reduce((sum, count) => sum + count), kind.slice(0, -1))));
  return [
    make('figcaption', {}, ...totals),
    draw('svg', {viewBox: `0 0 ${steps.length * STEP_WIDTH} ${CHART_HEIGHT}`, preserveAspectRatio: 'none',
      role: 'img', 'aria-label': 'Calls, failures and repairs over time'}, ...steps),
    make('div', {className: 'quiet'}, make('span', {}, time(0)), make('span', {}, 'now')),
  ];
}

/** @param {unknown} value @returns {string} */
function cellText(value) {
  if (value === null || value === undefined) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Returns the columns' names and then each row's cells. @param {unknown} data @returns {string[][]} */
function grid(data) {
  const rows = (Array.isArray(data) ? data : [data]).map(row =>
    new Map(row && typeof row === 'object' ? Object.entries(row) : [['value', row]]));
  const columns = [...new Set(rows.flatMap(row => [...row.keys()]))];
  return [columns, ...rows.map(row => columns.map(column => cellText(row.get(column))))];
}

/** A spreadsheet runs a cell that starts like a formula. A signed number is left as it is. @param {string} text */
function csvCell(text) {
  const safe = /^\s*[=+\-@]|^[\t\r]/.test(text) && !/^[+-]?[\d.,]+$/.test(text) ? `'${text}` : text;
  return /[",;\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** @param {string[][]} cells @param {string} name */
function download(cells, name) {
  // Without the mark, Excel reads the file in a legacy encoding.
  const text = `\uFEFF${cells.map(row => `${row.map(csvCell).join(',')}\r\n`).join('')}`;
  const href = URL.createObjectURL(new Blob([text], {type: 'text/csv'}));
  make('a', {href, download: `${name}.csv`}).click();
  URL.revokeObjectURL(href);
}

/** @param {Result} result @param {string} name @returns {Node[]} */
function outcome(result, name) {
  const cells = grid(result.data ?? []);
  const [columns, ...rows] = cells;
  const facts = [
    result.write ? `write: ${result.write}` : counted(rows.length, 'row'),
    result.tier && `tier ${result.tier}`, `${result.ms} ms`, result.healed && 'repaired',
    result.hasMore && 'there are more pages', result.ok && result.reason, ...result.warnings ?? [],
    rows.length > MAX_SHOWN_ROWS && `the first ${MAX_SHOWN_ROWS} are shown`,
  ];
  const line = (/** @type {string} */ tag, /** @type {string[]} */ row) =>
    make('tr', {}, ...row.map(text => make(tag, {dir: 'auto'}, text)));
  return [
    !result.ok && failure(result),
    (result.ok || rows.length > 0) && make('div', {className: 'bar'},
      make('p', {className: 'quiet', role: 'status'}, facts.filter(Boolean).join(' · ')),
      rows.length > 0 && make('button', {className: 'plain download', onclick: () => download(cells, name)}, 'Download CSV')),
    rows.length > 0 && make('div', {className: 'rows', tabIndex: 0}, make('table', {},
      make('thead', {}, line('th', columns)),
      make('tbody', {}, ...rows.slice(0, MAX_SHOWN_ROWS).map(row => line('td', row))))),
  ].filter(Boolean);
}

/** A write's examples are only hints, so that one click cannot send them. @param {string} name @param {Param} param @param {Operation} operation */
function field(name, param, operation) {
  const required = operation.inputSchema.required.includes(name);
  const example = cellText(param.default ?? param.examples?.[0]);
  const choices = param.enum ?? (param.type === 'boolean' ? [true, false] : null);
  const input = choices
    ? make('select', {required}, ...['', ...choices].map(choice => make('option', {}, cellText(choice))))
    : make('input', {required, placeholder: example});
  input.dataset.param = name;
  if (required && operation.readOnly) input.value = example;
  return make('label', {className: 'field', title: param.description ?? ''},
    make('span', {className: 'quiet'}, required ? name : `${name} (optional)`), input);
}

/** @param {string} site @param {Operation} operation @param {() => void} afterCall */
function card(site, operation, afterCall) {
  const {name, readOnly} = operation;
  const shown = make('div', {className: 'outcome'});
  const button = make('button', {}, readOnly ? 'Call' : 'Send');
  const all = make('input', {type: 'checkbox'});
  const form = make('form', {},
    ...Object.entries(operation.inputSchema.properties).map(([key, param]) => field(key, param, operation)),
    operation.paging && make('label', {className: 'check'}, all, ' All pages'), button);

  form.onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (!readOnly && !confirm(`Send ${name} to ${site}? It changes the site.`)) return;
    const args = Object.fromEntries([...form.querySelectorAll('[data-param]')]
      .filter(input => input.value !== '').map(input => [input.dataset.param, input.value]));
    button.disabled = true;
    shown.replaceChildren(make('p', {className: 'quiet'}, 'Calling…'));
    const result = await ask(`v1/${readOnly ? 'call' : 'write'}/${site}/${name}`, {args, all: all.checked});
    shown.replaceChildren(...outcome(result, `${site}-${name}`));
    button.disabled = false;
    afterCall();
  };
  const section = make('section', {},
    make('div', {}, make('h3', {}, name, !readOnly && make('span', {className: 'badge'}, 'write')),
      operation.description && make('p', {}, operation.description), form),
    make('figure', {}), shown);
  section.dataset.op = name;
  return section;
}

/** @param {string} site @param {string} days @param {HTMLElement[]} cards */
async function showActivity(site, days, cards) {
  const activity = await ask(`v1/activity/${site}?days=${days}`);
  for (const section of cards) {
    const counts = activity.operations?.[section.dataset.op];
    section.querySelector('figure').replaceChildren(...counts ? chart(counts, activity) : []);
  }
}

/** Shows the site that the address names, or the first. Only a listed one is asked for, since asking would install another. */
async function showSite() {
  const links = [...byId('sites').querySelectorAll('a')];
  const chosen = links.find(link => link.hash === location.hash) ?? links[0];
  if (!chosen) {
    byId('site').replaceChildren(make('p', {}, 'There are no sites yet. Make one with sitecall learn.'));
    return;
  }
  for (const link of links) link.ariaCurrent = link === chosen ? 'page' : null;
  const site = chosen.hash.slice(1);
  const listing = await ask(`v1/sites/${site}`);
  if (!chosen.ariaCurrent) return;
  if (!listing.ok) {
    byId('site').replaceChildren(failure(listing));
    return;
  }
  const period = make('select', {ariaLabel: 'The period of the charts'},
    ...PERIODS.map(([value, text]) => make('option', {value}, text)));
  const refresh = () => showActivity(site, period.value, cards);
  const cards = listing.operations.map((/** @type {Operation} */ operation) => card(site, operation, refresh));
  period.onchange = refresh;
  byId('site').replaceChildren(
    make('div', {className: 'heading'},
      make('div', {}, make('h2', {}, site), make('p', {className: 'quiet'}, listing.baseUrl),
        listing.description && make('p', {}, listing.description)), period),
    ...cards);
  refresh();
}

/** @param {boolean} unlocked */
function setUnlocked(unlocked) {
  byId('door').hidden = unlocked;
  byId('desk').hidden = byId('forget').hidden = !unlocked;
}

/** @param {string} problem */
function lock(problem) {
  sessionStorage.removeItem('token');
  byId('sites').replaceChildren();
  byId('site').replaceChildren();
  byId('door-problem').textContent = problem;
  setUnlocked(false);
  byId('token').focus();
}

async function unlock() {
  const result = await ask('v1/sites');
  if (!result.ok) return lock(result.reason);
  byId('sites').replaceChildren(...result.sites.map((/** @type {Result} */ site) => make('li', {},
    make('a', {href: `#${site.name}`}, site.name,
      make('span', {className: 'quiet'}, site.error ? 'broken' : String(site.operations))))));
  setUnlocked(true);
  showSite();
}

byId('door').onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  sessionStorage.setItem('token', byId('token').value.trim());
  byId('token').value = '';
  unlock();
};
byId('forget').onclick = () => lock('');
byId('filter').oninput = () => {
  for (const item of byId('sites').children)
    item.hidden = !item.firstChild.hash.includes(byId('filter').value.trim().toLowerCase());
};
addEventListener('hashchange', showSite);
if (sessionStorage.getItem('token')) unlock(); else lock('');

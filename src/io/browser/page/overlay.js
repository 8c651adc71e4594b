// Draws the panel of `record` over the page. It decides nothing: it shows the view that it was last
// given, and reports its buttons. Text from the page is only ever set as text.
/**
 * @typedef {object} View
 * @property {'loading' | 'recording' | 'picking' | 'paused'} phase
 * @property {string} title
 * @property {string} hint
 * @property {string} [notice]
 * @property {string[]} [steps]
 * @property {{name: string, value: string}[]} [picks]
 * @property {{count: number, columns: string[], rows: string[][]}} [table]
 * @property {{type: string, label: string, main?: boolean, disabled?: boolean}[][]} buttons
 */
/** @param {(message: object) => void} send */
(send) => {
  const PLACE_MS = 300;
  const STYLE = `
    * { box-sizing: border-box; margin: 0; }
    .shield { position: fixed; inset: 0; cursor: progress; }
    .outline { position: fixed; pointer-events: none; outline: 2px solid #0b63ce; background: #0b63ce22; }
    .panel { position: fixed; right: 12px; bottom: 12px; width: 360px; max-height: calc(100vh - 24px); padding: 12px;
      display: flex; flex-direction: column; gap: 8px; overflow: auto; direction: ltr; color: #1c2430; background: #fff;
      font: 13px/1.4 system-ui, sans-serif; border: 1px solid #b9c2cf; border-radius: 10px; box-shadow: 0 6px 24px #0003; }
    .panel.left { right: auto; left: 12px; }
    .panel > *, .picks { flex: none; }
    .panel > :empty { display: none; }
    .line { display: flex; gap: 6px; align-items: center; }
    .stack { display: grid; gap: 6px; grid-template-columns: 100%; }
    h1 { flex: 1; font-size: 14px; }
    h1::before { content: '● '; color: #d1242f; }
    .paused h1::before, .loading h1::before, .hint, ol, .value, caption { color: #566273; }
    .notice { padding: 6px 8px; border-radius: 6px; background: #fff4d6; overflow-wrap: anywhere; }
    ol { padding-left: 22px; }
    button, input { height: 30px; padding: 0 8px; font: inherit; color: inherit; background: #f4f6f9;
      border: 1px solid #b9c2cf; border-radius: 6px; }
    button { cursor: pointer; white-space: nowrap; }
    .buttons button { flex: 1 1 0; }
    button.main { color: #fff; background: #0b63ce; border-color: #0b63ce; }
    button:disabled { opacity: .45; cursor: default; }
    input { width: 110px; background: #fff; }
    .value { flex: 1; }
    table { width: 100%; table-layout: fixed; border-collapse: collapse; }
    caption, th { text-align: left; }
    th, td { padding: 2px 6px 2px 0; border-bottom: 1px solid #e1e6ed; }
    th, td, .value { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }`;

  /** @param {string} tag @param {object} properties @param {...(Node | string)} children @returns {HTMLElement} */
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElementNS('http://www.w3.org/1999/xhtml', tag), properties);
    element.append(...children);
    return element;
  }

  /** @param {string} label @param {() => void} act @param {object} [properties] @returns {HTMLElement} */
  const button = (label, act, properties) => make('button', { type: 'button', onclick: (event) => event.isTrusted && act(), ...properties }, label);

  const host = make('sitecall-overlay', { popover: 'manual' });
  const shield = make('div', { className: 'shield' });
  const outline = make('div', { className: 'outline', hidden: true });
  const [title, hint, notice, steps] = [make('h1', {}), make('p', { className: 'hint' }), make('p', { className: 'notice', role: 'status' }), make('ol', {})];
  const [table, picks, buttons] = [make('table', {}), make('div', { className: 'stack' }), make('div', { className: 'stack buttons' })];
  const move = button('⇄', () => panel.classList.toggle('left'), { title: 'Move to the other side' });
  const panel = make('section', { className: 'panel' }, make('div', { className: 'line' }, title, move), hint, steps, notice, table, picks, buttons);
  const root = host.attachShadow({ mode: 'closed' });
  const sheet = new CSSStyleSheet();
  /** @type {View} */
  let view = { phase: 'loading', buttons: [] };

  /** A modal dialog makes all that is outside it inert, and pages replace their own bodies. */
  function place() {
    const parent = [...document.querySelectorAll('dialog:modal')].at(-1) ?? document.documentElement;
    if (!parent || (host.parentNode === parent && host.matches(':popover-open'))) return;
    parent.append(host);
    host.showPopover();
  }

  /** @param {{name: string, value: string}} pick @param {number} index @returns {HTMLElement} */
  function pickLine({ name, value }, index) {
    const input = make('input', { value: name, ariaLabel: `The name of ${value}`, spellcheck: false,
      onfocus: () => input.select(), oninput: () => send({ type: 'name', index, name: input.value }) });
    return make('div', { className: 'line' }, input, make('span', { className: 'value', title: value }, value),
      button('✕', () => send({ type: 'unpick', index }), { title: 'Remove' }));
  }

  /** @param {string} tag @param {string[]} texts @returns {HTMLElement} */
  const row = (tag, texts) => make('tr', {}, ...texts.map((text) => make(tag, {}, text)));

  /** What the user is typing in, or is about to click, is not drawn again. @param {View} next */
  function show(next) {
    const differs = (/** @type {(view: View) => unknown} */ part) => JSON.stringify(part(view)) !== JSON.stringify(part(next));
    if (differs((each) => each.picks?.map((pick) => pick.value))) picks.replaceChildren(...(next.picks ?? []).map(pickLine));
    if (differs((each) => each.buttons)) {
      buttons.replaceChildren(...next.buttons.map((line) => make('div', { className: 'line' }, ...line.map(({ type, label, main, disabled }) =>
        button(label, () => send({ type }), { className: main ? 'main' : '', disabled: Boolean(disabled) })))));
    }
    panel.classList.remove(view.phase);
    panel.classList.add(next.phase);
    view = next;
    shield.hidden = view.phase !== 'loading';
    [title.textContent, hint.textContent, notice.textContent] = [view.title, view.hint, view.notice ?? ''];
    steps.replaceChildren(...(view.steps ?? []).map((step) => make('li', {}, step)));
    table.replaceChildren(...(view.table ? [make('caption', {}, `${view.table.count} ${view.table.count === 1 ? 'row' : 'rows'} found on this page`),
      row('th', view.table.columns), ...view.table.rows.map((cells) => row('td', cells))] : []));
    place();
  }

  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  root.append(shield, outline, panel);
  host.style.cssText = 'all: initial !important; position: fixed !important';
  // The page must not take these for its own shortcuts, or for a click outside its menu.
  for (const type of ['keydown', 'keypress', 'keyup', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'focusin']) {
    addEventListener(type, (event) => event.target === host && event.stopImmediatePropagation(), true);
  }
  for (const type of ['click', 'input']) host.addEventListener(type, (event) => event.stopPropagation());
  setInterval(place, PLACE_MS);

  return {
    show,
    phase: () => view.phase,
    owns: (/** @type {Event} */ event) => event.target === host,
    outline(/** @type {?Element} */ element) {
      const box = element?.getBoundingClientRect();
      outline.hidden = !box;
      if (box) outline.style.cssText = `left: ${box.left}px; top: ${box.top}px; width: ${box.width}px; height: ${box.height}px`;
    },
  };
}

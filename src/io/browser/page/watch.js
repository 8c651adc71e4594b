// Reports what a person does on the page and in its own frames, as the actions of
// recording/actions.h. What is typed as a secret never leaves this script.
/**
 * @param {{describe: (subject: Element) => object, send: (message: object) => void,
 *   overlay: {phase: () => string, owns: (event: Event) => boolean, outline: (element: ?Element) => void}}} parts
 */
({ describe, send, overlay }) => {
  const EFFECT_MS = 200; // how soon a plain element must change the page, for its click to count
  const MAX_VALUE = 300;
  const FIELD = 'input:not([type=submit], [type=button], [type=reset], [type=image]), select, textarea';
  const CLICKABLE = 'a[href], button, summary, input, [onclick], [role=button], [role=link], [role=option], [role=tab], ' +
    '[role^=menuitem], [role=checkbox], [role=radio], [role=switch]';
  const SECRET = '[type=password], [autocomplete*=password], [autocomplete~=one-time-code], [autocomplete*=cc-], ' +
    'input:is([name^=otp i], [name$=otp i], [name*="2fa" i], [name*=passw i])';
  const POINTER_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick'];

  /** @type {WeakMap<Element, object>} Typing may change what a field's selector would be. */
  const described = new WeakMap();
  /** @type {WeakSet<Element>} A page may show a password as plain text on request. */
  const secrets = new WeakSet();
  /** @type {?Element} */
  let lastSecret = null;
  let isEnterDown = false;

  const collapse = (/** @type {?string} */ text) => (text ?? '').replace(/\s+/g, ' ').trim();
  const elementsOf = (/** @type {Event} */ event) => event.composedPath().filter((node) => node.nodeType === Node.ELEMENT_NODE);
  const isField = (/** @type {Element} */ element) => element.matches(FIELD) || element.isContentEditable;
  const isSigningIn = () => Boolean(lastSecret?.value && lastSecret.checkVisibility());

  /** @param {Element} element @returns {boolean} */
  function isSecret(element) {
    const masks = (getComputedStyle(element).webkitTextSecurity || 'none') !== 'none';
    if (element.matches(SECRET) || masks) secrets.add(element);
    return secrets.has(element);
  }

  /** @param {string} type @param {Element} element @param {object} more @returns {object} */
  function actionOn(type, element, more) {
    const at = Date.now();
    if (!described.has(element) || !isField(element)) described.set(element, describe(element));
    return { type, at, url: location.href, page: described.get(element), ...more };
  }

  /** @param {Element} element @param {Element[]} line @returns {object} */
  function clickOn(element, line) {
    const [name] = element.classList;
    return actionOn('click', element, {
      kin: element.role === 'option' ? '[role=option]' : element.localName + (name && !element.matches('a, li') ? `.${CSS.escape(name)}` : ''),
      floats: line.some((each) => getComputedStyle(each).position === 'fixed'),
      pages: element.matches('[rel~=next], [rel~=prev]') || (element.matches('a, button') && /^\d{1,3}$/.test(collapse(element.textContent)) &&
        /^\D*\d+\D+\d/.test(element.closest('nav, ul, ol, div, p')?.innerText ?? '') && !element.closest('table, [role=grid]')),
    });
  }

  /** @param {object} action @param {Document} root */
  function sendIfPageChanges(action, root) {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      send(action);
    });
    observer.observe(root, { subtree: true, childList: true });
    root.addEventListener('pointerup', () => setTimeout(() => observer.disconnect(), EFFECT_MS), { once: true, capture: true });
  }

  /** Menus act, and go away, as soon as the button is down. @param {MouseEvent} event */
  function onPress(event) {
    const line = elementsOf(event);
    const [target] = line;
    const pointed = line.findLast((each, depth) => line.slice(0, depth + 1).every((inner) => getComputedStyle(inner).cursor === 'pointer'));
    const element = line.find((each) => each.matches(CLICKABLE)) ?? pointed;
    const field = line.find(isField) ?? line.find((each) => each.control)?.control;
    if (event.button !== 0 || (field && !field.readOnly) || target.matches('html, body')) return;
    // Only this tab is recorded.
    if (element?.matches('a[target=_blank]')) element.target = '_self';
    if (element) send(clickOn(element, line));
    else sendIfPageChanges(clickOn(target, line), target.ownerDocument);
  }

  /** A key can click too. Enter in a field clicks its form's button, and is a step already. @param {MouseEvent} event */
  function onClick(event) {
    const line = elementsOf(event);
    if (event.detail === 0 && !isEnterDown && !isField(line[0])) send(clickOn(line[0], line));
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const [field] = elementsOf(event);
    const held = [event.ctrlKey && 'Control', event.metaKey && 'Meta'].filter(Boolean);
    const isLine = field.matches('input, [role=combobox], [role=searchbox], [enterkeyhint=search]');
    const chooses = /^Arrow(Down|Up)$/.test(event.key) && field.matches('[role=combobox], [aria-autocomplete]');
    if (!isField(field) || event.isComposing || isSecret(field)) return;
    isEnterDown = event.key === 'Enter';
    if (chooses || (isEnterDown && (isLine || held.length))) send(actionOn('press', field, { value: [...held, event.key].join('+') }));
  }

  /** @param {Element} field @returns {string} */
  function valueOf(field) {
    if (field.type === 'checkbox') return String(field.checked);
    if (field.matches('select')) return collapse(field.selectedOptions[0]?.label);
    return field.matches(FIELD) ? field.value : field.innerText.trim();
  }

  /** @param {Event} event */
  function onInput(event) {
    const [field] = elementsOf(event);
    if (isSecret(field)) {
      lastSecret = field;
      send({ type: 'secret' });
    } else if (isField(field) && !isSigningIn()) {
      send(actionOn('fill', field, { value: valueOf(field).toWellFormed() }));
    }
  }

  /** A search marks its word inside a title. @param {Event} event @returns {Element} */
  const pickable = (event) => elementsOf(event).find((each) => !each.matches('mark, em, [class*=highlight i], [class*=match i]:is(span, b)'));

  /** @param {MouseEvent} event */
  function pick(event) {
    const element = pickable(event);
    const address = event.shiftKey ? element.closest('a[href]')?.href : element.matches('img') && element.currentSrc;
    const value = address || collapse(element.innerText).toWellFormed();
    if (value && value.length <= MAX_VALUE && !isField(element)) send({ type: 'pick', value, at: Date.now() });
  }

  /** @param {Event} event */
  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** @param {Event} event */
  function handle(event) {
    const phase = overlay.phase();
    if (!event.isTrusted || overlay.owns(event)) return;
    if (phase === 'loading') return swallow(event);
    if (phase === 'picking' && POINTER_EVENTS.includes(event.type)) {
      swallow(event);
      return event.type === 'click' ? pick(event) : undefined;
    }
    if (event.type === 'keyup' || event.type === 'pointerdown') isEnterDown = false;
    if (phase === 'paused') return event.type === 'input' ? send({ type: 'touch' }) : undefined;
    if (event.type === 'input') return onInput(event);
    if (!isSigningIn()) ({ pointerdown: onPress, click: onClick, keydown: onKey })[event.type]?.(event);
  }

  /** @param {Window} view */
  function listen(view) {
    for (const type of [...POINTER_EVENTS, 'keydown', 'keyup', 'input']) view.addEventListener(type, handle, true);
    view.addEventListener('focusin', (event) => isSecret(elementsOf(event)[0] ?? view.document.documentElement), true);
    view.addEventListener('pointerover', (event) =>
      overlay.outline(overlay.phase() === 'picking' && view === window && !overlay.owns(event) ? pickable(event) : null), true);
    view.document.addEventListener('load', ({ target }) => target.contentDocument && listen(target.contentWindow), true);
  }

  listen(window);
  globalThis.navigation?.addEventListener('navigate', ({ navigationType, destination }) => {
    if (navigationType === 'traverse' && destination.sameDocument) send({ type: 'return', url: destination.url });
  });
}

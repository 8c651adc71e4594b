// Finds the element of a step and makes it ready for `purpose`, which is the step's action. Returns
//   { ready: true, ... }   if the step can go on: a click gets x and y, and a fill `type`;
//   { waiting: why }       if it cannot yet, so that the caller should ask again;
//   { refused: why }       if it never will.
({ selector, purpose, value, allowSecrets }) => {
  const SECRET_HINT = /\b(current-password|new-password|one-time-code)\b/i;
  const SET_DIRECTLY = ['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range'];
  const NOT_TEXT = ['checkbox', 'radio', 'file', 'button', 'submit', 'reset', 'image'];
  const NOT_SHOWN = ['HEAD', 'TITLE', 'SCRIPT', 'STYLE', 'NOSCRIPT', 'TEMPLATE'];
  const QUOTED = String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`;
  const TOKEN = new RegExp(String.raw`:(?:has-text|text-is)\(\s*(${QUOTED}|[^)]*)\s*\)|:visible\b|${QUOTED}|\\.`, 'gs');
  const MARK = 'data-sitecall-match-';
  const ROLE = new RegExp(String.raw`^([a-z]+)(?:\[\s*name\s*=\s*(?:(${QUOTED})\s*([is]?)|/(.*)/(i?))\s*\])?$`, 's');
  // The elements that have a role without saying so.
  const IMPLICIT_ROLES = {
    button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image])',
    link: 'a[href]', heading: 'h1, h2, h3, h4, h5, h6', img: 'img', dialog: 'dialog', form: 'form',
    textbox: 'textarea, input:not([type]), input:is([type=text], [type=email], [type=tel], [type=url], [type=password])',
    searchbox: 'input[type=search]', spinbutton: 'input[type=number]', slider: 'input[type=range]',
    checkbox: 'input[type=checkbox]', radio: 'input[type=radio]', option: 'option',
    combobox: 'select:not([multiple]), input[list]', listbox: 'select[multiple]',
    list: 'ul, ol', listitem: 'li', table: 'table', row: 'tr', cell: 'td', columnheader: 'th',
    main: 'main', navigation: 'nav', article: 'article',
  };

  const collapse = (text) => text.replace(/\s+/g, ' ').trim();
  const isQuoted = (text) => new RegExp(`^(${QUOTED})$`, 's').test(text);
  const unquote = (text) => !isQuoted(text) ? text : text.slice(1, -1).replace(
    /\\(?:([0-9a-f]{1,6}) ?|(.))/gis, (_, hex, other) => other ?? String.fromCodePoint(parseInt(hex, 16)));
  const textOf = (element) => collapse(
    element.matches('input[type=submit], input[type=button]') ? element.value : element.textContent);
  const holds = (element, text) => textOf(element).toLowerCase().includes(collapse(text).toLowerCase());

  function isVisible(element) {
    const box = element.getBoundingClientRect();
    return box.width > 0 && box.height > 0 && getComputedStyle(element).visibility === 'visible';
  }

  // The scope, and every open shadow root and frame of the page's own origin inside it.
  const innerRoot = (element) => element?.shadowRoot ?? element?.contentDocument;
  const rootsOf = (scope) => [scope, ...[scope, ...scope.querySelectorAll('*')]
    .map(innerRoot).filter(Boolean).flatMap(rootsOf)];
  const queryAll = (scope, css) => rootsOf(scope).flatMap((root) => [...root.querySelectorAll(css)]);

  // The innermost elements with the text: all of it in its own case if quoted, else any part of it.
  function byText(scope, pattern) {
    const wanted = collapse(unquote(pattern));
    const fits = (element) => !NOT_SHOWN.includes(element.tagName) &&
      (isQuoted(pattern) ? textOf(element) === wanted : holds(element, wanted));
    const found = queryAll(scope, '*').filter((each) => fits(each) && ![...each.children].some(fits));
    const whole = (element) => textOf(element).toLowerCase() === wanted.toLowerCase();
    return [...found.filter(whole), ...found.filter((element) => !whole(element))];
  }

  // CSS cannot test text, so the elements that pass such a test carry an attribute for a moment.
  function byCss(scope, source) {
    const marks = [];
    const css = source.replace(TOKEN, (token, text) => {
      if (!token.startsWith(':')) return token;
      const test = token.startsWith(':text-is') ? (each, whole) => textOf(each) === collapse(whole) : holds;
      const passes = text === undefined ? isVisible : (each) => test(each, unquote(text.trim()));
      marks.push(queryAll(scope, '*').filter(passes));
      return `[${MARK}${marks.length - 1}]`;
    });
    const mark = (on) => marks.forEach((elements, index) =>
      elements.forEach((element) => element.toggleAttribute(MARK + index, on)));
    mark(true);
    try {
      return queryAll(scope, css);
    } finally {
      mark(false);
    }
  }

  // XPath has no escapes, so a string is rebuilt with concat(), in which an argument stays text.
  function byXPath(scope, source) {
    const path = source.replace(new RegExp(QUOTED, 'gs'),
      (text) => `concat("", "${unquote(text).replaceAll('"', `", '"', "`)}")`);
    const root = scope.contentDocument ?? scope;
    const found = (root.ownerDocument ?? root).evaluate(
      path.replace(/^\//, './'), root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index))
      .filter((node) => node.nodeType === Node.ELEMENT_NODE);
  }

  // The usual sources of an accessible name, in the order in which they count.
  function nameOf(element) {
    const texts = (elements) => [...elements].filter(Boolean).map(textOf).join(' ');
    const labelIds = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
    return collapse(texts(labelIds.map((id) => element.getRootNode().getElementById(id))) ||
      element.ariaLabel || texts(element.labels ?? []) || element.alt ||
      (element.matches('select, textarea') ? '' : textOf(element)) ||
      element.querySelector('img[alt]')?.alt || element.title || element.placeholder || '');
  }

  // button, button[name="Save"], button[name="save" i] or button[name=/save/i].
  function byRole(scope, source) {
    const [, role, quoted, textFlag, pattern, patternFlag] = source.match(ROLE);
    const fold = (text) => textFlag === 'i' ? text.toLowerCase() : text;
    const isNamed = (element) => quoted ? fold(nameOf(element)) === fold(collapse(unquote(quoted)))
      : new RegExp(pattern ?? '', patternFlag).test(nameOf(element));
    return queryAll(scope, `[role~=${role}], :is(${IMPLICIT_ROLES[role] ?? ''}):not([role])`).filter(isNamed);
  }

  // What the focused field offers for the text, an exact match first: options, or else the entries of
  // a box that floats under the field.
  function bySuggestion(scope, pattern) {
    const wanted = collapse(unquote(pattern));
    const field = focused();
    const place = field.getBoundingClientRect();
    const floatsBelow = (element) => {
      const box = element.getBoundingClientRect();
      return Math.abs(box.top - place.bottom) < place.height && box.left < place.right && box.right > place.left &&
        /absolute|fixed/.test(getComputedStyle(element).position) && !element.contains(field);
    };
    const entriesOf = (list) => list.children.length === 1 ? entriesOf(list.children[0]) : list.children.length ? [...list.children] : [list];
    const options = queryAll(scope, '[role=option]').filter(isVisible);
    const found = (options.length ? options : queryAll(scope, '*').filter(floatsBelow).flatMap(entriesOf))
      .filter((each) => isVisible(each) && holds(each, wanted));
    const whole = (element) => textOf(element).toLowerCase() === wanted.toLowerCase();
    return [...found.filter(whole), ...found.filter((element) => !whole(element))];
  }

  function search(scope, part) {
    const [, engine, rest] = part.match(/^(?:(css|text|xpath|role|suggestion)=)?\s*(.*)$/s);
    const implied = /^(\(*\/\/|\.\.)/.test(rest) ? 'xpath' : 'css';
    return { css: byCss, text: byText, xpath: byXPath, role: byRole, suggestion: bySuggestion }[engine ?? implied](scope, rest);
  }

  function find() {
    const parts = selector.match(new RegExp(`(?:${QUOTED}|(?! >> ).)+`, 'gs'))
      .map((part) => part.replace(/^>> /, '').trim());
    return parts.reduce((scopes, part) => {
      if (/^nth=-?\d+$/.test(part)) return [scopes.at(Number(part.slice(4)))].filter(Boolean);
      return scopes.flatMap((scope) => search(scope, part));
    }, [document]);
  }

  function focused() {
    let element = document.activeElement;
    for (let inner; (inner = innerRoot(element)?.activeElement);) {
      element = inner;
    }
    return element;
  }

  const isSecret = (element) => !allowSecrets && element?.tagName === 'INPUT' &&
    (element.type === 'password' || SECRET_HINT.test(element.getAttribute('autocomplete') ?? ''));
  const SECRET = { refused: 'is a password or one-time-code field', secret: true };

  function announce(element) {
    element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    element.dispatchEvent(new Event('change', { bubbles: true }));
    return { ready: true };
  }

  /** @param {HTMLInputElement} box @param {boolean} on @returns {{ready: boolean}} */
  function tick(box, on) {
    if (box.checked !== on) box.click();
    return { ready: true };
  }

  // Returns the middle of the element's visible part if a click there reaches it, or else what is hit.
  function aim(element) {
    const box = [...element.getClientRects()].find((each) => each.width && each.height) ??
      element.getBoundingClientRect();
    const view = element.ownerDocument.defaultView;
    const x = (Math.max(box.left, 0) + Math.min(box.right, view.innerWidth)) / 2;
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, view.innerHeight)) / 2;
    const hit = element.getRootNode().elementFromPoint(x, y);
    const control = element.closest('a, button, label, [role=button]') ?? element;
    const reached = hit && (control.contains(hit) || hit.closest('label')?.control === element);
    return reached ? seenFromTop(view, x, y) : { hit };
  }

  // The same point in the page's own coordinates, unless something lies over a frame there.
  function seenFromTop({ frameElement: frame }, x, y) {
    if (!frame) return { x, y, reached: true };
    const box = frame.getBoundingClientRect();
    const style = getComputedStyle(frame);
    const left = x + box.left + frame.clientLeft + parseFloat(style.paddingLeft);
    const top = y + box.top + frame.clientTop + parseFloat(style.paddingTop);
    const hit = frame.getRootNode().elementFromPoint(left, top);
    return hit === frame ? seenFromTop(frame.ownerDocument.defaultView, left, top) : { hit };
  }

  // No file is read: the stand-in holds the value as its text, where the learner can find it. Its
  // name starts as SC_STAND_IN_NAME in template/upload.h.
  function attachStandIn(element) {
    const extension = value.match(/\.\w+$/)?.[0] ?? '';
    const type = { '.pdf': 'application/pdf', '.png': 'image/png', '.jpg': 'image/jpeg' }[extension];
    const transfer = new DataTransfer();
    transfer.items.add(new File([value], `sitecall-upload${extension}`, { type, lastModified: 0 }));
    element.files = transfer.files;
    return announce(element);
  }

  const purposes = {
    wait: () => ({ ready: true }),

    click(element) {
      if (!aim(element).reached) {
        element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
      }
      const { x, y, hit, reached } = aim(element);
      // The browser makes the request of a download link unseen, but not that of a plain one.
      if (/^https?:/.test(element.closest('a[download]')?.href)) {
        element.closest('a[download]').removeAttribute('download');
      }
      if (reached) return { ready: true, x, y };
      return { covered: Boolean(hit), waiting: hit ? `is covered by a <${hit.localName}>` : 'is off the screen' };
    },

    press(element) {
      element?.focus();
      return value && isSecret(focused()) ? SECRET : { ready: true };
    },

    fill(element) {
      if (isSecret(element)) return SECRET;
      if (element.type === 'file') return attachStandIn(element);
      if (element.tagName === 'SELECT') return purposes.select(element);
      if (element.tagName === 'INPUT' && SET_DIRECTLY.includes(element.type)) {
        Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(element, value);
        return element.value === value.toLowerCase() || element.value === value
          ? announce(element) : { refused: `does not take that as a ${element.type}` };
      }
      const isField = element.matches('input, textarea') && !NOT_TEXT.includes(element.type);
      if (!isField && !element.isContentEditable) return { refused: 'is not a text field' };
      if (element.readOnly) return { waiting: 'is read-only' };
      element.focus();
      if (isSecret(focused())) return SECRET;
      if (isField) element.select();
      else element.ownerDocument.getSelection().selectAllChildren(element);
      return { ready: true, type: true };
    },

    select(element) {
      if (element.type === 'checkbox') return tick(element, value === 'true');
      if (element.type === 'radio') {
        const radio = matches.find((each) => each.value === value) ?? matches.find((each) => nameOf(each) === collapse(value));
        return radio ? tick(radio, true) : { waiting: 'has no such option' };
      }
      if (element.tagName !== 'SELECT') return { refused: 'is not a <select>, a checkbox or a radio button' };
      const options = [...element.options];
      const option = options.find((each) => each.value === value) ??
        options.find((each) => collapse(each.label) === collapse(value));
      if (!option) return { waiting: 'has no such option' };
      element.selectedIndex = option.index;
      return announce(element);
    },
  };

  if (!selector) return purposes.press(null);

  let matches;
  try {
    matches = find();
  } catch {
    return { refused: 'is not a valid selector' };
  }
  if (matches.length === 0) return { waiting: 'matches nothing' };

  // Pages often hide a <select> or a file input behind a widget of their own.
  const mayHide = purpose === 'select' || (purpose !== 'click' && matches[0].type === 'file');
  const shown = matches.find(isVisible) ?? (mayHide ? matches[0] : null);
  if (!shown) return { waiting: 'matches only hidden elements' };

  const element = ['fill', 'select'].includes(purpose) ? shown.control ?? shown : shown;
  if (purpose !== 'wait' && element.closest(':is(button, input, select, textarea):disabled')) {
    return { waiting: 'is disabled' };
  }
  return purposes[purpose](element);
}

// Lists what a person can use on a page. controls/control.h describes the result.
/**
 * @param {?Element} subject If given, only it is listed, with the rest of its form if it is a field.
 * @returns {{url: string, forms: object[], controls: object[], frames?: string[], subject?: number}}
 */
(subject) => {
  const MAX_FIELDS = 300;
  const MAX_BUTTONS = 200;
  const MAX_LINKS = 300;
  const MAX_OPTIONS = 500;
  const MAX_LABEL = 80;
  const MAX_MARKS = 300;
  const GROUP_DEPTH = 3; // how far above a field with no form its button may be
  const FIELD = 'input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea, ' +
    '[contenteditable]:not([contenteditable=false])';
  const BUTTON = 'button, summary, [role=button], input:is([type=submit], [type=button], [type=image])';
  const CONTROL = `${FIELD}, ${BUTTON}, a[href]`;
  const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [popover]';
  const REGIONS = [['dialog', DIALOG], ['main', 'main, [role=main], article'], ['footer', 'footer, [role=contentinfo]'],
    ['frame', 'header, nav, aside, [role=banner], [role=navigation], [role=complementary]']];
  // Frameworks number or hash these afresh on each load or in each release.
  const GENERATED = /\d{3}|[:«»]|^(ember|react|mui|radix|headlessui|el-id|mat-|rc[_-]|v-|ext-|f_|css-|sc-)|[a-z]\d+$|[-_]\d+([-_]|$)|\d[a-z]+\d|__\w{5}$/i;

  // A form's controls hide its properties of the same names.
  const attribute = (/** @type {Element} */ element, /** @type {string} */ name) =>
    Element.prototype.getAttribute.call(element, name) ?? '';
  const collapse = (/** @type {?string} */ text) => (text ?? '').replace(/\s+/g, ' ').trim();
  const quote = (/** @type {string} */ text) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\a ')}"`;
  const innerRoot = (/** @type {Element} */ element) => element.shadowRoot ?? element.contentDocument;
  /** @param {ParentNode} root @returns {ParentNode[]} */
  const rootsOf = (root) => [root, ...[...root.querySelectorAll('*')].map(innerRoot).filter(Boolean).flatMap(rootsOf)];
  const roots = rootsOf(document);
  const queryAll = (/** @type {string} */ css) => roots.flatMap((root) => [...root.querySelectorAll(css)]);

  /** The element and those around it, out of shadow roots and frames too. @param {Element} element @returns {Element[]} */
  function lineOf(element) {
    const above = element.parentElement ?? element.getRootNode().host ?? element.ownerDocument.defaultView?.frameElement;
    return above ? [element, ...lineOf(above)] : [element];
  }

  /** @param {Element} element @returns {boolean} */
  function isDrawn(element) {
    const box = element.getBoundingClientRect();
    return box.width > 0 && box.height > 0 && element.checkVisibility({ visibilityProperty: true });
  }

  /** Traps for robots are drawn, but off the page or clipped away. @param {Element} element @returns {boolean} */
  function isInSight(element) {
    const box = element.getBoundingClientRect();
    const clipsAway = (/** @type {Element} */ each) => (each.clientHeight < 2 || each.clientWidth < 2) &&
      !each.matches('html, body') && getComputedStyle(each).overflow === 'hidden';
    return isDrawn(element) && box.right + scrollX > 0 && box.bottom + scrollY > 0 && !lineOf(element).slice(1).some(clipsAway);
  }

  /** Pages draw their own boxes and menus over hidden real ones. @param {Element} element @returns {boolean} */
  const isShown = (element) => isInSight(element) ||
    (element.matches('select, [type=checkbox], [type=radio]') && Boolean(element.parentElement) && isInSight(element.parentElement));

  /** @param {Node} node @returns {string} */
  function wordsIn(node) {
    if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data : '';
    if (node.matches('select, textarea, script, style, [aria-hidden=true]')) return '';
    return node.matches('img') ? ` ${node.alt} ` : [...node.childNodes].map(wordsIn).join('');
  }

  /** The text just before a field, as in the cell to its left. @param {Element} field @returns {string} */
  function textBefore(field) {
    for (let node = field; node && !node.matches?.('form, body');) {
      if (!node.previousSibling) {
        node = node.parentElement;
        continue;
      }
      node = node.previousSibling;
      const isLastCell = node.matches?.('td') && node.previousElementSibling?.matches('th');
      if (node.matches?.(FIELD) || node.querySelector?.(FIELD)) {
        if (isLastCell) continue;
        return '';
      }
      const text = collapse(wordsIn(node));
      if (/[\p{L}\p{N}]/u.test(text)) return text.length <= MAX_LABEL && !node.matches?.(CONTROL) && !node.querySelector?.(BUTTON) ? text : '';
    }
    return '';
  }

  /** All that a person might call it, the likeliest first. @param {Element} element @returns {string[]} */
  function namesOf(element) {
    const texts = (/** @type {Iterable<?Element>} */ elements) => [...elements].filter(Boolean).map(wordsIn).join(' ');
    const ids = attribute(element, 'aria-labelledby').split(/\s+/).filter(Boolean);
    const isField = element.matches(FIELD);
    const stated = [texts(element.labels ?? []), texts(ids.map((id) => element.getRootNode().getElementById(id))),
      attribute(element, 'aria-label')];
    const own = isField ? '' : element.matches('input') ? element.value || element.alt : wordsIn(element);
    const beside = element.matches('[type=checkbox], [type=radio]') && element.nextSibling ? wordsIn(element.nextSibling) : '';
    const nearby = isField && !stated.some(collapse) ? collapse(beside) || textBefore(element) : '';
    const hint = attribute(element, 'placeholder') || attribute(element, 'aria-placeholder');
    const names = [own, ...stated, ...(element.closest('td') ? [nearby, hint] : [hint, nearby]), attribute(element, 'title')];
    return [...new Set(names.map((name) => collapse(name).replace(/^[\s*]+|[\s:：*]+$/g, '').slice(0, MAX_LABEL)).filter(Boolean))];
  }

  /** What the page's author called it and its icons. @param {Element} element @returns {string} */
  function marksOf(element) {
    const icons = element.matches('form') ? [] : [...element.querySelectorAll('svg, use, i, img, span')].slice(0, 4);
    return collapse([element, ...icons].flatMap((each) => ['name', 'id', 'class', 'data-testid', 'data-icon']
      .concat(each === element ? [] : ['href', 'xlink:href', 'src']).map((name) => attribute(each, name))).join(' ')).slice(0, MAX_MARKS);
  }

  /** @param {Element} element @returns {string[]} */
  function cluesOf(element) {
    const tag = element.localName;
    const id = attribute(element, 'id');
    const tests = ['name', 'data-testid', 'aria-label', 'placeholder', 'href', 'action', 'title', 'role', 'type']
      .concat(element.matches('input:is([type=submit], [type=button], [type=checkbox])') ? ['value'] : [])
      .filter((name) => attribute(element, name) && attribute(element, name).length <= MAX_LABEL && !/[{}]|\d{4}/.test(attribute(element, name)))
      .map((name) => `${tag}[${name}=${quote(attribute(element, name))}]`);
    const classes = attribute(element, 'class').split(/\s+/).filter((name) => /^[a-z][\w-]*$/i.test(name) && !GENERATED.test(name) &&
      !/active|focus|hover|open|visible|hidden|disabled|valid|pristine|touched|empty/i.test(name));
    return [...(/^[a-z][\w-]*$/i.test(id) && !GENERATED.test(id) ? [`#${id}`] : []), ...tests, ...classes.slice(0, 3).map((name) => `${tag}.${name}`)];
  }

  /** @param {Element} element @returns {Generator<string>} */
  function* candidates(element) {
    const own = cluesOf(element);
    yield* own;
    let path = element.localName;
    const line = lineOf(element).filter((each) => each.getRootNode() === element.getRootNode());
    for (const around of line.slice(1)) {
      for (const outer of cluesOf(around).slice(0, 2)) yield* [...own, element.localName].map((inner) => `${outer} ${inner}`);
    }
    for (const [depth, each] of line.slice(0, -1).entries()) {
      const place = `${each.localName}:nth-of-type(${[...each.parentElement.children].filter((other) => other.localName === each.localName).indexOf(each) + 1})`;
      path = depth ? `${place} > ${path}` : place;
      yield* cluesOf(line[depth + 1]).slice(0, 1).map((outer) => `${outer} > ${path}`);
    }
  }

  /** A step takes the first match that is drawn. @param {Element} element @param {Element[]} [group] @returns {string} */
  function selectorOf(element, group = [element]) {
    const text = collapse(element.textContent);
    const isOnly = (/** @type {Element[]} */ found) => group.every((each) => found.includes(each)) &&
      found.every((each) => group.includes(each) || (isDrawn(element) && !isDrawn(each)));
    const saysIt = (/** @type {Element} */ each) => collapse(each.textContent).toLowerCase().includes(text.toLowerCase());
    const byText = text && text.length <= MAX_LABEL && !/[{}\d]/.test(text) && !element.matches(FIELD) &&
      isOnly(queryAll(element.localName).filter(saysIt)) && `${element.localName}:has-text(${quote(text)})`;
    for (const css of candidates(element)) {
      if (byText && !/^(#|[\w-]+\[(name|data-testid|aria-label|href)=)/.test(css)) return byText;
      if (isOnly(queryAll(css))) return css;
    }
    return byText || `${element.localName} >> nth=${queryAll(element.localName).indexOf(element)}`;
  }

  const pointing = queryAll('[aria-controls], [popovertarget], [commandfor], [data-target], [data-bs-target]');

  /** What a person clicks to unfold the place of a hidden field. @param {Element} field @returns {?Element} */
  function openerOf(field) {
    const hidden = lineOf(field).filter((each) => !isInSight(each));
    const ids = hidden.map((each) => attribute(each, 'id')).filter(Boolean);
    const pointsAtIt = (/** @type {Element} */ each) => !each.matches(FIELD) && isInSight(each) &&
      ['aria-controls', 'popovertarget', 'commandfor', 'data-target', 'data-bs-target'].some((name) => ids.includes(attribute(each, name).replace(/^#/, '')));
    const heading = hidden.filter((each) => each.parentElement && isInSight(each.parentElement)).at(0)?.previousElementSibling;
    const isHandle = heading && isInSight(heading) && !heading.matches('a[href], input, label') && !submits(heading) &&
      !heading.querySelector(FIELD) && (heading.matches(BUTTON) || getComputedStyle(heading).cursor === 'pointer');
    return field.closest('details:not([open])')?.querySelector('summary') ?? pointing.find(pointsAtIt) ?? (isHandle ? heading : null);
  }

  /** @param {Element} element @returns {boolean} */
  function submits(element) {
    return Boolean(element.form) && ['submit', 'image'].includes(element.type);
  }

  /** @param {Element} element @returns {string} */
  function kindOf(element) {
    if (!element.matches(FIELD)) return element.matches(BUTTON) || /^(javascript:|#$|$)/.test(attribute(element, 'href')) ? 'button' : 'link';
    return element.matches('input') ? element.type : element.matches('select') ? 'select' : 'textarea';
  }

  /** @param {Element} element @returns {string} */
  function regionOf(element) {
    const line = lineOf(element);
    return REGIONS.find(([, css]) => line.some((each) => each.matches(css)))?.[0] ?? 'page';
  }

  /** Fields with no form belong with the nearest button. @param {Element} field @returns {Element} */
  function holderOf(field) {
    const line = lineOf(field).slice(1);
    const form = field.form ?? line.find((each) => each.matches('form, search, [role=search], [role=form]'));
    const isGroup = (/** @type {Element} */ each, /** @type {number} */ depth) => !each.matches('html, body') && each.querySelector(BUTTON) &&
      (depth < GROUP_DEPTH || each.querySelectorAll(FIELD).length > 1);
    return form ?? line.find(isGroup) ?? line.find((each) => each.matches('body'));
  }

  const usable = (/** @type {Element} */ element) => !element.matches(':disabled') || !element.matches(FIELD);
  const radiosWith = (/** @type {Element} */ field) => field.type === 'radio' && field.name
    ? [...field.getRootNode().querySelectorAll('[type=radio]')].filter((each) => each.name === field.name && each.form === field.form) : [field];
  const all = queryAll(CONTROL).filter(usable);
  const fields = all.filter((each) => each.matches(FIELD) && radiosWith(each)[0] === each).slice(0, MAX_FIELDS);
  const holders = [...new Set(fields.map(holderOf).filter(Boolean))];
  const formOf = (/** @type {Element} */ element) =>
    holders.indexOf(element.form ?? (element.matches(FIELD) ? holderOf(element) : lineOf(element).find((each) => holders.includes(each))));
  const others = all.filter((each) => !each.matches(FIELD));
  const buttons = others.filter((each) => kindOf(each) === 'button' && (isInSight(each) || submits(each)));
  const listed = new Set([...fields, ...buttons.filter(submits).slice(0, MAX_BUTTONS), ...buttons.slice(0, MAX_BUTTONS),
    ...others.filter((each) => kindOf(each) === 'link' && isDrawn(each)).slice(0, MAX_LINKS)]);

  /** @param {Element} field @returns {{value: string, label: string}[] | undefined} */
  function optionsOf(field) {
    const ofBox = (/** @type {HTMLInputElement} */ box) => ({ value: box.value, label: namesOf(box)[0] ?? box.value });
    if (field.matches('[type=radio], [type=checkbox]')) return radiosWith(field).map(ofBox);
    return field.matches('select') ? [...field.options].filter((option) => !option.disabled).slice(0, MAX_OPTIONS)
      .map((option) => ({ value: option.value, label: collapse(option.label) })) : undefined;
  }

  /** A box that suggests without saying so keeps the choice's id in a hidden field. @param {Element} field @returns {boolean} */
  function keepsAnId(field) {
    const around = lineOf(field).slice(1, GROUP_DEPTH).filter((each) => each.querySelectorAll(FIELD).length === 1 && !each.matches('form'));
    const beside = [field, ...around].map((each) => each.nextElementSibling);
    return attribute(field, 'autocomplete') === 'off' && !field.list &&
      [...around.flatMap((each) => [...each.querySelectorAll('input')]), ...beside].some((each) => each?.type === 'hidden' && !each.value);
  }

  /** @param {Element} field @returns {object} */
  function describeField(field) {
    const radios = radiosWith(field);
    const opener = isShown(field) ? null : openerOf(field);
    const group = field.type === 'radio' && field.closest('fieldset, [role=radiogroup]');
    const legend = group && (attribute(group, 'aria-label') || collapse(group.querySelector('legend')?.textContent));
    return {
      ...(field.type === 'radio' && { label: legend || textBefore(field.closest('label') ?? field).replace(/[\s:*]+$/, '') || field.name, names: [] }),
      selector: selectorOf(field, radios),
      name: attribute(field, 'name') || attribute(field, 'id'),
      options: optionsOf(field),
      chosen: field.matches('select') ? field.value : radios.find((each) => each.checked)?.value,
      autocomplete: attribute(field, 'autocomplete') || undefined,
      min: attribute(field, 'min') || undefined,
      max: attribute(field, 'max') || undefined,
      required: field.required || undefined,
      search: field.matches('[type=search], [role=searchbox], [enterkeyhint=search], [inputmode=search]') || undefined,
      suggests: (field.matches('[role=combobox], [aria-autocomplete=list], [aria-autocomplete=both], [role=combobox] > input') && !field.matches('select')) ||
        keepsAnId(field) || undefined,
      keepsId: keepsAnId(field) || undefined,
      readOnly: field.readOnly || undefined,
      opener: opener ? selectorOf(opener) : undefined,
    };
  }

  /** @param {Element} element @returns {object} */
  function describe(element) {
    const kind = kindOf(element);
    const [label = '', ...names] = namesOf(element);
    const common = { kind, label, names, marks: marksOf(element), form: formOf(element), region: regionOf(element), shown: isShown(element) };
    if (kind === 'button' && element.matches('a[href]')) Object.assign(common, { leadsTo: String(element.href) });
    if (kind === 'link') return { ...common, selector: `a[href=${quote(attribute(element, 'href'))}]`, href: String(element.href) };
    if (kind !== 'button') return { ...common, ...describeField(element) };
    return { ...common, selector: selectorOf(element), submits: submits(element) || undefined,
      expands: element.matches('summary, [aria-expanded=false], [aria-haspopup]:not([aria-haspopup=false]), [popovertarget]') || undefined };
  }

  /** @param {Element} holder @returns {object} */
  function describeForm(holder) {
    const isForm = holder.matches('form');
    return {
      label: collapse(attribute(holder, 'aria-label') || holder.querySelector('legend, h1, h2, h3')?.textContent).slice(0, MAX_LABEL),
      marks: marksOf(holder),
      method: isForm ? attribute(holder, 'method').toUpperCase() || 'GET' : undefined,
      action: isForm ? attribute(holder, 'action').split('?')[0] : undefined,
      search: lineOf(holder).some((each) => each.matches('search, [role=search]')) || undefined,
    };
  }

  if (subject) {
    const form = subject.matches(FIELD) ? formOf(subject) : -1;
    const belongs = (/** @type {Element} */ each) => each === subject || (form >= 0 && listed.has(each) && !each.matches('a') && formOf(each) === form);
    const members = all.includes(subject) ? all.filter(belongs) : [subject];
    return { url: location.href, forms: holders.map(describeForm), controls: members.map(describe), subject: members.indexOf(subject) };
  }
  return {
    url: location.href,
    forms: holders.map(describeForm),
    controls: all.filter((each) => listed.has(each)).map(describe),
    frames: queryAll('iframe, frame').filter((frame) => !frame.contentDocument && /^https?:/.test(frame.src) && isInSight(frame)).map((frame) => frame.src),
  };
}

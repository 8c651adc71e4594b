// Writes a document as HTML that tells what a person sees of it; html/drawn.h lists the marks. One
// walk judges each element, and a second writes it, since a hidden element is known to be unseen
// only once none of its descendants has shown itself.
/**
 * @param {{limit: number, isFrame: boolean, x: number, y: number}} options `x` and `y` are where a
 *   frame lies in the page.
 * @returns {{charset: string, start?: string, end?: string, hasRoom?: boolean, frames?: {x: number, y: number}[]}}
 *   The markup before and after the place for frames, if the document is HTML. The elements of
 *   those frames are left in `globalThis.seenFrames`, and what gather.js needs in `globalThis.sight`.
 */
({ limit, isFrame, x, y }) => {
  /**
   * @typedef {object} Look What was found of one node.
   * @property {Node} node
   * @property {Look[]} [children] Absent where nothing inside was judged.
   * @property {boolean} seen
   * @property {number} [letters] How much seen text it holds.
   * @property {DOMRect} [box]
   * @property {boolean} [struck]
   * @property {boolean} [sized] Its own style gives it room, as a virtual list's script does.
   * @property {boolean} [holdsSized] That is true of it or of something in it.
   * @property {boolean} [unjudged] It has no look of its own, as <head> and <option> have none.
   * @property {boolean} [bare] A slot that is nothing but its content.
   *
   * @typedef {object} Around What an element's ancestors do to it.
   * @property {boolean} [cut] One of them clips its content away.
   * @property {boolean} [trapped] Not even an absolute position leads out of that clip.
   * @property {boolean} [folded] It is in a closed <details>, and so has no place yet.
   */
  const SPECK_PX = 1.5;
  const FAR_INDENT_PX = -999;
  const REVEAL_LINE = 0.75; // scripts reveal an element once it is this far up the viewport
  const names = (/** @type {string} */ list) => new Set(list.split(' '));
  const VOID = names('area base br col embed hr img input link meta param source track wbr');
  const RAW = names('script style xmp iframe noembed noframes noscript plaintext');
  const REPLACED = names('img svg canvas video audio iframe frame embed object input progress meter');
  const UNJUDGED = names('head option optgroup');
  const VALUELESS = names('password file checkbox radio hidden submit reset button image');
  const MARK = /^sitecall-(unseen|struck|box|modal|src|more)$/;
  const HIDING = /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)[^;]*/gi;
  const SIZING = /(^|[\s;])((min-)?height|padding|margin|top|transform|--)[^;]*\d\d[\d.e+]*px/;
  const ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

  const charset = document.characterSet;
  const { body, documentElement: root } = document;
  if (!root || !/html/.test(document.contentType)) return { charset };

  // A form's controls hide its properties of the same names.
  const getter = (/** @type {Function} */ type, /** @type {string} */ name) =>
    Function.prototype.call.bind(Object.getOwnPropertyDescriptor(type.prototype, name).get);
  const attributesOf = getter(Element, 'attributes');
  const firstChildOf = getter(Node, 'firstChild');
  const page = document.scrollingElement ?? root;
  const pageLeft = getComputedStyle(body ?? root).direction === 'rtl' ? page.clientWidth - page.scrollWidth : 0;
  /** @type {Map<Element, {html?: string, added?: number, isCut: boolean}>} The lists that gather.js has scrolled. */
  const gathered = globalThis.gathered ?? new Map();
  const clearInView = new Set();
  /** @type {Look[]} */
  const dialogs = [];
  /** @type {Look[]} */
  const frames = [];

  /** @param {Node} node @returns {Node[]} */
  function ownChildren(node) {
    const children = [];
    for (let child = firstChildOf(node); child; child = child.nextSibling) children.push(child);
    return children;
  }

  /** The children as they are drawn. @param {Element} element @returns {Node[]} */
  function drawnChildren(element) {
    if (element.shadowRoot) return ownChildren(element.shadowRoot).filter((node) => node.localName !== 'style');
    if (element instanceof HTMLTemplateElement) return ownChildren(element.content);
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length ? assigned : ownChildren(element);
  }

  /** @param {Element} element @returns {Look[]} */
  const unslotted = (element) => (element.shadowRoot ? ownChildren(element) : [])
    .filter((node) => node instanceof Element && !node.assignedSlot)
    .map((node) => ({ node, seen: false }));

  /**
   * Whether a clear element is on its way in. Below the fold that cannot be watched, so it must be
   * set to move, and have no like in view that stays clear.
   * @param {Element} element @param {CSSStyleDeclaration} style @param {DOMRect} box
   * @returns {boolean}
   */
  function fadesIn(element, style, box) {
    const endsShown = (/** @type {Animation} */ animation) => animation.playState !== 'finished' &&
      Number(animation.effect.getKeyframes().at(-1)?.opacity) > 0;
    if (element.getAnimations().some(endsShown)) return true;
    const kind = `${element.localName} ${element.getAttribute('class')}`;
    if (box.bottom <= innerHeight * REVEAL_LINE) clearInView.add(kind);
    const moves = parseFloat(style.transitionDuration) > 0 || style.transform !== 'none' ||
      style.animationName !== 'none' || style.willChange !== 'auto';
    return moves && !clearInView.has(kind) && style.position !== 'fixed' &&
      (style.position !== 'absolute' || style.pointerEvents !== 'none');
  }

  /** @param {CSSStyleDeclaration} style @returns {boolean} */
  function isMasked(style) {
    if (/^(inset\((50|100)%|circle\(0(px|%)?[ )])/.test(style.clipPath)) return true;
    if (style.position !== 'absolute' && style.position !== 'fixed') return false;
    const [top, right, bottom, left] = style.clip.slice('rect('.length).split(',').map(parseFloat);
    return right - left < SPECK_PX || bottom - top < SPECK_PX;
  }

  /**
   * An element's own offset must have put it there: scrolling moves things off the page too.
   * @param {CSSStyleDeclaration} style @param {DOMRect} box @returns {boolean}
   */
  function isOffPage(style, box) {
    const isFixed = style.position === 'fixed';
    const movedBack = (/** @type {string[]} */ ...offsets) =>
      isFixed || offsets.some((name) => parseFloat(style[name]) < 0);
    if (box.width === 0 && box.height === 0) return false;
    return (box.right <= (isFixed ? 0 : pageLeft - scrollX) && box.left < 0 && movedBack('left', 'marginLeft')) ||
      (box.bottom <= (isFixed ? 0 : -scrollY) && box.top < 0 && movedBack('top', 'marginTop'));
  }

  /** @param {Around} around @param {CSSStyleDeclaration} style @param {DOMRect} [box] @returns {Around} */
  function clipping(around, style, box) {
    const clips = box && ((box.width < SPECK_PX && style.overflowX !== 'visible') ||
      (box.height < SPECK_PX && style.overflowY !== 'visible'));
    if (!clips && !around.cut) return around;
    const { position } = style;
    const stays = around.cut && position !== 'fixed' && (position !== 'absolute' || around.trapped);
    const cut = Boolean(clips || stays);
    return { ...around, cut, trapped: cut && ((stays && around.trapped) || position !== 'static') };
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {DOMRect} box @returns {boolean} */
  function mayBeModal(element, style, box) {
    if (box.left >= innerWidth || box.width === 0) return false;
    if (element.getAttribute('aria-modal') === 'true') return true;
    if (element.localName === 'dialog') return element.matches(':modal');
    return box.left <= 0 && box.top <= 0 && box.right >= root.clientWidth &&
      box.bottom >= innerHeight && style.position === 'fixed' && element.matches(':focus-within');
  }

  /** @param {Element} element @param {Around} around @returns {Look} */
  function judge(element, around) {
    const name = element.localName;
    if (UNJUDGED.has(name) || (name === 'input' && element.type === 'hidden')) {
      return { node: element, seen: true, unjudged: true };
    }
    const style = getComputedStyle(element);
    const { display } = style;
    const gone = { node: element, seen: false };
    if (display === 'none') return gone;

    const isPage = element === root || element === body;
    const isPlain = display === 'contents' || (display === 'inline' && !REPLACED.has(name));
    const box = isPlain || isPage || around.folded ? undefined : element.getBoundingClientRect();
    if (box && (style.contentVisibility === 'hidden' || isMasked(style) || isOffPage(style, box))) return gone;
    if (display !== 'contents' && !isPage && style.opacity === '0' &&
      !fadesIn(element, style, box ?? element.getBoundingClientRect())) return gone;

    const inside = clipping(around, style, box);
    const isShown = !inside.cut && style.visibility === 'visible';
    const showsText = isShown && parseFloat(style.fontSize) > 0 && parseFloat(style.textIndent) > FAR_INDENT_PX;
    const isFold = name === 'details' && !element.open;
    const look = {
      node: element,
      seen: isPage || (REPLACED.has(name) ? isShown : showsText),
      letters: 0,
      box,
      struck: style.textDecorationLine.includes('line-through'),
      bare: name === 'slot' && display === 'contents',
    };
    look.sized = look.holdsSized = SIZING.test(element.getAttribute('style') ?? '');
    if (box && isShown && mayBeModal(element, style, box)) dialogs.push(look);
    if (box && isShown && /^i?frame$/.test(name) && Math.min(box.width, box.height) >= SPECK_PX) frames.push(look);
    if (RAW.has(name) || name === 'textarea') return look;

    look.children = drawnChildren(element).map((node) => {
      if (node instanceof Text) return { node, seen: showsText, letters: showsText ? node.data.trim().length : 0 };
      if (!(node instanceof Element)) return { node, seen: false };
      return judge(node, isFold && node.localName !== 'summary' ? { ...inside, folded: true } : inside);
    }).concat(unslotted(element));
    for (const child of look.children) {
      look.seen ||= child.seen && !child.unjudged;
      look.letters += child.letters ?? 0;
      look.holdsSized ||= child.holdsSized;
    }
    return look;
  }

  const whole = judge(root, {});
  // An application may be one fixed element, which then covers nothing.
  const modals = dialogs.filter((look) => look.letters < whole.letters ||
    look.node.matches(':modal, [aria-modal=true]'));
  const modal = modals.findLast((look) => look.node.matches(':focus-within')) ?? modals.at(-1);
  const escape = (/** @type {string} */ text, /** @type {RegExp} */ pattern) =>
    text.replace(pattern, (character) => ESCAPES[character]);
  const escapeText = (/** @type {string} */ text) => escape(text, /[&<>]/g);
  let html = '';
  let framesAt = -1;

  /** What a control holds now. Null removes an attribute. @param {Element} element @returns {Object<string, ?string>} */
  function liveState(element) {
    if (element instanceof HTMLOptionElement) return { selected: element.selected ? '' : null };
    if (!(element instanceof HTMLInputElement)) return {};
    if (element.type === 'password' || /password/.test(element.autocomplete)) return { value: null };
    if (element.type === 'checkbox' || element.type === 'radio') return { checked: element.checked ? '' : null };
    return VALUELESS.has(element.type) || element.value === element.defaultValue ? {} : { value: element.value };
  }

  /** @param {Look} look @returns {?number[]} */
  function placeOf({ node, box }) {
    if (node === root) return [0, 0, innerWidth, innerHeight];
    if (node === body) return [x, y, page.scrollWidth, page.scrollHeight];
    return box ? [box.x + scrollX + x, box.y + scrollY + y, box.width, box.height] : null;
  }

  /** Whether a grid says that it has rows after those in it. @param {Element} element @returns {boolean} */
  function countsMore(element) {
    const count = Number(element.getAttribute('aria-rowcount'));
    const rows = count > 0 ? [...element.querySelectorAll('tr, [role=row]')] : [];
    const added = rows.length ? [...gathered].reduce((sum, [holder, list]) => sum + (element.contains(holder) && list.added || 0), 0) : 0;
    return rows.length > 0 && rows.length + added < count && !rows.some((row) => row.ariaRowIndex >= count);
  }

  /** @param {Look} look @returns {Object<string, ?string>} */
  function marksOf(look) {
    const { node } = look;
    if (!look.seen) return { 'sitecall-unseen': '' };
    if (look.unjudged) return {};
    const hasPicture = node instanceof HTMLImageElement && node.complete && node.naturalWidth > 1 &&
      /^https?:/.test(node.currentSrc);
    return {
      hidden: null,
      style: node.getAttribute('style')?.replace(HIDING, '$1') ?? null,
      'sitecall-box': placeOf(look)?.map(Math.round).join(' ') ?? null,
      'sitecall-struck': look.struck ? '' : null,
      'sitecall-modal': look === modal && !isFrame ? '' : null,
      'sitecall-more': gathered.get(node)?.isCut ? 'undrawn' : countsMore(node) ? 'counted' : null,
      'sitecall-src': hasPicture ? node.currentSrc : null,
    };
  }

  /** @param {Element} element @param {Object<string, ?string>} changes @returns {string} */
  function attributes(element, changes) {
    const written = (/** @type {string} */ name, /** @type {string} */ value) => ` ${name}="${escape(value, /[&<>"]/g)}"`;
    let text = '';
    for (const { name, value } of attributesOf(element)) {
      if (Object.hasOwn(changes, name) || MARK.test(name)) continue;
      const isLink = isFrame && (name === 'href' || name === 'src') && URL.canParse(value, document.baseURI);
      text += written(name, isLink ? new URL(value, document.baseURI).href : value);
    }
    for (const name in changes) text += changes[name] === null ? '' : written(name, changes[name]);
    return text;
  }

  /** @param {Look} look @param {boolean} isMarked Whether the marks of its children count. */
  function writeContent({ node, children }, isMarked) {
    if (gathered.get(node)?.html) html += gathered.get(node).html;
    else if (node instanceof HTMLTextAreaElement) html += `\n${escapeText(node.value)}`;
    else if (node instanceof HTMLElement && RAW.has(node.localName)) html += node.textContent.replaceAll(`</${node.localName}`, `<\\/${node.localName}`);
    else if (children) children.forEach((child) => write(child, isMarked));
    else drawnChildren(node).map((child) => ({ node: child })).concat(unslotted(node)).forEach((child) => write(child, false));
  }

  /** @param {Look} look @param {boolean} isMarked False inside what is unseen or was not judged. */
  function write(look, isMarked) {
    const { node } = look;
    if (html.length > limit) return;
    if (node instanceof Text) {
      // Only an element can bear a mark, and this text's own element shows something else.
      const isLoose = isMarked && !look.seen && node.data.trim();
      html += isLoose ? `<sitecall-text sitecall-unseen="">${escapeText(node.data)}</sitecall-text>` : escapeText(node.data);
    } else if (look.bare && look.seen) {
      writeContent(look, isMarked);
    } else if (node instanceof Element) {
      const name = node.localName === 'sitecall-frame' ? 'div' : node.localName;
      html += `<${name}${attributes(node, { ...liveState(node), ...(isMarked && marksOf(look)) })}>`;
      if (VOID.has(name)) return;
      writeContent(look, isMarked && look.seen);
      if (node === body) framesAt = html.length;
      html += `</${name}>`;
    }
  }

  /** @param {Look} look @param {number} scrolled How far its box has been scrolled. @returns {string} */
  function markup(look, scrolled) {
    html = '';
    y += scrolled;
    write(look, true);
    y -= scrolled;
    return html;
  }

  if (isFrame) {
    const content = whole.children?.find((look) => look.node === body && look.seen);
    const place = [x, y, innerWidth, innerHeight].map(Math.round).join(' ');
    if (!content) return { charset };
    html = `<sitecall-frame src="${escape(location.href, /[&<>"]/g)}" sitecall-box="${place}">`;
    writeContent(content, true);
    html += '</sitecall-frame>';
  } else {
    html = document.doctype ? '<!DOCTYPE html>' : '';
    write(whole, true);
    // A parser drops whatever follows a frameset, so its frames get a body to stand in.
    if (body?.localName === 'frameset') html = html.replace(/(<\/?)frameset\b/g, '$1div'.padEnd('$1frameset'.length));
  }
  globalThis.seenFrames = frames.map((look) => look.node);
  globalThis.sight = { whole, markup, lookAt: (/** @type {Element} */ element) => judge(element, {}) };
  if (framesAt < 0) framesAt = html.length;
  // Half of a surrogate pair, as a script's cut of a text leaves, has no form in UTF-8.
  const clean = (/** @type {string} */ text) => text.toWellFormed();
  return {
    charset,
    start: clean(html.slice(0, Math.min(framesAt, limit + 1))),
    end: clean(html.slice(framesAt, limit + 1)),
    hasRoom: Boolean(whole.holdsSized),
    frames: frames.map(placeOf).map(([left, top]) => ({ x: left, y: top })),
  };
}

// Asks timers.js how the page stands. A document that lacks it has no scripts of a site.
(/** @type {object} */ question) => window[Symbol.for('report')]?.(question) ?? { loaded: true }

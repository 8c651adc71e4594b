// Whether the page has nothing scheduled for the next `horizon` milliseconds. See timers.js.
({ horizon }) => window[Symbol.for('isStill')]?.(horizon) ?? false

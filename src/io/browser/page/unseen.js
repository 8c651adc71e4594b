// Runs before the scripts of a guarded page or worker, and takes away the ways of sending that the
// browser does not let anyone hold.
() => {
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport']) {
    // A worker gets some of these only later, so deleting them would not do.
    Object.defineProperty(globalThis, name, { value: undefined, writable: false, configurable: false });
  }
}

// Starts one request, and reads its answer to the end. The recorder sees how that goes.
({ url, method, body }) => {
  const bytes = body ? Uint8Array.from(atob(body), (letter) => letter.charCodeAt(0)) : undefined;
  fetch(url, { method, body: bytes, credentials: 'include', cache: 'default' })
    .then((answer) => answer.body?.pipeTo(new WritableStream()))
    .catch(() => {});
  return true;
}

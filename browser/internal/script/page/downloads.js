// Chromium drops all but ten of the downloads that a page begins within a second. This paces them.

/* exported watchDownloads */

function watchDownloads() {
  const BURST = 10;
  const PAUSE_MS = 1100;
  const { createObjectURL, revokeObjectURL } = URL;
  const load = window.fetch.bind(window);
  /** @type {number[]} */
  let begun = [];
  let queue = Promise.resolve();
  let waiting = 0;
  let isResending = false;
  let wasTouched = false;

  /** Returns how long the next download has to wait. */
  function delay() {
    begun = begun.slice(-BURST);
    return begun.length < BURST ? 0 : begun[0] + PAUSE_MS - performance.now();
  }

  /** @type {(address: string, name: string, content: Promise<Blob | null> | null) => Promise<void>} */
  async function resend(address, name, content) {
    const blob = await content;
    await new Promise((resolve) => setTimeout(resolve, delay()));
    const link = Object.assign(document.createElement("a"), { href: blob ? createObjectURL(blob) : address, download: name });
    isResending = true;
    link.click();
    [isResending, waiting] = [false, waiting - 1];
    if (blob) revokeObjectURL(link.href);
  }

  /** @type {any} */ (window).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    if (typeof event.downloadRequest !== "string") return;
    if (isResending || (waiting === 0 && delay() <= 0)) return void begun.push(performance.now());
    event.preventDefault();
    event.stopImmediatePropagation();
    const { url } = event.destination;
    // A page may revoke the address right after its click.
    const content = url.startsWith("blob:") ? load(url).then((reply) => reply.blob(), () => null) : null;
    waiting++;
    queue = queue.then(() => resend(url, event.downloadRequest, content));
  });
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, (event) => (wasTouched ||= event.isTrusted), true);

  return { wasTouched: () => wasTouched };
}

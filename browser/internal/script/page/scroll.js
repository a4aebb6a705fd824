// Steps through the document and its scroll panes, a screen at a time.

/* exported createScroller */

/**
 * @param {ReturnType<typeof watchActivity>} activity
 * @param {ReturnType<typeof createCapture>} capture
 */
function createScroller(activity, capture) {
  const MAX_PANES = 5;
  const SMALLEST_PANE_PX = 100;
  // After this many screens without a change, the rest is skipped.
  const QUIET_STEPS = 60;

  /** @type {Element[]} */
  let panes = [];
  /** @type {Element} */
  let pane;
  /** @type {ReturnType<typeof createRowRecorder>} */
  let recorder;
  let hasReactive = false;
  let quietSteps = 0;
  let height = 0;

  const overflows = (/** @type {Element} */ element) => element.scrollHeight > element.clientHeight + 1;
  const atEnd = () => pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 2;

  /**
   * @param {ParentNode} root
   * @returns {Element[]}
   */
  function panesIn(root) {
    return Array.from(root.querySelectorAll("*")).flatMap((element) => {
      hasReactive ||= Reflect.get(element, "loading") === "lazy" || activity.deferrals.hasScrollHandler(element);
      const isPane =
        element.clientHeight >= SMALLEST_PANE_PX &&
        overflows(element) &&
        !element.matches("html, pre, textarea, select") &&
        /auto|scroll/.test(getComputedStyle(element).overflowY);
      return [...(isPane ? [element] : []), ...(element.shadowRoot ? panesIn(element.shadowRoot) : [])];
    });
  }

  /** @param {number} top */
  async function scrollTo(top) {
    pane.scrollTo({ top, behavior: "instant" });
    await activity.nextFrame();
  }

  return {
    /** Finds what can be scrolled, the document first and then the largest panes. */
    countPanes() {
      const page = document.scrollingElement;
      const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight;
      hasReactive = false;
      const inner = panesIn(document).filter((element) => element !== page);
      panes = [...(page && overflows(page) && page.clientHeight >= SMALLEST_PANE_PX ? [page] : []), ...inner.sort((a, b) => area(b) - area(a))];
      return { count: Math.min(panes.length, MAX_PANES), reacts: hasReactive || activity.watchesScroll() };
    },

    /** @param {number} index */
    choosePane(index) {
      activity.listeners.delete(recorder?.notice);
      pane = panes[index];
      recorder = createRowRecorder(capture, pane);
      activity.listeners.add(recorder.notice);
      [quietSteps, height] = [0, pane.scrollHeight];
      return true;
    },

    /** Moves one screen down, or at the end nudges the page into noticing that it is there. */
    async step() {
      const before = activity.sample().changes;
      const [top, stirs] = [pane.scrollTop, activity.deferrals.stirs()];
      if (atEnd()) await scrollTo(top - pane.clientHeight / 2);
      await scrollTo(quietSteps > QUIET_STEPS ? pane.scrollHeight : top + pane.clientHeight * 0.9);
      const { changes, pending, imminent } = activity.sample();
      quietSteps = changes === before ? quietSteps + 1 : 0;
      const isIdle = changes === before && !pending && !activity.deferrals.isUnfollowed() && activity.deferrals.stirs() === stirs;
      return { atEnd: atEnd() || pane.scrollTop === top, isIdle, waiting: imminent || (pending && recorder.hasLists()) };
    },

    /** Takes in what the last step brought. */
    async review() {
      const grew = pane.scrollHeight - height;
      height = pane.scrollHeight;
      // The rows that a newly found list has dropped can only be had by going back.
      const rewound = recorder.record();
      if (rewound) await scrollTo(0);
      return { rewound, grew: grew > (atEnd() ? 0 : 4), grewMuch: grew > pane.clientHeight / 2, changing: quietSteps < 3 };
    },
  };
}

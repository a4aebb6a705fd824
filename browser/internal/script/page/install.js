// Puts the other scripts together under one hidden property of the window.

/* exported install */

function install() {
  const key = Symbol.for("awr");
  if (key in window) return;
  const ticks = watchTicks();
  const activity = watchActivity(ticks.notice);
  const history = watchHistory(activity);
  const capture = createCapture(history.isSecret);
  activity.rootListeners.add((root) => capture.closedRoots.set(root.host, root));
  const clipboard = createClipboard(activity, history.isSecret);
  const view = createView(capture, history, ticks, clipboard);
  const downloads = watchDownloads();
  const unheard = watchUnheard(activity, downloads.wasTouched);
  const { stringify } = JSON;
  /** @type {Record<string, (argument: any) => unknown>} */
  const methods = {
    isParsed: () => document.readyState !== "loading",
    sample: activity.sample,
    finish: activity.finish,
    needs: () => ({ isWhole: activity.isWhole(), wasTouched: downloads.wasTouched(), unheard: unheard() }),
    looksUnfinished: activity.looksUnfinished,
    capture: () => capture.page(),
    leave: () => (location.replace("about:blank"), true),
    storage: useStorage,
    ...view.methods,
    signInState,
    ...downloads,
    ...createScroller(activity, capture),
  };
  activity.deferrals.begin();
  Object.defineProperty(window, key, {
    value: {
      call: async (/** @type {string} */ name, /** @type {unknown} */ argument) => stringify(await methods[name](argument)),
      element: view.element,
      describe: (/** @type {Element} */ element) => stringify(view.describe(element)),
      describeAll: view.describeAll,
      sight: view.sight,
      isOwnCover,
      mayMove: activity.mayMove,
      expectFrame: activity.deferrals.expectFrame,
      clipboard,
      isSecret: history.isSecret,
      markSecret: history.markSecret,
      markFrame: (/** @type {Element} */ element, /** @type {string} */ marker) => capture.frames.set(element, marker),
    },
  });
}

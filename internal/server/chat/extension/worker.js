// A click on the toolbar's icon opens the side panel.
/** @type {any} */ (globalThis).chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });

// The live view's own page.

import { Screen } from "./screen.js";

const byID = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const screen = new Screen(byID("live"), (inputs) => fetch("input", { method: "POST", body: JSON.stringify(inputs) }), byID("done"));
const scenes = new EventSource("scenes");

/** @type {(id: string, words: string) => void} Leaves what is there alone, since a screen reader would say it again. */
const say = (id, words) => void (byID(id).textContent === words || (byID(id).textContent = words));

byID("done").addEventListener("click", () => screen.send({ kind: "done" }));
scenes.addEventListener("message", (event) => {
  const scene = JSON.parse(event.data);
  say("message", scene.message);
  say("warning", scene.warning ?? "");
  say("done", scene.warning ? "Leave anyway" : "Done");
  screen.show(scene);
});
scenes.addEventListener("error", () => say("message", "The connection is lost. Trying again…"));
scenes.addEventListener("end", (event) => {
  scenes.close();
  say("message", `${JSON.parse(event.data).message} You can close this page.`);
  byID("live").replaceChildren();
  for (const id of ["warning", "done"]) byID(id).remove();
});

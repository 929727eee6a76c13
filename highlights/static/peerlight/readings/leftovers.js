// On every page of a course, sends the highlights that a reader could not. A reader's own outbox does that there.

import { Outbox } from "./outbox.js";

if (!document.getElementById("reader")) {
  const isListed = document.querySelector("[data-lists-highlights]");
  new Outbox({ onState: (state) => state === "saved" && isListed && location.reload() }).flush();
}

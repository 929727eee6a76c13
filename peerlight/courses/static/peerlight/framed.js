// In a page that an LMS or a host site frames. Canvas and our own embeds follow its height; the others keep theirs.

const LEAST_HEIGHT = 400;
// Past this the page scrolls in its frame, so that a long reading's toolbar stays in view.
const MOST_HEIGHT = 1400;

new ResizeObserver(() => {
  const height = Math.min(Math.max(Math.ceil(document.body.getBoundingClientRect().height), LEAST_HEIGHT), MOST_HEIGHT);
  if (parent !== window) parent.postMessage({ subject: "lti.frameResize", height }, "*");
}).observe(document.body);

// A new window does not share the frame's cookie, so it is given a visit of its own.
const ticketUrl = document.body.dataset.windowTicket;
async function openWindow(event) {
  const link = event.target.closest("a");
  const isForWindow = link?.target === "_blank" || event.ctrlKey || event.metaKey || event.shiftKey || event.button === 1;
  if (!ticketUrl || !isForWindow || event.button > 1 || link?.origin !== location.origin) return;
  event.preventDefault();
  const opened = window.open();
  const response = await fetch(`${ticketUrl}?${new URLSearchParams({ to: link.pathname + link.search })}`);
  opened.location = response.ok ? new URL((await response.json()).url, location.href) : link.href;
}
document.addEventListener("click", openWindow);
document.addEventListener("auxclick", openWindow);

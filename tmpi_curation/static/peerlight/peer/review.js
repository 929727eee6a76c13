// A browser scrolls only the focused radio button into view, which can leave the end of its explanation under the bar.

document.addEventListener("focusin", ({ target }) => {
  if (target.matches(".backing :focus-visible")) target.closest(".flaggable")?.scrollIntoView({ block: "nearest" });
});

// In a host's page: keeps each embed as tall as what it shows.

addEventListener("message", ({ data, origin, source }) => {
  if (origin !== location.origin || data?.subject !== "lti.frameResize") return;
  const frames = [...document.querySelectorAll("iframe[data-peerlight]")];
  frames.find((frame) => frame.contentWindow === source)?.setAttribute("height", data.height);
});

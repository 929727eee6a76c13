// The pages that pass a launch or an answer between Peerlight and the LMS.

const PATIENCE_MILLISECONDS = 3000;

// LTI's platform storage. Only the LMS's own origin is asked or believed, or any site could vouch for a launch.
function askStorage({ target, origin, key }, subject, fields = {}) {
  return new Promise((resolve, reject) => {
    const host = window.opener ?? window.parent;
    const frame = target === "_parent" ? host : host.frames[target];
    const id = crypto.randomUUID();
    addEventListener("message", ({ data, origin: sender }) => {
      if (sender !== origin || data?.message_id !== id || data.subject !== `${subject}.response`) return;
      if (data.error) reject(data.error);
      else resolve(data.value);
    });
    setTimeout(reject, PATIENCE_MILLISECONDS);
    frame.postMessage({ subject, message_id: id, key, ...fields }, origin);
  });
}

const steps = {
  async store(element) {
    await askStorage(element.dataset, "lti.put_data", { value: element.dataset.value });
    location.replace(element.dataset.next);
  },
  async fetch(form) {
    form.elements.proof.value = (await askStorage(form.dataset, "lti.get_data").catch(() => "")) ?? "";
    form.submit();
  },
  async submit(form) {
    form.submit();
  },
  async close() {
    (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
  },
};

const element = document.querySelector("[data-step]");
// If a step fails, the page's own button is the way on.
if (element) steps[element.dataset.step](element).catch(() => {});

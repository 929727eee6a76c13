// Small helpers for talking to the server from a page.

// A redirect is not followed: it leads to the sign-in page, which may be on another site.
export function send(url, form, fields, options = {}) {
  const body = new URLSearchParams(fields);
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  return fetch(url, { method: "POST", body, redirect: "manual", ...options });
}

export async function post(url, form, fields) {
  const response = await send(url, form, fields);
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
  return response;
}

export function debounce(action, milliseconds) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(() => action(...values), milliseconds);
  };
}

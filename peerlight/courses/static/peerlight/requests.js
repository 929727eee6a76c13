// Small helpers for talking to the server from a page.

export async function post(url, form, fields) {
  const body = new URLSearchParams(fields);
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  const response = await fetch(url, { method: "POST", body });
  // A redirect here is the sign-in page.
  if (!response.ok || response.redirected) throw new Error(`The server answered ${response.status}`);
  return response;
}

export function debounce(action, milliseconds) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(() => action(...values), milliseconds);
  };
}

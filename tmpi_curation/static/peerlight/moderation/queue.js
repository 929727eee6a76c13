// Keyboard shortcuts for a list to tick and decide on. They act only while the focus is inside it.

const form = document.querySelector("[data-queue]");

if (form) {
  const boxes = [...form.querySelectorAll("li [type=checkbox]")];
  const tickAll = form.querySelector("[data-key=a]");
  tickAll.hidden = form.querySelector("[data-shortcuts]").hidden = false;
  tickAll.addEventListener("click", () => boxes.forEach((box) => (box.checked = true)));
  boxes[0].focus({ preventScroll: true });

  form.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.type === "text") return;
    const key = event.key.toLowerCase();
    const current = event.target.closest("li")?.querySelector("[type=checkbox]");
    const button = /^[a-z]$/.test(key) && form.querySelector(`[data-key=${key}]`);
    if (key === "j" || key === "k") boxes[boxes.indexOf(current) + (key === "j" ? 1 : -1)]?.focus();
    else if (key === "x") current?.click();
    else if (button) {
      if (current && !boxes.some((box) => box.checked)) current.checked = true;
      button.click();
    } else return;
    event.preventDefault();
  });
}

// Buttons that tick or untick every row of a chapter or a book.

for (const button of document.querySelectorAll("[data-tick-all]")) {
  const boxes = [...button.closest("[data-tick-group]").querySelectorAll(".rows [type=checkbox]")];
  button.hidden = false;
  button.addEventListener("click", () => {
    const tick = boxes.some((box) => !box.checked);
    for (const box of boxes) box.checked = tick;
  });
}

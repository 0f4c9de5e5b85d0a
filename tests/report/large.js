has("#shown", "1–50 of 65,535");
same(document.querySelectorAll("*").length < 2000, true);
one("#next").click();
same(texts("#rows a")[0], "0.0033");
enter("search", "0.abc");
has("#shown", "1–16 of 16");

// Each block of the map holds its 4,096 codes in 64 rows.
for (const [block, column, row, code] of [
  [1, 1, 0, "0.0001"],
  [8, 0, 28, "0.77"],
  [16, 63, 63, "0.ffff"],
]) {
  const canvas = one(`#map :nth-child(${block}) canvas`);
  const { left, top, width } = canvas.getBoundingClientRect();
  const at = (index) => ((index + 0.5) * width) / 64;
  canvas.dispatchEvent(
    new PointerEvent("click", { clientX: Math.round(left + at(column)), clientY: Math.round(top + at(row)) }),
  );
  await plotted(code);
}

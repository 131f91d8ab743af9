// The page's policy forbids eval and added styles, so Vega interprets expressions (`ast`).
vegaEmbed("#chart", JSON.parse(document.getElementById("content").textContent), {
  mode: "vega-lite",
  ast: true,
  renderer: "svg",
  actions: false,
  defaultStyle: false,
  logLevel: 1,
  tooltip: { disableDefaultStyle: true },
});

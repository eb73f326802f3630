// Draws every <figure>, with a legend that shows and hides series, and a button that saves it.
"use strict";

function button(className, text, onClick) {
  const element = document.createElement("button");
  Object.assign(element, { type: "button", className, textContent: text, onclick: onClick });
  return element;
}

function swatch(series, isBar) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 56, height: 28 });
  const ctx = canvas.getContext("2d");
  ctx.scale(2, 2);
  ctx.strokeStyle = ctx.fillStyle = series.colour;
  if (isBar) {
    ctx.fillRect(6, 1, 20, 12);
    return canvas;
  }
  ctx.lineWidth = 1.5;
  ctx.setLineDash(dashes[series.dash]);
  ctx.moveTo(0, 7);
  ctx.lineTo(28, 7);
  ctx.stroke();
  ctx.setLineDash([]);
  ctx.fillStyle = markerFill(series);
  Chart.helpers.drawPoint(ctx, { ...markers[series.marker], borderWidth: 1.5 }, 14, 7);
  return canvas;
}

function buildLegend(legend, figure, chart) {
  const atFirst = figure.series.map(({ hidden }) => hidden);
  const hide = (isHidden) => {
    figure.series.forEach((series, i) => {
      series.hidden = chart.data.datasets[i].hidden = isHidden(series, i);
      keys[i].setAttribute("aria-pressed", !series.hidden);
    });
    chart.update();
  };
  const keys = figure.series.map((series, index) => {
    const toggle = () => hide((other) => other.hidden !== (other === series));
    const key = button(atFirst[index] ? "key extra" : "key", series.name, toggle);
    key.title = "Show or hide";
    key.prepend(swatch(series, figure.bars.length > 0));
    key.setAttribute("aria-pressed", !series.hidden);
    return key;
  });
  legend.append(...keys);
  if (atFirst.includes(true)) {
    const showAll = `Show all ${keys.length}`;
    const more = button("link", showAll, () => {
      const all = legend.classList.toggle("all");
      more.textContent = all ? "Show fewer" : showAll;
      hide((_, i) => !all && atFirst[i]);
    });
    legend.append(more);
  }
}

// The saved image is drawn afresh: it needs its title and legend inside, at a size for slides.
function imageOf(figure) {
  const config = chartConfig({ ...figure, series: figure.series.filter(({ hidden }) => !hidden) });
  Object.assign(config.options, { responsive: false, layout: { padding: 16 } });
  Object.assign(config.options.plugins, {
    title: { display: true, text: figure.title, font: { size: 16 }, padding: { bottom: 26 } },
    legend: { position: "bottom", labels: { usePointStyle: true, padding: 14 } },
  });
  const canvas = Object.assign(document.createElement("canvas"), {
    width: 900,
    height: Math.max(560, 160 + 20 * figure.bars.length),
  });
  const chart = new Chart(canvas, config);
  const image = chart.toBase64Image();
  chart.destroy();
  return image;
}

function save(figure) {
  const link = document.createElement("a");
  Object.assign(link, { href: imageOf(figure), download: `${figure.slug}.png` }).click();
}

for (const element of document.querySelectorAll("figure")) {
  const figure = JSON.parse(element.querySelector("script").textContent);
  if (figure.bars.length) element.style.setProperty("--bars", figure.bars.length);
  element.classList.toggle("bars", figure.bars.length > 0);
  element.classList.toggle("wide", figure.isMap);
  const chart = new Chart(element.querySelector("canvas"), chartConfig(figure));
  buildLegend(element.querySelector(".legend"), figure, chart);
  element.querySelector("figcaption").append(button("link", "Save PNG", () => save(figure)));
}

// Chart.js follows its container's size only after the page has been laid out for paper.
matchMedia("print").addEventListener("change", () => {
  Object.values(Chart.instances).forEach((chart) => chart.resize());
});

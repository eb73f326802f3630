// Chart.js plugins for what it does not draw itself.
"use strict";

// A white ground, so that a saved image is not transparent.
const paper = {
  id: "paper",
  beforeDraw({ ctx, width, height }) {
    ctx.save();
    ctx.fillStyle = "#fff";
    ctx.fillRect(0, 0, width, height);
    ctx.restore();
  },
};

// A whisker through each point that has an interval.
const intervals = {
  id: "intervals",
  beforeDatasetDraw({ ctx, data, scales, chartArea }, { index }) {
    const dataset = data.datasets[index];
    const height = (value) =>
      Math.min(chartArea.bottom, Math.max(chartArea.top, scales.y.getPixelForValue(value)));
    ctx.save();
    ctx.strokeStyle = dataset.borderColor;
    ctx.lineWidth = 1;
    ctx.beginPath();
    for (const point of dataset.data.filter(({ low, high }) => low < high)) {
      const x = scales.x.getPixelForValue(point.x);
      for (const y of [height(point.low), height(point.high)]) {
        ctx.moveTo(x - 3, y);
        ctx.lineTo(x + 3, y);
      }
      ctx.moveTo(x, height(point.low));
      ctx.lineTo(x, height(point.high));
    }
    ctx.stroke();
    ctx.restore();
  },
};

// A labelled vertical line, such as the crossover.
const markAt = (mark) => ({
  id: "mark",
  beforeDatasetsDraw({ ctx, scales, chartArea }) {
    const x = scales.x.getPixelForValue(mark.x);
    ctx.save();
    ctx.strokeStyle = ctx.fillStyle = "#1c2430";
    ctx.setLineDash([4, 3]);
    ctx.beginPath();
    ctx.moveTo(x, chartArea.top - 2);
    ctx.lineTo(x, chartArea.bottom);
    ctx.stroke();
    ctx.font = `600 12px ${Chart.defaults.font.family}`;
    ctx.textAlign = "center";
    const half = ctx.measureText(mark.label).width / 2;
    const centre = Math.min(chartArea.right - half, Math.max(chartArea.left + half, x));
    ctx.fillText(mark.label, centre, chartArea.top - 6);
    ctx.restore();
  },
});

// The first size of each band of a map, where it fits.
const bandLabels = {
  id: "bandLabels",
  afterDatasetDraw({ ctx, data }, { index, meta }) {
    ctx.save();
    ctx.fillStyle = "#fff";
    ctx.font = `600 12px ${Chart.defaults.font.family}`;
    ctx.textBaseline = "middle";
    meta.data.forEach((band, i) => {
      const text = formats.count(data.datasets[index].data[i].first);
      if (ctx.measureText(text).width + 8 < band.width) ctx.fillText(text, band.base + 4, band.y);
    });
    ctx.restore();
  },
};

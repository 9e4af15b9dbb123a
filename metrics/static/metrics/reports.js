// Printing, the filters and the threshold slider.
const SVG = "http://www.w3.org/2000/svg";

document.querySelector("[data-print]")?.addEventListener("click", () => print());

const filters = document.getElementById("filters");
const field = document.getElementById("field");
field?.addEventListener("change", () => filters.requestSubmit());
// The chosen field belongs to the type that is being left.
filters?.elements.document_type.addEventListener("change", () => field && (field.value = ""));

// A date input reports a change after every digit of a typed year, so typed dates wait until left.
for (const input of filters?.querySelectorAll("input[type=date]") ?? []) {
  let typing = false;
  input.addEventListener("keydown", () => (typing = true));
  input.addEventListener("pointerdown", () => (typing = false));
  input.addEventListener("change", (event) => typing && event.stopPropagation());
  input.addEventListener("blur", () => input.value !== input.defaultValue && filters.requestSubmit());
}

// Empty filters stay out of the address, which people copy and send.
filters?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

const slider = document.getElementById("threshold");
if (slider) {
  const stops = JSON.parse(document.getElementById("stops").textContent);
  const stats = document.querySelectorAll(".stat");
  const charts = [...document.querySelectorAll(".follows-slider svg[data-plot]")];
  const cursors = charts.map((chart) => {
    const cursor = chart.appendChild(document.createElementNS(SVG, "path"));
    cursor.classList.add("cursor");
    return { cursor, plot: chart.dataset.plot.split(" ").map(Number) };
  });

  const show = () => {
    const { threshold, stats: figures } = stops[slider.value];
    document.getElementById("threshold-shown").value = threshold;
    slider.setAttribute("aria-valuetext", threshold);
    figures.forEach(([text, range, note, link], at) => {
      const value = stats[at].querySelector(".stat-value");
      value.textContent = text;
      value.classList.toggle("loss", text.startsWith("−"));
      value.classList.toggle("none", text === "no data");
      if (link) value.href = link;
      else value.removeAttribute("href");
      stats[at].querySelector(".stat-range").textContent = range;
      stats[at].querySelector(".stat-note").textContent = note;
    });
    for (const { cursor, plot: [left, top, right, bottom] } of cursors) {
      cursor.setAttribute("d", `M${left + threshold * (right - left)} ${top}V${bottom}`);
    }
  };
  slider.addEventListener("input", show);
  show();
}

// The part of a page around a value, drawn beside its field.
import { clamp } from "../dom.js";

// Sizes are for a crop this wide. A wider one, on a larger monitor, grows with it.
const WIDTH = 400;
const HEIGHT = 64;
const TALLEST = 132;
const PADDING = 9;
// How tall one line of print is drawn at most.
const LINE = 19;
// Of the room to spare, this much goes left of the value and above it, where its label stands.
const BEFORE = 0.75;

export async function drawCrop(canvas, pages, value) {
	const drawing = {};
	canvas.drawing = drawing;
	canvas.hidden = !value?.box || !pages.has(value.page);
	if (canvas.hidden) return;
	const { image, ready } = pages.picture(value.page);
	if (!image.width) {
		canvas.height = 0;
		if (!(await ready) || canvas.drawing !== drawing) return;
	}
	const [left, top, right, bottom] = value.box.map((side, at) => side * (at % 2 ? image.height : image.width));
	const turn = pages.turn(value.page);
	const [across, down] = turn % 2 ? [bottom - top, right - left] : [right - left, bottom - top];
	const zoom = Math.max(1, canvas.clientWidth / WIDTH);
	const width = canvas.clientWidth / zoom;
	const letters = (value.text ?? value.value).length || 1;
	// Letters are about half as wide as tall, which tells a box of several lines from one of large print.
	const lineHeight = Math.min(down, Math.sqrt((2.4 * across * down) / letters));
	const scale = Math.min((width - 2 * PADDING) / across, (TALLEST - 2 * PADDING) / down, LINE / lineHeight, 4);
	const height = Math.round(clamp(down * scale + 2 * PADDING, HEIGHT, TALLEST));
	const pixels = zoom * devicePixelRatio;
	canvas.style.height = `${Math.round(height * zoom)}px`;
	[canvas.width, canvas.height] = [Math.round(width * pixels), Math.round(height * pixels)];
	const pen = canvas.getContext("2d");
	pen.scale(pixels, pixels);
	const centre = (room, size) => PADDING + (room - 2 * PADDING - size * scale) * BEFORE + (size * scale) / 2;
	pen.translate(centre(width, across), centre(height, down));
	pen.rotate((turn * Math.PI) / 2);
	pen.scale(scale, scale);
	pen.translate(-(left + right) / 2, -(top + bottom) / 2);
	pen.drawImage(image, 0, 0);
	const margin = 3 / scale;
	// White under the blue keeps the outline visible on dark print.
	for (const [strokeStyle, thickness] of Object.entries({ white: 3.5, "#1f56c9": 1.5 })) {
		Object.assign(pen, { strokeStyle, lineWidth: thickness / scale });
		pen.strokeRect(left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin);
	}
}

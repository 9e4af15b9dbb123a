// Boxes are [left, top, right, bottom] as fractions of a page.

export const union = (boxes) =>
	[0, 1, 2, 3].map((side) => (side < 2 ? Math.min : Math.max)(...boxes.map((box) => box[side])));
export const height = (box) => box[3] - box[1];
export const middle = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
/** @type {(box: number[], point: number[]) => boolean} */
export const holds = (box, [x, y]) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3];
export const spanning = (...points) => union(points.map(([x, y]) => [x, y, x, y]));

/** How much of the lower of two boxes' heights they share. */
export const level = (a, b) => (Math.min(a[3], b[3]) - Math.max(a[1], b[1])) / (Math.min(height(a), height(b)) || 1);

/** Where a point is after the page has turned clockwise by that many quarters. */
export function turnPoint(point, quarters) {
	const [x, y] = point;
	return [
		[x, y],
		[1 - y, x],
		[1 - x, 1 - y],
		[y, 1 - x],
	][((quarters % 4) + 4) % 4];
}

export const turnBox = (box, quarters) => spanning(turnPoint(box, quarters), turnPoint(box.slice(2), quarters));

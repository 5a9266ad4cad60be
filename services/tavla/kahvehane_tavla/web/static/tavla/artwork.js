// The set itself: a walnut box, veneered and inlaid with boxwood, rosewood, ebony and mother-of-pearl.
// It is drawn once for each size. Nothing that a player wrote ever reaches this markup.

import { FRAME, HALF, HALVES, LENGTH, POINT, SPINE, TRAY } from "./geometry.js";

const EBONY = "#20110a";
const BOXWOOD = ["#f3dfb0", "#e3c88e"];
const ROSEWOOD = ["#7d2a1a", "#611d12"];
const OLIVE = "#27574a";
const PEARL = "url(#pearl)";

/** @param {number} count @param {(n: number) => string} draw */
const times = (count, draw) => Array.from({ length: count }, (_, n) => draw(n)).join("");

/** @param {number} u @param {number} v @param {number} width @param {number} height @param {string} rest */
const box = (u, v, width, height, rest) => `<rect x="${u}" y="${v}" width="${width}" height="${height}" ${rest}/>`;

/** @param {number} u @param {number} v @param {number} along @param {number} across @param {string} fill */
const lozenge = (u, v, along, across, fill) =>
  `<path d="M${u - along} ${v}L${u} ${v - across}L${u + along} ${v}L${u} ${v + across}z" fill="${fill}"/>`;

/** Streaks of dark, as a filter. @param {string} id @param {string} frequency @param {number} strength */
const grain = (id, frequency, strength) => `
  <filter id="${id}" x="0" y="0" width="1" height="1" color-interpolation-filters="sRGB">
    <feTurbulence type="fractalNoise" baseFrequency="${frequency}" numOctaves="4" seed="11"/>
    <feColorMatrix values="0 0 0 0 .2  0 0 0 0 .08  0 0 0 0 .02  ${strength} 0 0 0 ${-0.38 * strength}"/>
    <feComposite in2="SourceAlpha" operator="in"/>
  </filter>`;

const MATERIALS = `<defs>
  ${grain("grain-along", ".0022 .07", 1.7)}${grain("grain-across", ".045 .0022", 1.05)}
  <filter id="blur"><feGaussianBlur stdDeviation="9"/></filter>
  <linearGradient id="pearl" x2="1" y2="1">
    <stop stop-color="#fffaf0"/><stop offset=".4" stop-color="#dcebe4"/>
    <stop offset=".7" stop-color="#f6e3e0"/><stop offset="1" stop-color="#d9d2bd"/>
  </linearGradient>
  <linearGradient id="walnut" x2="1" y2="1">
    <stop stop-color="#6f4021"/><stop offset=".5" stop-color="#5a3018"/><stop offset="1" stop-color="#482411"/>
  </linearGradient>
  <radialGradient id="veneer" r=".75"><stop stop-color="#cf9a5b"/><stop offset="1" stop-color="#a96e38"/></radialGradient>
  <linearGradient id="brass">
    <stop stop-color="#8a6420"/><stop offset=".35" stop-color="#ecd08a"/><stop offset="1" stop-color="#9a7226"/>
  </linearGradient>
</defs>`;

/** A strip of mosaic from the origin along u. @param {number} length */
function banding(length) {
  const count = Math.round(length / 30);
  const step = length / count;
  const tiles = times(count, (n) => {
    const u = (n + 0.5) * step;
    return lozenge(u, 0, step / 2 - 1, 8.5, n % 2 ? "#c9974e" : PEARL) + lozenge(u, 0, 4.5, 2.8, n % 2 ? EBONY : OLIVE);
  });
  return box(0, -10, length, 20, `fill="${EBONY}" stroke="${BOXWOOD[1]}" stroke-width="1.6"`) + tiles;
}

/** An eight-pointed star, each ray in two woods. @param {number} radius @param {string[]} woods @param {number} turn */
function star(radius, woods, turn) {
  const u = radius * 0.5;
  const v = radius * 0.207;
  const ray = `<path d="M0 0L${u} ${-v}L${radius} 0z" fill="${woods[0]}"/><path d="M0 0L${u} ${v}L${radius} 0z" fill="${woods[1]}"/>`;
  return times(8, (n) => `<g transform="rotate(${45 * n + turn})">${ray}</g>`);
}

/** @param {number} radius */
function rosette(radius) {
  const beads = times(
    24,
    (n) =>
      `<g transform="rotate(${15 * n})">${lozenge(radius * 0.9, 0, radius * 0.07, radius * 0.1, n % 2 ? "#c9974e" : PEARL)}</g>`,
  );
  return `<circle r="${radius}" fill="${EBONY}" stroke="${BOXWOOD[1]}" stroke-width="2"/>${beads}
    <circle r="${radius * 0.79}" fill="${ROSEWOOD[1]}" stroke="${BOXWOOD[1]}" stroke-width="1.5"/>
    ${star(radius * 0.74, [OLIVE, "#183a31"], 22.5)}${star(radius * 0.76, [PEARL, "#c9974e"], 0)}`;
}

/** One point, rising from the origin along v. @param {number} length @param {string[]} woods @param {string} accent */
function point(length, woods, accent) {
  const w = POINT / 2 - 4;
  const side = (/** @type {number} */ s) => `M0 0H${s * w}V26Q${s * w * 0.62} ${length * 0.42} 0 ${length}`;
  return `<path d="${side(-1)}z" fill="${woods[0]}"/><path d="${side(1)}z" fill="${woods[1]}"/>
    <path d="${side(-1)}${side(1)}" fill="none" stroke="${EBONY}" stroke-width="2" opacity=".8"/>
    ${lozenge(0, 62, 13, 27, accent)}${lozenge(0, 62, 6, 13, PEARL)}${lozenge(0, 112, 6, 12, accent)}
    ${lozenge(0, length + 8, 9, 15, EBONY)}${lozenge(0, length + 8, 6, 11, PEARL)}`;
}

/** The shadow that a box's walls cast into it. @param {string} id @param {number} u @param {number} v @param {number} width @param {number} height */
const sunken = (id, u, v, width, height) => `
  <clipPath id="${id}">${box(u, v, width, height, "")}</clipPath>
  <g clip-path="url(#${id})">${box(u, v, width, height, 'fill="none" stroke="#1a0a02" stroke-width="24" opacity=".6" filter="url(#blur)"')}</g>
  ${box(u, v, width, height, `fill="none" stroke="${EBONY}" stroke-width="3"`)}`;

/** @param {number} u @param {number} depth */
function field(u, depth) {
  const inner = depth - 2 * FRAME;
  const length = Math.min(inner / 2 - 92, 470);
  const points = times(12, (n) => {
    const column = n % 6;
    const far = n < 6;
    const light = (column % 2 === 0) === far;
    const place = `translate(${u + (column + 0.5) * POINT} ${far ? FRAME : depth - FRAME}) scale(1 ${far ? 1 : -1})`;
    return `<g transform="${place}">${point(length, light ? BOXWOOD : ROSEWOOD, light ? ROSEWOOD[0] : "#c9974e")}</g>`;
  });
  const radius = Math.min(92, inner / 2 - length - 22);
  const wings = times(
    2,
    (n) => `<g transform="scale(${n ? 1 : -1} 1)">
    <path d="M${radius} 0H262" stroke="${EBONY}" stroke-width="2"/>
    ${times(3, (k) => lozenge(radius + 38 + 58 * k, 0, 26 - 6 * k, 13 - 3 * k, EBONY) + lozenge(radius + 38 + 58 * k, 0, 18 - 5 * k, 9 - 2.5 * k, k % 2 ? "#c9974e" : PEARL))}</g>`,
  );
  return `${box(u, FRAME, HALF, inner, 'fill="url(#veneer)"')}${box(u, FRAME, HALF, inner, 'filter="url(#grain-across)"')}
    ${points}<g transform="translate(${u + HALF / 2} ${depth / 2})">${wings}${rosette(radius)}</g>
    ${box(u, FRAME, HALF, inner, 'filter="url(#grain-across)" opacity=".3"')}${sunken(`field-${u}`, u, FRAME, HALF, inner)}`;
}

/** @param {number} u @param {number} v */
const hinge = (u, v) => `<g transform="translate(${u} ${v})">
  ${box(-25, -44, 50, 88, 'rx="6" fill="url(#brass)" stroke="#3d2a0b" stroke-width="1.5"')}
  ${times(5, (n) => box(-6, -45 + 18 * n, 12, 18, 'rx="3" fill="url(#brass)" stroke="#3d2a0b" stroke-width="1.2"'))}
  ${times(4, (n) => `<circle cx="${n % 2 ? 16 : -16}" cy="${n < 2 ? 28 : -28}" r="3.6" fill="#5c4213"/>`)}</g>`;

/** @param {import("./geometry.js").Geometry} geometry */
export function woodwork({ depth, width, height, matrix }) {
  const seam = FRAME + HALF + SPINE / 2;
  const mid = FRAME / 2;
  const boxes = [
    [mid, seam - 26],
    [seam + 26, LENGTH - mid],
  ];
  const bands = boxes.map(
    ([from, to]) =>
      times(2, (n) => `<g transform="translate(${from} ${n ? mid : depth - mid})">${banding(to - from)}</g>`) +
      times(2, (n) => `<g transform="translate(${n ? from : to} ${mid}) rotate(90)">${banding(depth - FRAME)}</g>`) +
      times(
        4,
        (n) => `<g transform="translate(${n % 2 ? from : to} ${n < 2 ? mid : depth - mid})">
      ${box(-15, -15, 30, 30, `fill="${EBONY}" stroke="${BOXWOOD[1]}" stroke-width="1.6"`)}${star(14, [PEARL, "#c9974e"], 0)}</g>`,
      ),
  );
  const slot = 15 * 28 + 8;
  const trays = times(2, (n) => {
    const v = n ? FRAME : depth - FRAME - slot;
    return box(TRAY.u, v, TRAY.width, slot, 'fill="#3b1c10"') + sunken(`tray-${n}`, TRAY.u, v, TRAY.width, slot);
  });
  return `<svg viewBox="0 0 ${width} ${height}" aria-hidden="true">${MATERIALS}<g transform="matrix(${matrix})">
    ${box(0, 0, LENGTH, depth, 'rx="16" fill="url(#walnut)"')}${box(0, 0, LENGTH, depth, 'rx="16" filter="url(#grain-along)"')}
    ${box(2, 2, LENGTH - 4, depth - 4, 'rx="15" fill="none" stroke="#d9a566" stroke-width="2.5" opacity=".45"')}
    ${bands.join("")}${HALVES.map((u) => field(u, depth)).join("")}${trays}
    <g transform="translate(${TRAY.u + TRAY.width / 2} ${depth / 2})">${rosette(Math.min(42, depth / 2 - FRAME - slot - 8))}</g>
    <path d="M${seam} 0V${depth}" stroke="#140802" stroke-width="5"/>${hinge(seam, depth * 0.15)}${hinge(seam, depth * 0.85)}
  </g></svg>`;
}

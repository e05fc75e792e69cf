// Colours that stay apart for colour-blind readers: Okabe and Ito's set, and a scale after viridis.
import {el, withStyle} from './dom.js';

export const SERIES_COLORS =
    ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#1b2430', '#8c96a3'];

export const themeColor = name => getComputedStyle(document.body).getPropertyValue(`--${name}`);

const SCALE_STOPS = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

// [red, green, blue] for a share from 0 to 1. Lightness rises all the way.
export function scaleColor(share) {
    const place = Math.min(Math.max(share, 0), 1) * (SCALE_STOPS.length - 1);
    const stop = Math.min(Math.floor(place), SCALE_STOPS.length - 2);
    return SCALE_STOPS[stop].map((from, channel) =>
        Math.round(from + (SCALE_STOPS[stop + 1][channel] - from) * (place - stop)));
}

export function scaleLegend(low, high, unit) {
    const stops = SCALE_STOPS.map(stop => `rgb(${stop})`);
    return el('div', withStyle(el('div.ramp'), {background: `linear-gradient(90deg, ${stops})`}),
              el('div.ramp-ends', el('span', low), el('span', unit), el('span', high)));
}

// Each entry is [colour, text].
export function legend(entries) {
    return el('div.legend', entries.map(([background, text]) =>
        el('span', withStyle(el('i.swatch'), {background}), text)));
}

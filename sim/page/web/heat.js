// Heat maps of a frame: overdraw, quad efficiency and shading cost.
import {scaleColor, scaleLegend} from './colors.js';
import {addSection, attachment, button, chooser, el, fill, hint, titled} from './dom.js';
import {roughPercent, rounded, sum, whole} from './format.js';

// A few extreme cells must not flatten all the others.
const SCALE_PERCENTILE = 0.995;

// A map of fewer cells is magnified, and must not blur.
const COARSE_BELOW = 300;

// Each map shows `amount` / `per`, for a cell or summed over the target.
const HEAT_MAPS = [
    {name: 'overdraw', title: 'Overdraw', amount: 'fragments', per: 'pixels',
     meaning: 'Fragments rasterized for each pixel.',
     unit: 'fragments a pixel', mark: rounded, range: top => [0, Math.max(2, Math.ceil(top))]},
    {name: 'efficiency', title: 'Quad efficiency', amount: 'fragments', per: 'lanes',
     meaning: 'The covered share of 2×2 quads.',
     unit: 'of lanes covered', mark: roughPercent, range: () => [1, 0.25]},
    {name: 'cost', title: 'Shading cost', amount: 'cycles', per: 'pixels',
     meaning: 'Shader cycles issued for each pixel.',
     unit: 'core cycles a pixel', mark: rounded, range: top => [0, top]},
];

async function unpackFloats(number) {
    const packed = Uint8Array.from(atob(attachment(number)), letter => letter.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'));
    return new Float32Array(await new Response(stream).arrayBuffer());
}

async function cellsOf(target) {
    const size = target.cell_size, sums = await unpackFloats(target.sums);
    const across = Math.ceil(target.width / size), down = Math.ceil(target.height / size);
    const layer = index => sums.subarray(index * across * down, (index + 1) * across * down);
    const pixels = layer(0).map((_, i) => Math.min(size, target.width - i % across * size) *
        Math.min(size, target.height - Math.floor(i / across) * size));
    return {across, down, pixels, fragments: layer(0), lanes: layer(1).map(quads => 4 * quads),
            cycles: layer(2)};
}

function paint(values, {across, down}, [low, high], flip) {
    const canvas = Object.assign(el('canvas.map'), {width: across, height: down});
    const image = new ImageData(across, down);
    const palette = Array.from({length: 256}, (_, i) => [...scaleColor(i / 255), 255]);
    values.forEach((value, i) => {
        const shade = Math.min(255, Math.round(255 * (value - low) / (high - low)));
        if (value > 0)
            image.data.set(palette[shade], 4 * flip(i));
    });
    canvas.classList.toggle('coarse', across < COARSE_BELOW);
    canvas.getContext('2d').putImageData(image, 0, 0);
    return canvas;
}

// The canvas keeps its shape inside its box.
function cellUnder(canvas, event) {
    const scale = Math.min(canvas.clientWidth / canvas.width, canvas.clientHeight / canvas.height);
    const x = Math.floor((event.offsetX - canvas.clientWidth / 2) / scale + canvas.width / 2);
    const y = Math.floor((event.offsetY - canvas.clientHeight / 2) / scale + canvas.height / 2);
    return x >= 0 && x < canvas.width && y >= 0 && y < canvas.height && {x, y};
}

function heatFigure(map, cells, target) {
    const {across, down} = cells, amounts = cells[map.amount], per = cells[map.per];
    const flip = i =>
        (target.bottom_up ? (down - 1 - Math.floor(i / across)) * across + i % across : i);
    const values = amounts.map((amount, i) => amount / per[i]);
    const drawn = values.filter(value => value > 0).sort();
    const top = drawn[Math.floor(SCALE_PERCENTILE * drawn.length)] || 1, range = map.range(top);
    const canvas = paint(values, cells, range, flip);
    canvas.dataset.map = map.name;
    const describe = value => `${map.mark(value)} ${map.unit}`;
    const overall = `Overall: ${describe(sum(amounts) / sum(per))}`, reading = el('p', overall);
    canvas.onpointerleave = () => fill(reading, overall);
    canvas.onpointermove = canvas.onpointerdown = event => {
        const cell = cellUnder(canvas, event), size = target.cell_size;
        fill(reading, !cell ? overall : `At ${cell.x * size},${cell.y * size}: ` +
            describe(values[flip(cell.y * across + cell.x)]));
    };
    const isCut = range[0] < range[1] && drawn[drawn.length - 1] > range[1];
    const [low, high] = range.map(map.mark);
    return titled(map.title, map.meaning, canvas,
                  scaleLegend(low, isCut ? `${high}+` : high, map.unit), reading);
}

function targetName(target) {
    const kind = target.is_picture ? "The picture's target"
        : target.has_color ? 'Another target' : 'A depth target';
    return `${kind}, ${target.width} × ${target.height}: ${whole(target.fragments)} fragments`;
}

export async function addHeatMaps({replay: {targets}, frame}, frameFragments) {
    const section = addSection('heat', 'Heat maps', `Where the work of frame ${frame} falls`,
        'Bright is costly, and black is where nothing was drawn. Point at a map to read it.');
    if (!targets.length)
        return fill(section, hint('No fragment was made in this frame.'));
    const maps = el('div.columns.narrow');
    const draw = async target => {
        const cells = await cellsOf(target);
        fill(maps, HEAT_MAPS.map(map => heatFigure(map, cells, target)));
    };
    const shown = sum(targets.map(target => target.fragments));
    const enlarge = el('div.pager.roomy', button('Larger or smaller maps',
                                                 () => maps.classList.toggle('stack')));
    const options = targets.map(target => [targetName(target), target]);
    fill(section, (targets.length > 1 || !targets[0].is_picture) &&
             el('div.controls', chooser('Render target', options, draw)),
         maps, enlarge, shown < frameFragments &&
             hint(`${whole(frameFragments - shown)} more fragments went to other targets.`));
    return draw(targets[0]);
}

// The page's building blocks. Strings become text nodes, so no name can ever be markup.

const isShown = child => child instanceof Node || typeof child === 'string';

// Children may be nested in lists. What is neither a node nor a string is left out.
export function fill(parent, ...children) {
    parent.replaceChildren(...children.flat(Infinity).filter(isShown));
    return parent;
}

// `kind` is 'tag' or 'tag.class.class'.
export function el(kind, ...children) {
    const [tag, ...classes] = kind.split('.');
    const made = document.createElement(tag);
    if (classes.length)
        made.className = classes.join(' ');
    return fill(made, children);
}

export function withProperties(element, properties) {
    return Object.assign(element, properties);
}

export function withStyle(element, style) {
    for (const [name, value] of Object.entries(style))
        element.style.setProperty(name, value);
    return element;
}

export const hint = (...text) => el('p.hint', text);
export const notice = (...text) => el('p.notice', text);
export const code = text => el('code', text);
export const button = (label, onclick) => withProperties(el('button.button', label), {onclick});
export const folded = (summary, ...body) => el('details', el('summary', summary), body);

export function titled(title, explanation, ...body) {
    return el('figure', el('figcaption', el('h3', title), explanation && hint(explanation)), body);
}

export function setHeading(kind, title, subtitle) {
    document.title = `${title} · Rastrum`;
    fill(document.getElementById('top'),
         el('p.kind', `Rastrum · ${kind}`), el('h1', title), hint(subtitle));
}

export function addToPage(element) {
    return document.getElementById('sections').appendChild(element);
}

// Adds a section and its link. Returns the element to fill.
export function addSection(id, link, title, explanation) {
    const body = el('div.stack');
    addToPage(withProperties(
        el('section', el('h2', title), explanation && hint(explanation), body), {id}));
    document.getElementById('contents').append(withProperties(el('a', link), {href: `#${id}`}));
    return body;
}

// Each figure is [label, value, remark], or else false.
export function addFigures(figures) {
    addToPage(el('dl.figures', figures.filter(Boolean).map(([label, value, remark]) =>
        el('div', el('dt', label), el('dd.value', value), el('dd.hint', remark)))));
}

// `options` holds [text, value] pairs, and `choose` gets the value.
export function chooser(label, options, choose) {
    const select = el('select', options.map(([text]) => el('option', text)));
    select.onchange = () => choose(options[select.selectedIndex][1]);
    return el('label', label, select);
}

export function commandBox(command) {
    const text = el('pre', command.split(/( )/).map( // lines break between words only
        word => (word === ' ' ? word : el('span', word))));
    const copy = button('Copy', () => {
        getSelection().selectAllChildren(text);
        document.execCommand('copy'); // the clipboard API is missing on a page served over HTTP
    });
    return el('div.command', text, copy);
}

// Rows of a name, a value and perhaps a meaning.
export function factTable(rows) {
    return el('div.scroll', el('table.facts', el('tbody', rows.map(([name, value, meaning]) =>
        el('tr', el('th', name), el('td.number', value), el('td', meaning))))));
}

export const attachment = number => document.getElementById(`attachment${number}`).textContent;

export function attachedPicture(number, alt) {
    return withProperties(el('img'), {alt, src: `data:image/png;base64,${attachment(number)}`});
}

// Numbers and names in words, and the few sums that several parts need.

const WHOLE = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});
const THREE_DIGITS = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 3});
const COMPACT = new Intl.NumberFormat('en-US', {notation: 'compact', maximumSignificantDigits: 3});

// What is not a number, such as 0 / 0, shows as a dash.
const orDash = format => value => (Number.isFinite(value) ? format(value) : '–');

export const whole = orDash(WHOLE.format);
export const rounded = orDash(value => (value >= 1000 ? WHOLE : THREE_DIGITS).format(value));
export const compact = orDash(value => COMPACT.format(value).replace('K', 'k').replace('B', 'G'));
export const percent = orDash(share => `${(100 * share).toFixed(1)}%`);
export const roughPercent = orDash(share => `${Math.round(100 * share)}%`);
export const times = orDash(ratio => `${ratio.toFixed(2)}×`);
export const signedPercent = orDash(share => (share < 0 ? '−' : '+') + percent(Math.abs(share)));
export const byteSize = orDash(bytes => compact(bytes).replace(/[kMGT]?$/, ' $&B'));
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
export const listed = words => words.join(', ').replace(/, ([^,]*)$/, ' and $1');
export const inputName = input => input || 'Built-in scene';

export const sum = values => values.reduce((total, value) => total + value, 0);
export const mean = values => sum(values) / values.length;
export const largest = values => values.reduce((most, x) => (x > most ? x : most), -Infinity);
export const smallest = values => values.reduce((least, x) => (x < least ? x : least), Infinity);

export function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.has(key))
            groups.set(key, []);
        groups.get(key).push(item);
    }
    return groups;
}

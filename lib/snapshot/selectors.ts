import type { Selector } from './schemas/common';

type Labels = Record<string, string>;

export function labelSelector(matchLabels: Labels): Selector {
  return { matchLabels, matchExpressions: [] };
}

export function isEmptySelector({ matchLabels, matchExpressions }: Selector): boolean {
  return matchExpressions.length === 0 && Object.keys(matchLabels).length === 0;
}

export function matches({ matchLabels, matchExpressions }: Selector, labels: Labels): boolean {
  for (const key in matchLabels) if (labels[key] !== matchLabels[key]) return false;
  return matchExpressions.every(({ key, operator, values }) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
    if (operator === 'Exists') return value !== undefined;
    if (operator === 'DoesNotExist') return value === undefined;
    return (value !== undefined && values.includes(value)) === (operator === 'In');
  });
}

/** How charts switch a webhook off without removing it: by Istio's word for that, or by a contradiction. */
export function isMeantToMatchNothing({ matchLabels, matchExpressions }: Selector): boolean {
  const isRequired = (key: string) =>
    Object.hasOwn(matchLabels, key) ||
    matchExpressions.some((each) => each.key === key && (each.operator === 'Exists' || each.operator === 'In'));
  return (
    Object.values(matchLabels).includes('never-match') ||
    matchExpressions.some(({ key, operator }) => operator === 'DoesNotExist' && isRequired(key))
  );
}

export function formatSelector({ matchLabels, matchExpressions }: Selector): string {
  const expressions = matchExpressions.map(({ key, operator, values }) => {
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  });
  return [...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`), ...expressions].sort().join(',');
}

/** Reads a selector as kubectl takes it. Undefined if any part is not understood. */
export function parseSelector(text: string): Selector | undefined {
  const selector = labelSelector({});
  for (const term of text.match(/(?:[^,(]|\([^)]*\))+/g) ?? []) {
    const [, not, key, sign, value, word, set] =
      /^\s*(!?)([\w./-]+)\s*(?:(==?|!=)\s*([\w.-]*)|\b(in|notin)\s*\(([^)]*)\))?\s*$/.exec(term) ?? [];
    if (!key) return undefined;
    const values = (set ?? value)?.split(',').map((item) => item.trim());
    const negated = sign === '!=' || word === 'notin';
    const operator = values ? (negated ? 'NotIn' : 'In') : not ? 'DoesNotExist' : 'Exists';
    selector.matchExpressions.push({ key, operator, values: values ?? [] });
  }
  return selector;
}

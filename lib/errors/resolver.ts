import { sortBy, uniqueBy } from '@/lib/text/collections';

/** A version of an operator, as the resolver names it: `<catalog>/<namespace>/<channel>/<csv>`. */
export interface Bundle {
  csv: string;
  isInstalled: boolean;
}

/** Old resolvers name a Subscription by its package, and newer ones by its own name. */
export interface SubscriptionRef {
  subscription?: string;
  package?: string;
}

export type Clause =
  | { type: 'catalog-failed'; namespace: string; name: string; cause: string }
  | ({
      type: 'not-found';
      what: 'catalog' | 'package' | 'channel' | 'version' | 'any';
      name?: string;
    } & SubscriptionRef)
  | ({ type: 'wants'; bundles: Bundle[] } & SubscriptionRef)
  | { type: 'conflict'; over: 'api' | 'package' | 'other'; name: string; bundles: Bundle[] }
  | { type: 'unsubscribed'; csv: string }
  | { type: 'dependency'; csv: string; needs?: string }
  | { type: 'barred'; csv: string }
  | { type: 'context' }
  | { type: 'unknown'; text: string };

const UNSATISFIABLE = 'constraints not satisfiable: ';
const SEPARATOR = ', ';
const WORD = '[^\\s,]+';
const BUNDLE = '[^\\s,/]+/[^\\s,]+';
const PLAIN_LIST = `${BUNDLE}(?:, ${BUNDLE})*`;
const PREDICATE = '(?:"(?:[^"\\\\]|\\\\.)*"|, (?=version: |kind: )|[^,"])+';
const IN_CATALOG = `in the catalog referenced by subscription (${WORD})`;

const csvOf = (id: string) => id.slice(id.lastIndexOf('/') + 1);

function bundlesOf(list: string): Bundle[] {
  const ids = list.split(/, | and | or /).filter(Boolean);
  return sortBy(ids, String).map((id) => ({ csv: csvOf(id), isInstalled: id.startsWith('@existing/') }));
}

const conflict = (over: 'api' | 'package' | 'other', name: string, list = ''): Clause => ({
  type: 'conflict',
  over,
  name,
  bundles: bundlesOf(list),
});

const WORDINGS: [string, (...parts: [string, string, string]) => Clause][] = [
  [`subscription ${WORD} exists`, () => ({ type: 'context' })],
  [
    `subscription (${WORD}) requires (?:at least one of (${PLAIN_LIST} or ${BUNDLE}|${PLAIN_LIST})|(${BUNDLE}))`,
    (subscription, many, one) => ({ type: 'wants', subscription, bundles: bundlesOf(many || one) }),
  ],
  [
    `no operators found from catalog (${WORD}) in namespace (${WORD}) referenced by subscription (${WORD})`,
    (name, namespace, subscription) => ({
      type: 'not-found',
      what: 'catalog',
      name: `${namespace}/${name}`,
      subscription,
    }),
  ],
  [
    `no operators found in package (${WORD}) ${IN_CATALOG}`,
    (name, subscription) => ({ type: 'not-found', what: 'package', name, subscription }),
  ],
  [
    `no operators found in channel ([^,]*?) of package ${WORD} ${IN_CATALOG}`,
    (name, subscription) => ({ type: 'not-found', what: 'channel', name, subscription }),
  ],
  [
    `no operators found with name (${WORD}) in channel [^,]*? of package ${WORD} ${IN_CATALOG}`,
    (name, subscription) => ({ type: 'not-found', what: 'version', name, subscription }),
  ],
  [
    `no operators found matching the criteria of subscription (${WORD})`,
    (subscription) => ({ type: 'not-found', what: 'any', subscription }),
  ],
  [`there can be only one provider of (${WORD} \\(${WORD}\\))`, (api) => conflict('api', api)],
  [`there can be only one operator from package (${WORD})`, (name) => conflict('package', name)],
  [`(${PLAIN_LIST} and ${BUNDLE}) provide (${WORD} \\(${WORD}\\))`, (list, api) => conflict('api', api, list)],
  [`(${PLAIN_LIST} and ${BUNDLE}) originate from package (${WORD})`, (list, name) => conflict('package', name, list)],
  [
    `clusterserviceversion (${WORD}) exists and is not referenced by a subscription`,
    (csv) => ({ type: 'unsubscribed', csv }),
  ],
  [`bundle (${WORD}) requires an operator (${PREDICATE})`, (csv, needs) => ({ type: 'dependency', csv, needs })],
  [`bundle (${WORD}) is deprecated`, (id) => ({ type: 'barred', csv: csvOf(id) })],

  // The solver's own wording: all there was up to OLM 0.17, and still its fallback.
  [`(@existing/${WORD}) is mandatory`, (id) => ({ type: 'unsubscribed', csv: csvOf(id) })],
  [`${WORD} is mandatory`, () => ({ type: 'context' })],
  [`(${WORD}) is prohibited`, (id) => ({ type: 'barred', csv: csvOf(id) })],
  [`(${WORD}) conflicts with (${WORD})`, (one, other) => conflict('other', 'a place', `${one}, ${other}`)],
  [
    `gvkunique/(${WORD})/(\\w+) permits at most 1 of (${PLAIN_LIST})`,
    (groupVersion, kind, list) => conflict('api', `${kind} (${groupVersion})`, list),
  ],
  [`pkgunique/(${WORD}) permits at most 1 of (${PLAIN_LIST})`, (name, list) => conflict('package', name, list)],
  [`${BUNDLE} requires at least one of ${PLAIN_LIST}`, () => ({ type: 'context' })],
  [
    `(${WORD}) requires at least one of (${PLAIN_LIST})`,
    (name, list) => ({ type: 'wants', package: name, bundles: bundlesOf(list) }),
  ],
  [
    `(${BUNDLE}) has a dependency without any candidates to satisfy it`,
    (id) => ({ type: 'dependency', csv: csvOf(id) }),
  ],
  [
    `(${WORD}) has a dependency without any candidates to satisfy it`,
    (name) => ({ type: 'not-found', what: 'any', package: name }),
  ],
];

// Lists inside a clause use the separator too, so a clause is matched whole, from one separator to another.
const PATTERNS = WORDINGS.map(([source, read]) => ({ pattern: new RegExp(`${source}(?=${SEPARATOR}|$)`, 'y'), read }));

function clauseAt(text: string, start: number): { clause: Clause; end: number } | undefined {
  for (const { pattern, read } of PATTERNS) {
    pattern.lastIndex = start;
    const [whole, first = '', second = '', third = ''] = pattern.exec(text) ?? [];
    if (whole) return { clause: read(first, second, third), end: start + whole.length };
  }
  return undefined;
}

const REST_OF_LIST = /[^\s,]+(?:,|$|: | or )/y;

/** Up to the next separator that is followed by a known clause, or by anything but the rest of a list. */
function unknownAt(text: string, start: number): { clause: Clause; end: number } {
  let end = text.indexOf(SEPARATOR, start);
  for (; end >= 0; end = text.indexOf(SEPARATOR, end + 1)) {
    REST_OF_LIST.lastIndex = end + SEPARATOR.length;
    if (!REST_OF_LIST.test(text) || clauseAt(text, end + SEPARATOR.length)) break;
  }
  if (end < 0) end = text.length;
  return { clause: { type: 'unknown', text: text.slice(start, end) }, end };
}

function* constraints(text: string): Generator<Clause> {
  for (let start = 0; start < text.length; ) {
    const { clause, end } = clauseAt(text, start) ?? unknownAt(text, start);
    yield clause;
    start = end + SEPARATOR.length;
  }
}

const CATALOG_ERROR =
  /error using catalogsource (?<ns>[\w-]+)\/(?<name>[\w.-]+): |error using catalog (?<oldName>[\w.-]+) \(in namespace (?<oldNs>[\w-]+)\): |resolver cache from source (?<midName>[\w.-]+)\/(?<midNs>[\w-]+): /g;

function catalogErrors(text: string): Clause[] {
  const found = [...text.matchAll(CATALOG_ERROR)];
  return found.map(({ groups = {}, index, 0: head }, position) => ({
    type: 'catalog-failed',
    namespace: groups.ns ?? groups.oldNs ?? groups.midNs ?? '',
    name: groups.name ?? groups.oldName ?? groups.midName ?? '',
    cause: text.slice(index + head.length, found[position + 1]?.index).replace(/(, (failed to populate )?|\])$/, ''),
  }));
}

/** The clauses of a resolver error, in an order of our own: the resolver's changes from one attempt to the next. */
export function parseResolverError(message: string): Clause[] {
  const text = message.trim();
  const start = text.indexOf(UNSATISFIABLE);
  const clauses = start < 0 ? catalogErrors(text) : [...constraints(text.slice(start + UNSATISFIABLE.length))];
  const key = (clause: Clause) => JSON.stringify(clause);
  return clauses.length > 0 ? sortBy(uniqueBy(clauses, key), key) : [{ type: 'unknown', text }];
}

export function clausesOf<T extends Clause['type']>(clauses: Clause[], type: T): Extract<Clause, { type: T }>[] {
  return clauses.filter((clause): clause is Extract<Clause, { type: T }> => clause.type === type);
}

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Fixture } from '../testing';
import { underOlm } from '../testing/olm';
import { parseResolverError } from './resolver';

const SEEDED = { seed: 4, numRuns: 200 };
const [OLD, A, B] = [
  '@existing/widgets//widget.v1.0.0',
  'main/olm/stable/gadget.v1.0.0',
  'main/olm/stable/gadget.v2.0.0',
];
const IN_CATALOG = 'in the catalog referenced by subscription gadget';
const unsatisfiable = (clauses) => `constraints not satisfiable: ${clauses.join(', ')}`;

const CURRENT = {
  'subscription gadget exists': { type: 'context' },
  [`subscription gadget requires ${A}`]: { type: 'wants', subscription: 'gadget', bundles: [{ csv: 'gadget.v1.0.0' }] },
  [`subscription widget requires at least one of ${A}, ${B} or ${OLD}`]: {
    type: 'wants',
    bundles: [{ isInstalled: true }, {}, {}],
  },
  'no operators found from catalog main in namespace olm referenced by subscription gadget': {
    what: 'catalog',
    name: 'olm/main',
  },
  [`no operators found in package gadget ${IN_CATALOG}`]: { what: 'package', name: 'gadget' },
  [`no operators found in channel beta of package gadget ${IN_CATALOG}`]: { what: 'channel', name: 'beta' },
  [`no operators found with name gadget.v9 in channel beta of package gadget ${IN_CATALOG}`]: {
    what: 'version',
    name: 'gadget.v9',
  },
  'no operators found matching the criteria of subscription gadget': { what: 'any' },
  'there can be only one provider of Widget (example.com/v1)': { over: 'api', name: 'Widget (example.com/v1)' },
  'there can be only one operator from package widget': { over: 'package', name: 'widget' },
  [`${OLD}, ${A} and ${B} provide Widget (example.com/v1)`]: { over: 'api', bundles: [{}, {}, {}] },
  [`${A} and ${B} originate from package gadget`]: { over: 'package', bundles: [{}, {}] },
  [`bundle ${A} is deprecated`]: { type: 'barred', csv: 'gadget.v1.0.0' },
  'clusterserviceversion widget.v1.0.0 exists and is not referenced by a subscription': { type: 'unsubscribed' },
  'bundle gadget.v1.0.0 requires an operator providing an API with group: a.io, version: v1, kind: Gear': {
    needs: 'providing an API with group: a.io, version: v1, kind: Gear',
  },
  'bundle gadget.v2.0.0 requires an operator with constraint: "p.exists(x, x == \\"y\\")" and message: "one, two"': {
    type: 'dependency',
  },
  'the moon is full': { type: 'unknown', text: 'the moon is full' },
  'nobody likes one of a/b, c/d or e/f': { type: 'unknown', text: 'nobody likes one of a/b, c/d or e/f' },
};

const UP_TO_0_17 = {
  'gadget is mandatory': { type: 'context' },
  [`${OLD} is mandatory`]: { type: 'unsubscribed', csv: 'widget.v1.0.0' },
  [`gadget requires at least one of ${A}, ${B}`]: { type: 'wants', package: 'gadget', bundles: [{}, {}] },
  [`${A} requires at least one of ${B}`]: { type: 'context' },
  'gadget has a dependency without any candidates to satisfy it': { type: 'not-found', package: 'gadget' },
  [`${A} has a dependency without any candidates to satisfy it`]: { type: 'dependency', csv: 'gadget.v1.0.0' },
  [`gvkunique/example.com/v1/Widget permits at most 1 of ${OLD}, ${A}`]: {
    over: 'api',
    name: 'Widget (example.com/v1)',
  },
  [`pkgunique/gadget permits at most 1 of ${A}, ${B}`]: { over: 'package', name: 'gadget' },
  [`${B} is prohibited`]: { type: 'barred' },
  [`${A} conflicts with ${OLD}`]: { type: 'conflict', bundles: [{}, {}] },
};

/** Some of these clauses, in two orders. */
const twoOrders = (wordings) =>
  fc
    .subarray(Object.keys(wordings), { minLength: 1 })
    .chain((some) => fc.tuple(fc.constant(some), fc.shuffledSubarray(some, { minLength: some.length })));

describe.each([
  ['current', CURRENT],
  ['old', UP_TO_0_17],
])('the %s wording', (_, wordings) => {
  test.each(Object.entries(wordings))('%s', (clause, expected) => {
    expect(parseResolverError(unsatisfiable([clause]))).toMatchObject([expected]);
  });

  test('a message is read as its clauses are one by one, in any order', () => {
    const property = fc.property(twoOrders(wordings), ([clauses, shuffled]) => {
      const together = parseResolverError(unsatisfiable(shuffled));
      expect(together).toEqual(parseResolverError(unsatisfiable(clauses)));
      const apart = clauses.flatMap((clause) => parseResolverError(unsatisfiable([clause])));
      expect(new Set(together.map((each) => JSON.stringify(each)))).toEqual(
        new Set(apart.map((each) => JSON.stringify(each))),
      );
    });
    fc.assert(property, SEEDED);
  });

  test('clause order changes no finding, and no id', () => {
    const now = Date.now();
    const findingsFor = (clauses) => {
      const fixture = Object.assign(new Fixture(), { now });
      const olm = underOlm(fixture);
      olm.subscribe('gadget', {}, { channel: 'beta' });
      olm.resolverSays(unsatisfiable(clauses));
      return fixture
        .diagnose()
        .report.findings.map(({ id, severity, summary, fix, causedBy }) => ({ id, severity, summary, fix, causedBy }));
    };
    const property = fc.property(twoOrders(wordings), ([clauses, shuffled]) => {
      const findings = findingsFor(clauses);
      expect(findings).not.toEqual([]);
      expect(findingsFor(shuffled)).toEqual(findings);
    });
    fc.assert(property, { ...SEEDED, numRuns: 40 });
  });
});

test.each([
  'error using catalog private (in namespace shop): failed to list bundles: rpc error',
  'failed to populate resolver cache from source private/shop: failed to list bundles: rpc error',
  'error using catalogsource shop/private: failed to list bundles: rpc error',
])('%s', (message) => {
  expect(parseResolverError(message)).toEqual([
    { type: 'catalog-failed', namespace: 'shop', name: 'private', cause: 'failed to list bundles: rpc error' },
  ]);
});

test('several catalogs can fail at once', () => {
  const clauses = parseResolverError(
    '[error using catalogsource olm/b: timeout, error using catalogsource olm/a: refused]',
  );
  expect(clauses).toMatchObject([
    { name: 'a', cause: 'refused' },
    { name: 'b', cause: 'timeout' },
  ]);
});

test('a message that is cut anywhere, or is any text at all, gives at least one clause', () => {
  const whole = unsatisfiable(Object.keys(CURRENT));
  const text = fc.oneof(
    fc.nat(whole.length).map((end) => whole.slice(0, end)),
    fc.string().map((rest) => unsatisfiable([rest])),
  );
  fc.assert(
    fc.property(text, (message) => parseResolverError(message).length > 0),
    SEEDED,
  );
});

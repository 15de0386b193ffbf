import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { RULES } from '@/lib/rules';
import { Fixture } from '@/lib/testing';
import { diagnose } from './diagnose';

const cases = Object.values(import.meta.glob('../rules/**/*.cases.ts', { eager: true })).flatMap(
  (file) => file.default,
);
const shuffled = (items, seed) =>
  fc.sample(fc.shuffledSubarray(items, { minLength: items.length }), { seed, numRuns: 1 })[0];
const rootsOf = ({ findings }) => findings.filter(({ causedBy }) => causedBy.length === 0);

describe('in the cases of every rule', () => {
  const staged = [];

  beforeAll(async () => {
    for (const { code, name, stage } of cases) {
      const fixture = new Fixture();
      await stage(fixture);
      const { report, model } = fixture.diagnose();
      staged.push({ title: `${code}: ${name}`, fixture, report, snapshot: model.view.snapshot });
    }
  });

  test('the order of rules and of objects changes nothing', () => {
    for (const [seed, { title, fixture, report, snapshot }] of staged.entries()) {
      const collections = snapshot.collections.map((each) => ({ ...each, items: each.items.toReversed() }));
      const other = diagnose({ ...snapshot, collections }, fixture, shuffled(RULES, seed));
      expect.soft(other.report, title).toEqual(report);
    }
  });

  test('a fault does not read as healthy when any one kind or probe cannot be read', () => {
    const faulty = staged.filter(({ report }) => report.findings.some(({ severity }) => severity !== 'info'));
    const choices = fc.tuple(fc.constantFrom(...faulty), fc.nat(), fc.constantFrom('forbidden', 'failed'));
    for (const [{ title, fixture, snapshot }, pick, state] of fc.sample(choices, { seed: 1, numRuns: 1000 })) {
      const reads = [
        ...snapshot.collections.filter(({ items }) => items.length > 0).map(({ kind }) => kind),
        ...Object.keys(snapshot.probes),
      ];
      const unread = reads[pick % reads.length];
      const collections = snapshot.collections.map((each) =>
        each.kind === unread ? { ...each, state, items: [] } : each,
      );
      const probes = {
        ...snapshot.probes,
        ...(snapshot.probes[unread] && { [unread]: { at: snapshot.asOf, read: { state } } }),
      };
      const { report } = diagnose({ ...snapshot, collections, probes }, fixture);
      expect.soft(report.status !== 'healthy' || report.gaps.length > 0, `${title}, without ${unread}`).toBe(true);
    }
  });
});

/** Each names nothing that is wrong in the fixture, so no reason for it can be tested. */
const UNTESTABLE = [
  'shard map is inconsistent',
  'ssh: handshake failed: git@example.com: Permission denied (publickey)',
  'Get "https://vault.example.com/v1/kv": dial tcp 203.0.113.9:443: connect: connection refused',
  'Post "https://api.example.com/v2": x509: certificate signed by unknown authority',
  'ThrottlingException: Rate exceeded',
  'open /var/run/state.db: permission denied',
  'json: cannot unmarshal string into Go struct field Spec.size of type int',
  'rpc error: code = Unavailable desc = transport is closing',
  'Internal error occurred: failed calling webhook "gone.example.com": failed to call webhook: EOF',
  'the server is currently unable to handle the request (get things.example.com)',
];

const TESTABLE = [
  'secrets "db" not found',
  'no matches for kind "Gizmo" in version "gizmo.example.com/v1"',
  'dial tcp: lookup db.widgets.svc on 192.0.2.53:53: no such host',
  'pods is forbidden: User "system:serviceaccount:widgets:widget-operator" cannot list resource "pods" in API group "" at the cluster scope',
];

const SOURCES = {
  log: (f, error) => f.log(JSON.stringify({ level: 'error', msg: 'Reconciler error', error }), { times: 30 }),
  crash(f, error) {
    f.crashLoop();
    f.log(JSON.stringify({ level: 'fatal', msg: 'problem running manager', error }), { previous: true, ago: '1m' });
  },
  condition(f, message) {
    f.resource.status.conditions = [{ type: 'Ready', status: 'False', message, lastTransitionTime: f.ago('1h') }];
  },
  event: (f, message) => f.warn(f.resource, 'ReconcileFailed', message, { count: 30 }),
};

/** Runs `check` on the report for each of many errors, in other wrappings and from every source. */
function forErrors(texts, check) {
  const wrappers = fc.array(fc.constantFrom('failed to reconcile', 'could not sync', 'step 3', 'unable to go on'), {
    maxLength: 3,
  });
  const source = fc.constantFrom(...Object.keys(SOURCES));
  fc.assert(
    fc.property(fc.constantFrom(...texts), wrappers, source, (text, outer, from) => {
      const fixture = new Fixture();
      SOURCES[from](fixture, [...outer, text].join(': '));
      check(fixture.diagnose().report, text);
    }),
    { seed: 1, numRuns: 200 },
  );
}

test('no persistent error is dropped: a finding quotes it, and its operator is not healthy', () => {
  forErrors([...UNTESTABLE, ...TESTABLE], ({ findings, operators }, text) => {
    expect(findings.flatMap(({ evidence }) => evidence.map((each) => each.text)).join('\n')).toContain(text);
    expect(operators[0].status).not.toBe('healthy');
  });
});

test('a reason that is only read from a text is likely', () => {
  forErrors(UNTESTABLE, (report) => {
    expect(rootsOf(report).map(({ confidence }) => confidence)).toEqual(['likely']);
  });
});

test('a reason that was tested against the cluster is the one root, and confirmed', () => {
  forErrors(TESTABLE, (report) => {
    expect(rootsOf(report)).toMatchObject([{ confidence: 'confirmed' }]);
    expect(rootsOf(report)[0].code).not.toMatch(/persistent-error|crash-loop|resource-failing/);
  });
});

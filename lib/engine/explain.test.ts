import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nodeOf } from '@/lib/graph/nodes';
import { Fixture } from '@/lib/testing';
import { diagnose } from './diagnose';

const nodeNamed = (name) => nodeOf('ready', { kind: 'Part', name });
const docs = { title: 'A part is broken', meaning: '', impact: '', decided: '', fix: '' };

/** A rule that finds one problem, at the node called `name`. It depends on the nodes in `needs`. */
function rule(name, { needs = [], code = 'test/broken', at = name, since, evidence = [], ...fields } = {}) {
  const check = (_, model) => ({
    at: nodeNamed(at),
    object: { kind: 'Part', name },
    severity: 'warning',
    dependsOn: needs.map(nodeNamed),
    since: since && new Date(model.now - since * 1000).toISOString(),
    ...fields,
  });
  const describe = () => ({ headline: name, summary: name, evidence, fix: { summary: '', commands: [] } });
  return { code, signal: 'workload', docs, on: () => [{}], check, describe };
}

function run(rules, stage = () => {}) {
  const fixture = new Fixture();
  stage(fixture);
  return diagnose(fixture.diagnose().model.view.snapshot, fixture, rules);
}

const nameIn = (id) => id.split('/').at(-1);
const shapeOf = ({ report }) =>
  Object.fromEntries(report.findings.map(({ object, causedBy }) => [object.name, causedBy.map(nameIn)]));

test('a chain keeps only the nearest cause of each, and unrelated faults stay apart', () => {
  const rules = [rule('c', { needs: ['a', 'b'] }), rule('b', { needs: ['a'] }), rule('a'), rule('other')];
  expect(shapeOf(run(rules))).toEqual({ a: [], b: ['a'], c: ['b'], other: [] });
});

test('a root is as severe as its worst symptom', () => {
  const { report } = run([
    rule('a', { severity: 'info' }),
    rule('b', { needs: ['a'] }),
    rule('c', { needs: ['b'], severity: 'critical' }),
  ]);
  expect(report.findings.map(({ severity }) => severity)).toEqual(['critical', 'warning', 'critical']);
});

test('a cycle is reported once, as a deadlock at the member that can break it', () => {
  const deadlock = rule('b', { needs: ['a'], code: 'test/deadlock', role: 'deadlock' });
  const chain = [rule('b', { needs: ['a'] }), rule('c', { needs: ['b'] }), deadlock];
  const cycle = run([...chain, rule('a', { needs: ['c'] })]);
  expect(shapeOf(cycle)).toEqual({ a: ['c'], b: [], c: ['b'] });
  expect(cycle.report.findings[0].id).toBe('test/deadlock:Part/b');
  expect(run([...chain, rule('a')]).report.findings.map(({ code }) => code)).not.toContain('test/deadlock');
});

test('a fallback yields to a cause on its node', () => {
  const fallback = rule('vague', { at: 'a', role: 'fallback' });
  expect(shapeOf(run([fallback]))).toEqual({ vague: [] });
  expect(shapeOf(run([fallback, rule('a')]))).toEqual({ a: [] });
});

test('two problems with one id become one finding with the evidence of both', () => {
  const evidence = (text) => [{ source: 'log', text }];
  const { report } = run([
    rule('a', { evidence: evidence('one') }),
    rule('a', { evidence: evidence('one'), severity: 'critical' }),
  ]);
  expect(report.findings).toMatchObject([{ severity: 'critical', evidence: [{ text: 'one' }] }]);
});

test('a young state is withheld, unless it belongs to the chain of an old one', () => {
  const [young, old] = [30, 600].map((since) => ({ transient: true, since }));
  const diagnosis = run([
    rule('alone', young),
    rule('cause', young),
    rule('old', { ...old, needs: ['cause'] }),
    rule('effect', { ...young, needs: ['old'] }),
  ]);
  expect(shapeOf(diagnosis)).toEqual({ cause: [], old: ['cause'], effect: ['old'] });
  expect(diagnosis.explanation.settling.map(({ object }) => object.name)).toEqual(['alone']);
});

test('a note does not bring a young effect into the report', () => {
  const rules = [rule('note', { severity: 'info' }), rule('effect', { transient: true, since: 5, needs: ['note'] })];
  expect(shapeOf(run(rules))).toEqual({ note: [] });
});

test('a symptom is reported only with its cause', () => {
  const symptom = rule('symptom', { role: 'symptom', needs: ['cause'] });
  expect(shapeOf(run([symptom]))).toEqual({});
  expect(shapeOf(run([symptom, rule('cause', { transient: true, since: 5 })]))).toEqual({});
  expect(shapeOf(run([symptom, rule('cause')]))).toEqual({ cause: [], symptom: ['cause'] });
});

test('a state with no time of its own is likely in one reading, and timed from first sight in a watch', () => {
  const untimed = [rule('a', { transient: true })];
  const watchedFor = (span) => (fixture) => {
    fixture.observations = { firstSeen: { 'test/broken:Part/a': fixture.ago(span) } };
  };
  expect(run(untimed).report.findings).toMatchObject([{ confidence: 'likely' }]);
  expect(run(untimed, watchedFor('10s'))).toMatchObject({
    report: { findings: [] },
    explanation: { untimed: ['test/broken:Part/a'] },
  });
  expect(run(untimed, watchedFor('3m')).report.findings).toMatchObject([{ confidence: 'confirmed' }]);
});

test('a fault whose reason is not known is likely as a root, and confirmed beneath a cause', () => {
  const confidences = (rules) => run(rules).report.findings.map(({ confidence }) => confidence);
  const unexplained = rule('b', { isUnexplained: true, needs: ['a'] });
  expect(confidences([unexplained])).toEqual(['likely']);
  expect(confidences([unexplained, rule('a')])).toEqual(['confirmed', 'confirmed']);
});

test('a rule that throws makes its signal unknown, and the other rules still count', () => {
  const check = () => {
    throw new Error('boom');
  };
  const { report } = run([{ ...rule('a'), signal: 'lease', check }, rule('b')]);
  expect(report.operators[0].signals).toMatchObject({
    lease: { status: 'unknown', summary: expect.stringContaining('boom') },
    webhooks: { status: 'healthy' },
  });
  expect(report.findings.map(({ id }) => id)).toEqual(['test/broken:Part/b']);
});

test('any dependencies give the same causes in any order: only the nearest, no cycle, and a root above each', () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const dependencies = fc.tuple(...names.map((name) => fc.subarray(names).map((needs) => [name, needs])));
  fc.assert(
    fc.property(dependencies, (entries) => {
      const rules = entries.map(([name, needs]) => rule(name, { needs }));
      const shape = shapeOf(run(rules));
      expect(shapeOf(run(rules.toReversed()))).toEqual(shape);
      expect(Object.keys(shape).sort()).toEqual(names);
      const above = (name, depth = 0) =>
        depth > names.length ? [name] : shape[name].flatMap((cause) => [cause, ...above(cause, depth + 1)]);
      for (const [name, needs] of entries) {
        expect(above(name)).not.toContain(name);
        expect(needs).toEqual(expect.arrayContaining(shape[name]));
        expect(shape[name].filter((cause) => shape[name].some((other) => above(other).includes(cause)))).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

import { expect, test } from 'vitest';
import { parseConfig } from '@/lib/config/parse';
import { Fixture } from '@/lib/testing';
import { says, WIDGET } from '@/lib/testing/resources';

const configOf = (rule) =>
  parseConfig(`products:\n  - name: W\n    group: widget.example.com\n    statuses:\n      - ${rule}\n`, 'config.yaml');
const LIGHT = '{ kind: Widget, field: status.light, healthy: [lit], failing: [dark] }';

function reportOf(stage, rule) {
  const fixture = new Fixture();
  fixture.resource.metadata.managedFields = [{ manager: 'operator', subresource: 'status', time: fixture.ago('1h') }];
  if (rule) fixture.config = configOf(rule);
  stage(fixture);
  const { findings, operators } = fixture.diagnose().report;
  return { codes: findings.map(({ code }) => code), ...operators[0].resources, ...operators[0].signals.reconcile };
}

const shows = (light) => (f) => Object.assign(f.resource, { status: { light } });

test('an operator with no status that is understood is not healthy, and has no finding', () => {
  expect(reportOf(shows('Dark'))).toMatchObject({ codes: [], failing: 0, notUnderstood: 1, status: 'unknown' });
});

test('a status that is not understood is counted beside those that are', () => {
  expect(reportOf((f) => f.add(WIDGET, 'shop', 'second', { status: { light: 'Dark' } }))).toMatchObject({
    notUnderstood: 1,
    status: 'healthy',
    summary: expect.stringMatching(/^2 resources; 1 with a status that is not understood/),
  });
});

test('a taught field decides, for the values and the kind that the rule names', () => {
  expect(reportOf(shows('Dark'), LIGHT)).toMatchObject({ codes: ['reconcile/resource-failing'], failing: 1 });
  expect(reportOf(shows('Lit'), LIGHT)).toMatchObject({ codes: [], status: 'healthy' });
  expect(reportOf(shows('Dim'), LIGHT)).toMatchObject({ codes: [], notUnderstood: 1 });
  expect(reportOf(shows('Dark'), LIGHT.replace('Widget', 'Gadget'))).toMatchObject({ codes: [], notUnderstood: 1 });
});

test('a taught condition overrides the conventions, either way', () => {
  const harmless = '{ kind: Widget, condition: Degraded, healthy: [True] }';
  expect(reportOf(says('Degraded', 'True'), harmless)).toMatchObject({ codes: [], status: 'healthy' });
  const needed = '{ kind: Widget, condition: Stocked, failing: [False] }';
  const isEmpty = (f) => f.resource.status.conditions.push({ type: 'Stocked', status: 'False' });
  expect(reportOf(isEmpty).codes).toEqual([]);
  expect(reportOf(isEmpty, needed).codes).toEqual(['reconcile/resource-failing']);
});

test.for([
  ['{ kind: Widget, failing: [dark] }', 'needs either condition or field'],
  ['{ kind: Widget, field: status.light }', 'needs healthy, progressing or failing'],
  ['{ kind: Widget, field: spec.light, failing: [dark] }', 'must be a path in the status'],
])('the rule %s is refused, with its line', ([rule, cause]) => {
  expect(() => configOf(rule)).toThrow(new RegExp(`line 5: .*${cause}`));
});

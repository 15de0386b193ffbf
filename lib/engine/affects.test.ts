import { describe, expect, test } from 'vitest';
import { renderJunit } from '@/lib/report/junit';
import { postmortemMarkdown } from '@/lib/report/markdown';
import { renderText } from '@/lib/report/text';
import { Fixture } from '@/lib/testing';
import { addKind, both, edited, failing, notReady, reports, WIDGET } from '@/lib/testing/resources';

function reportOf(...stages) {
  const fixture = new Fixture();
  both(...stages)(fixture);
  return fixture.diagnose().report;
}

const rootsOf = (...stages) => reportOf(...stages).findings.filter(({ causedBy }) => causedBy.length === 0);
const TEAMS = ['team-a', 'team-b', 'team-c'];
const inTeams =
  (message, type = WIDGET) =>
  (f) => {
    const status = message ? { conditions: notReady(f, message) } : structuredClone(f.resource.status);
    for (const team of TEAMS) f.add(type, team, 'app', { status });
  };
const alone = (f) => f.remove(f.resource);
const crash = (f) => f.crashLoop();

describe('who is hurt', () => {
  test('a dead operator hurts every resource, though each says that it is ready', () => {
    const report = reportOf(inTeams(), alone, crash);
    const sentence = '3 Widgets in team-a, team-b and team-c are not being reconciled.';
    expect(report.findings[0]).toMatchObject({ code: 'workload/crash-loop', faultOf: 'operator' });
    expect(report.findings[0].affects).toEqual({
      count: 3,
      namespaces: TEAMS,
      resources: TEAMS.map((namespace) => ({ kind: 'Widget', namespace, name: 'app' })),
      summary: sentence,
    });
    expect(report.operators[0].resources).toMatchObject({ failing: 0, unreconciled: 3, total: 3 });
    for (const text of [
      renderText(report, { colour: false }),
      postmortemMarkdown(report),
      renderJunit(report, 'warning'),
    ])
      expect(text).toContain(sentence);
  });

  test('a paused resource loses nothing', () => {
    const paused = (f) => Object.assign(f.resource.spec, { paused: true });
    expect(rootsOf(inTeams(), paused, crash, (f) => f.remove(f.webhooks))[0].affects.namespaces).toEqual(TEAMS);
  });

  test('the lists are cut, the count is whole, and the export says so', () => {
    const report = reportOf(crash, (f) => {
      for (let index = 0; index < 99; index += 1) f.add(WIDGET, `team-${index}`, 'app', { status: f.resource.status });
    });
    const { count, namespaces, resources, summary } = report.findings[0].affects;
    expect([count, namespaces.length, resources.length]).toEqual([100, 20, 20]);
    expect(summary).toMatch(/^100 Widgets in .* and 97 more are/);
    expect(postmortemMarkdown(report)).toContain('- 80 more');
  });

  test('resources that could not be read are not said to be none', () => {
    const [root] = rootsOf(crash, (f) => Object.assign(f.unread, { 'Widget.widget.example.com': 'forbidden' }));
    expect(root.affects.summary).toMatch(/could not be counted/);
  });

  test('a webhook that is down hurts the resources that it matches', () => {
    const [root] = rootsOf(inTeams(), (f) => {
      f.remove(f.service, f.slice);
      f.hook.namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': 'team-b' } };
    });
    expect(root.affects.summary).toBe('1 Widget in team-b cannot be changed.');
  });

  test('of equally bad causes, the one that hurts most comes first', () => {
    const roots = rootsOf(inTeams(), crash, (f) => {
      const { status, pod, deployment } = f.operator('apple');
      Object.assign(status, structuredClone(f.status));
      pod.status.conditions = f.pod.status.conditions;
      deployment.status.readyReplicas = 0;
    });
    expect(roots.map(({ operator, severity, affects }) => [operator, severity, affects.count])).toEqual([
      ['widgets/widget-operator', 'critical', 4],
      ['apples/apple-operator', 'critical', 1],
    ]);
  });
});

describe('whose fault', () => {
  test.for([
    ['a typo', reports('spec.schedule: "evry day" is not a schedule'), 'resource'],
    ['a Secret missing beside the resource', reports('Secret "db-login" not found'), 'resource'],
    [
      "the operator's cloud credentials",
      reports('operation error STS: AssumeRoleWithWebIdentity, InvalidIdentityToken'),
      'operator',
    ],
    ['a change that the operator does not take up', edited('1h'), 'operator'],
    ['one error in three teams', inTeams('the licence server rejected the token'), 'operator'],
  ])('%s', ([, stage, faultOf]) => {
    expect(rootsOf(stage)).toMatchObject([{ faultOf, severity: 'warning' }]);
  });
});

describe('one error that fails all the resources of an operator', () => {
  const ERROR = 'the licence server rejected the token';
  const logged = (f) => {
    for (const namespace of TEAMS) f.log(failing(ERROR, { namespace, name: 'app' }), { times: 8 });
  };

  test.for([
    ['in their status', inTeams(ERROR)],
    ['in the log alone', both(inTeams(), logged)],
    ['in both', both(inTeams(ERROR), logged)],
    [
      'of several kinds',
      both(inTeams(ERROR), (f) => ['Gadget', 'Gizmo'].map((kind) => inTeams(ERROR, addKind(f, kind))(f))),
    ],
  ])('is critical: %s', ([, stage]) => {
    const report = reportOf(stage, alone);
    expect(report.findings.filter(({ causedBy }) => causedBy.length === 0)).toMatchObject([
      { severity: 'critical', faultOf: 'operator' },
    ]);
    expect(report.operators[0].status).toBe('failing');
  });

  test.for([
    ['one resource still works', inTeams(ERROR)],
    ['it has one resource', reports(ERROR)],
    [
      'each has its own error',
      both(alone, (f) => {
        for (const [index, word] of ['schedule', 'size', 'version'].entries())
          f.add(WIDGET, TEAMS[index], 'app', { status: { conditions: notReady(f, `the ${word} is not valid`) } });
      }),
    ],
    [
      'another kind could not be read',
      both(inTeams(ERROR), alone, (f) => {
        addKind(f, 'Gadget');
        f.unread['Gadget.widget.example.com'] = 'forbidden';
      }),
    ],
  ])('is not claimed where %s', ([, stage]) => {
    expect(reportOf(stage).status).toBe('degraded');
  });
});

import { describe, expect, test } from 'vitest';
import { optInsOf } from '@/lib/engine/permissions';
import { Fixture } from '@/lib/testing';
import { callError, editedAgo, FORBIDDEN, logFailedCalls } from '@/lib/testing/backends';
import { DAY } from '@/lib/text/time';

async function signalsOf(stage) {
  const fixture = new Fixture();
  await stage(fixture);
  return fixture.diagnose().report.operators[0].signals;
}

const counted = (f, recovered = []) => [{ at: f.ago('5s'), instance: 'a', failures: { [f.hook.name]: 4 }, recovered }];

describe('a webhook that could not be probed', () => {
  test('is healthy while nobody has seen a call fail', async () => {
    const { webhooks } = await signalsOf((f) => Object.assign(f.answers, { path: FORBIDDEN }));
    expect(webhooks).toEqual({
      status: 'healthy',
      summary: '1 endpoint ready; handshake passes; path not probed',
      brief: 'Ready, path not probed',
    });
  });

  test.for([
    ['path', 'get services/proxy'],
    ['handshake', 'get, create pods/portforward'],
  ])('is unknown without the %s once the API server has counted a failure', async ([probe, permission]) => {
    const { webhooks } = await signalsOf((f) => Object.assign(f.answers, { [probe]: FORBIDDEN, counters: counted(f) }));
    expect(webhooks.status).toBe('unknown');
    expect(webhooks.summary).toMatch(new RegExp(`^4 calls failed .*needs ${permission}`));
  });

  test('is unknown after one logged failure, which is too little for a finding', async () => {
    const { webhooks } = await signalsOf((f) => {
      f.answers.path = FORBIDDEN;
      logFailedCalls(f, 'context deadline exceeded', { times: 1 });
    });
    expect(webhooks.status).toBe('unknown');
  });

  test('is healthy again once a call has passed', async () => {
    const { webhooks } = await signalsOf((f) =>
      Object.assign(f.answers, { path: FORBIDDEN, counters: counted(f, [f.hook.name]) }),
    );
    expect(webhooks.status).toBe('healthy');
  });
});

test('both probes outweigh an old count of failures', async () => {
  const { webhooks } = await signalsOf((f) => Object.assign(f.answers, { counters: counted(f) }));
  expect(webhooks.status).toBe('healthy');
});

describe('a webhook that passes both probes, whose caller failed for six minutes and has been silent for four', () => {
  const INVALID = 'received invalid webhook response: expected webhook response of admission.k8s.io/v1';
  const TIMEOUT = 'context deadline exceeded';
  const statusAfter = async (cause, { first = '10m', change = () => {} } = {}) => {
    const { webhooks } = await signalsOf((f) => {
      const victim = { kind: 'ReplicaSet', metadata: { namespace: 'shop', name: 'web' } };
      f.warn(victim, 'FailedCreate', callError(cause), { firstTimestamp: f.ago(first), lastTimestamp: f.ago('4m') });
      change(f);
    });
    return webhooks.status;
  };

  test.for([
    ['failing', 'every call would meet', INVALID],
    ['unknown', 'may have passed by itself', TIMEOUT],
    ['healthy', 'the probes would have met', 'connect: connection refused'],
  ])('is %s after an error that %s', async ([status, , cause]) => {
    expect(await statusAfter(cause)).toBe(status);
  });

  test.for([
    ['the failures were so brief that a retry would have come', { first: '5m' }],
    ['a call has passed', { change: (f) => Object.assign(f.answers, { counters: counted(f, [f.hook.name]) }) }],
    ['only the last of them came after a repair', { change: (f) => editedAgo(f, f.service, '250s') }],
  ])('is healthy if %s', async ([, options]) => {
    expect([await statusAfter(INVALID, options), await statusAfter(TIMEOUT, options)]).toEqual(['healthy', 'healthy']);
  });
});

test('a webhook of its namespace may be its own, where the Service that would tell cannot be read', async () => {
  const { webhooks } = await signalsOf((f) => {
    f.hook.clientConfig.service.name = 'admission';
    f.hook.rules = [{ apiGroups: ['apps'], operations: ['CREATE'], resources: ['deployments'] }];
    f.unread.Service = 'forbidden';
  });
  expect(webhooks).toEqual({ status: 'unknown', summary: 'Service: not permitted (needs list services)' });
});

test('a count of failures stands where events cannot be read', async () => {
  const { webhooks } = await signalsOf((f) => {
    f.answers.counters = counted(f);
    f.unread.Event = 'forbidden';
  });
  expect(webhooks).toEqual({ status: 'unknown', summary: expect.stringMatching(/^4 calls failed .*list events/) });
});

test.for([
  ['unknown', { 'cert-manager.io/certificate-name': 'serving' }],
  ['healthy', {}],
])('without Certificates, a Secret is %s when annotated %j', async ([status, annotations]) => {
  const { certificates } = await signalsOf((f) => {
    f.secret.metadata.annotations = annotations;
    f.add('cert-manager.io/v1/Issuer', 'widgets', 'own', { spec: {} });
    f.unread.Certificate = 'forbidden';
  });
  expect(certificates.status).toBe(status);
});

describe('a stored certificate, where the served one could not be probed', () => {
  const runningFor = (days) => (f) => {
    f.answers.handshake = FORBIDDEN;
    f.status.state.running.startedAt = new Date(f.now - days * DAY).toISOString();
  };

  test.for([
    ['a pod that started after it was issued', 1],
    ['an older pod, whose own may be good still', 30],
  ])('speaks for %s', async ([, days]) => {
    expect((await signalsOf(runningFor(days))).certificates.status).toBe('healthy');
  });

  test('does not speak for a pod that has run longer than a certificate lasts', async () => {
    const { certificates } = await signalsOf(runningFor(100));
    expect(certificates).toEqual({
      status: 'unknown',
      summary: expect.stringMatching(/before it was issued.*portforward/),
    });
  });
});

describe('a fault whose cause would show in what was not read', () => {
  const crashWithLogs = (state) => {
    const fixture = new Fixture();
    fixture.crashLoop();
    fixture.answers.log = { state };
    return fixture.diagnose().report.findings.find(({ code }) => code === 'workload/crash-loop');
  };

  test('is only likely the root, and says what to read', () => {
    const { confidence, evidence } = crashWithLogs('forbidden');
    expect(confidence).toBe('likely');
    expect(evidence.at(-1).text).toBe('A deeper cause may show in container logs: not permitted (needs get pods/log).');
  });

  test('says nothing of what a dump merely left out', () => {
    expect(crashWithLogs('not-collected').evidence.map(({ source }) => source)).not.toContain('Not read');
  });
});

test("a single check asks for the API server's counters only where they can change a verdict", () => {
  const asksForCounters = (observations, answers = {}) => {
    const f = Object.assign(new Fixture(), { observations });
    Object.assign(f.answers, answers);
    const { model } = f.diagnose();
    expect(optInsOf(model).apiServerMetrics).toBe(true);
    return [...model.view.requests.values()].some(({ type }) => type === 'counters');
  };
  const [once, watching] = [{ firstSeen: undefined }, { firstSeen: {} }];
  expect(asksForCounters(once)).toBe(false);
  expect(asksForCounters(once, { path: FORBIDDEN })).toBe(true);
  expect(asksForCounters(watching)).toBe(true);
});

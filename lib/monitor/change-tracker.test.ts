import { expect, test } from 'vitest';
import { Fixture } from '@/lib/testing';
import { underOlm } from '@/lib/testing/olm';
import { written } from '@/lib/testing/revisions';
import { finish } from '@/lib/text/collections';
import { ChangeTracker } from './change-tracker';

/** Watches a Fixture: `after(edit)` takes a reading two seconds after the edit, and gives the changes that are new. */
function watch(prepare = (_) => {}) {
  const [f, tracker] = [new Fixture(), new ChangeTracker()];
  prepare(f);
  const after = (edit, seconds = 2) => {
    const known = tracker.observations().changes.length;
    f.now += seconds * 1000;
    edit(f);
    const { model } = f.diagnose();
    tracker.compare(model.view.snapshot);
    finish(tracker.track(model));
    return tracker.observations().changes.slice(known);
  };
  expect(after(() => {})).toEqual([]);
  return { f, after, wordsAfter: (edit) => after(edit).map(({ what }) => what) };
}

test('words what a write changed', () => {
  const { wordsAfter } = watch((f) =>
    f.role.rules.push({ apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list'] }),
  );
  const words = wordsAfter((f) => {
    f.role.rules.at(-1).verbs = ['get'];
    f.binding.subjects[0].namespace = 'default';
    f.crd.spec.versions = [
      { name: 'v1', served: false },
      { name: 'v2', storage: true },
    ];
    f.hook.failurePolicy = 'Ignore';
    f.hook.clientConfig.caBundle = undefined;
    f.service.spec.ports[0].targetPort = 8443;
    f.deployment.spec.replicas = 0;
  });
  expect(words.toSorted()).toEqual([
    'CRD storage v1 → v2; CRD version v2 added; CRD version v1 removed',
    'RBAC binding: ServiceAccount default/widget-operator added; RBAC binding: ServiceAccount widgets/widget-operator removed',
    'RBAC lost list on secrets',
    'Service port 443, targetPort 9443 → 8443',
    'webhook caBundle removed; webhook failurePolicy Fail → Ignore',
    'widget-operator scaled 1 → 0',
  ]);
});

test('statuses, labels, reordered rules, an autoscaler and applications are no changes', () => {
  const { wordsAfter } = watch((f) => f.add('v1/Service', 'shop', 'web'));
  const words = wordsAfter((f) => {
    f.deployment.status.readyReplicas = 2;
    f.deployment.spec.replicas = 3;
    f.role.rules.reverse();
    f.role.metadata.labels['helm.sh/chart'] = 'widgets-2';
    written(f, f.role, 'helm', '0s');
    f.remove(f.objects.find(({ metadata }) => metadata.name === 'web'));
  });
  expect(words).toEqual([]);
});

test('of a Secret, a new certificate and the time of a write are told, and never a value', async () => {
  const { f, after, wordsAfter } = watch();
  expect(wordsAfter(() => Object.assign(f.secret.data, { password: btoa('one') }))).toEqual([]);
  const [edit] = after(() => written(f, f.secret, 'kubectl-edit', '0s'));
  expect(edit).toMatchObject({ what: 'Secret widget-webhook-cert edited', by: 'kubectl-edit' });
  const { chain } = await f.authority.issue({ dns: ['widget-webhook.widgets.svc'] });
  expect(after(() => Object.assign(f.secret.data, { 'tls.crt': btoa(chain) }))).toMatchObject([{ type: 'renewal' }]);
});

test('what cannot be read is not deleted, and a deletion after a pause has only a bound for its time', () => {
  const { f, after } = watch();
  const deletion = { type: 'deletion', what: 'Service widget-webhook deleted', operator: 'widgets/widget-operator' };
  expect(after(() => Object.assign(f.unread, { ClusterRoleBinding: 'forbidden' }))).toEqual([]);
  expect(after(() => f.remove(f.service), 600)).toMatchObject([{ ...deletion, atIs: 'at-latest' }]);
});

test('a write that repeats is routine, and another change to that object is still told', () => {
  const { wordsAfter } = watch();
  const words = Array.from({ length: 8 }, (_, index) =>
    wordsAfter((f) => Object.assign(f.hook.clientConfig, { caBundle: btoa(String(index)) })),
  );
  expect(words.flat()).toHaveLength(5);
  expect(wordsAfter((f) => Object.assign(f.hook, { failurePolicy: 'Ignore' }))).toHaveLength(1);
});

test('an upgrade by OLM is one change, without the deletion of the old CSV', () => {
  const { wordsAfter } = watch((f) => Object.assign(f, underOlm(f)));
  const upgrade = (f) => {
    const csv = f.addCsv('widget.v1.1.0', { phase: 'Installing' }, { replaces: 'widget.v1.0.0' });
    csv.metadata.creationTimestamp = f.ago('0s');
    f.subscription.status.currentCSV = 'widget.v1.1.0';
  };
  expect(wordsAfter(upgrade)).toEqual(['CSV widget.v1.0.0 → widget.v1.1.0']);
  expect(wordsAfter((f) => f.remove(f.csv))).toEqual([]);
});

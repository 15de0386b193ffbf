import { fires, quiet } from '../testing';
import { withOlm } from '../testing/olm';

const NEXT = 'widget.v1.1.0';
const IMAGE = 'example.com/widget-bundle:1.1.0';
const MANUAL = { approval: 'Manual', approved: false };
const DATA_LOSS =
  'risk of data loss updating "widgets.widget.example.com": new CRD removes version v1beta1 that is listed as a stored version on the existing CRD';
const NO_RIGHTS = {
  kind: 'ServiceAccount',
  name: 'widget-operator',
  status: 'PresentNotSatisfied',
  message: 'Policy rule not satisfied for service account',
};

const csvIs = (status, then = () => {}) =>
  withOlm((f, olm) => {
    Object.assign(olm.csv.status, status);
    then(f, olm);
  });
const unmet = (...requirementStatus) => ({ phase: 'Pending', reason: 'RequirementsNotMet', requirementStatus });
const UNSUPPORTED = { phase: 'Failed', reason: 'UnsupportedOperatorGroup' };
const WAITING = { phase: 'Installing', reason: 'InstallWaiting' };

const failPlan = (olm, message, csv = NEXT) =>
  olm.planFor(olm.subscription, csv, {
    phase: 'Failed',
    conditions: [olm.condition('Installed', 'InstallComponentFailed', message, 'False')],
  });

const upgrading = (status, then = () => {}) =>
  csvIs({ phase: 'Replacing' }, (f, olm) => {
    olm.addCsv(NEXT, typeof status === 'function' ? status(f) : status, { replaces: 'widget.v1.0.0' });
    Object.assign(olm.subscription.status, { currentCSV: NEXT, installedCSV: NEXT });
    then(f);
  });

const unpacking = (type, reason, message) => (olm) =>
  olm.planFor(olm.subscription, NEXT, {
    phase: 'Installing',
    bundleLookups: [{ identifier: NEXT, path: IMAGE, conditions: [olm.condition(type, reason, message)] }],
  });

const pendingApproval = (own, sibling) =>
  withOlm((_, olm) => {
    olm.subscription.spec.installPlanApproval = sibling;
    olm.planFor(
      olm.subscribe('gadget', {}, { installPlanApproval: own }),
      'gadget.v2.0.0',
      { phase: 'RequiresApproval' },
      MANUAL,
    );
  });

export default [
  fires(
    'olm/operator-group-missing',
    'a Subscription that shows no error',
    withOlm((f, olm) => {
      f.remove(olm.group);
      olm.subscribe('gadget');
    }),
    { severity: 'critical', causedBy: [], fix: /"kind":"OperatorGroup"/ },
  ),
  quiet(
    'olm/operator-group-missing',
    'groups cannot be read',
    csvIs({ phase: 'Pending', reason: 'NoOperatorGroup' }, (f) =>
      Object.assign(f.unread, { OperatorGroup: 'forbidden' }),
    ),
  ),

  fires(
    'olm/operator-group-doubled',
    'the newer one is to go',
    withOlm((f, olm) => Object.assign(olm.addGroup('a-late-one').metadata, { creationTimestamp: f.ago('1h') })),
    { object: { name: 'a-late-one' } },
  ),
  quiet(
    'olm/operator-group-doubled',
    'one in each of two namespaces',
    withOlm((_, olm) => Object.assign(olm.addGroup('other').metadata, { namespace: 'shop' })),
  ),

  fires(
    'olm/operator-group-unfit',
    'several targets',
    csvIs(UNSUPPORTED, (_, olm) => Object.assign(olm.group.spec, { targetNamespaces: ['a', 'b'] })),
    { summary: /MultiNamespace.*offers AllNamespaces/ },
  ),
  fires(
    'olm/operator-group-unfit',
    'a selector that matches nothing',
    csvIs({ phase: 'Failed', reason: 'NoTargetNamespaces' }, (_, olm) =>
      Object.assign(olm.group.spec, { selector: { matchLabels: { team: 'x' } } }),
    ),
    { summary: /matches no namespace/ },
  ),
  quiet('olm/operator-group-unfit', 'it has been made to fit since', csvIs(UNSUPPORTED)),

  fires(
    'olm/installer-account-missing',
    'named by the OperatorGroup',
    withOlm((_, olm) => Object.assign(olm.group.spec, { serviceAccountName: 'installer' })),
    { object: { name: 'installer' } },
  ),
  quiet(
    'olm/installer-account-missing',
    'it exists',
    withOlm((_, olm) => Object.assign(olm.group.spec, { serviceAccountName: 'widget-operator' })),
  ),

  fires(
    'olm/requirement-unmet',
    'a CRD, and not the rights that follow from it',
    csvIs(unmet(NO_RIGHTS, { kind: 'CustomResourceDefinition', name: 'gears.example.com', status: 'NotPresent' })),
    {
      summary: /installed: CustomResourceDefinition gears.example.com does not exist\.$/,
    },
  ),
  fires(
    'olm/requirement-unmet',
    'a native API',
    csvIs(unmet({ group: 'policy', version: 'v1beta1', kind: 'PodSecurityPolicy', status: 'NotPresent' })),
    { summary: /does not serve PodSecurityPolicy \(policy\/v1beta1\)/ },
  ),
  fires(
    'olm/requirement-unmet',
    'beneath the plan that failed to create it',
    csvIs(unmet(NO_RIGHTS), (_, olm) => failPlan(olm, 'error creating role', 'widget.v1.0.0')),
    { causedBy: ['olm/plan-failed'] },
  ),
  quiet(
    'olm/requirement-unmet',
    'the first seconds of an install',
    csvIs(unmet(NO_RIGHTS), (f, { csv }) => Object.assign(csv.status, { lastTransitionTime: f.ago('5s') })),
  ),

  fires(
    'olm/csv-not-ready',
    'beneath its crashing pod, though the Subscription is AtLatestKnown',
    csvIs(WAITING, (f) => f.crashLoop()),
    { causedBy: ['workload/crash-loop'] },
  ),
  fires(
    'olm/csv-not-ready',
    'it cycles, so that its phase is always young',
    csvIs(WAITING, (f, { csv }) => {
      const conditions = Object.entries({ Succeeded: '5h', Failed: '40m', Installing: '5s' }).map(([phase, ago]) => ({
        phase,
        lastTransitionTime: f.ago(ago),
      }));
      Object.assign(csv.status, { conditions, lastTransitionTime: f.ago('5s') });
    }),
  ),
  fires(
    'olm/csv-not-ready',
    'another namespace provides its API',
    csvIs({ phase: 'Failed', reason: 'InterOperatorGroupOwnerConflict' }, (_, olm) => {
      olm.addCsv('widget.v0.9.0', { phase: 'Succeeded' }).metadata.namespace = 'shop';
    }),
    { summary: /shop\/widget.v0.9.0/ },
  ),
  quiet(
    'olm/csv-not-ready',
    'a failed copy',
    withOlm((_, olm) => {
      Object.assign(olm.addCsv('gadget.v1.0.0', { phase: 'Failed' }).metadata.labels, { 'olm.copiedFrom': 'shop' });
    }),
  ),

  fires(
    'olm/upgrade-stuck',
    'the new version has failed',
    upgrading({ phase: 'Failed', reason: 'InstallComponentFailed' }),
    { severity: 'warning', causedBy: [] },
  ),
  fires(
    'olm/upgrade-stuck',
    'beneath the crash of the new version',
    upgrading(WAITING, (f) => f.crashLoop()),
    { causedBy: ['workload/crash-loop'] },
  ),
  fires(
    'olm/upgrade-stuck',
    'the old version asks for time, so nothing is to be deleted',
    upgrading({ phase: 'Pending', reason: 'OperatorConditionNotUpgradeable' }),
    { fix: /^(?!.*delete).*OperatorCondition/s },
  ),
  quiet(
    'olm/upgrade-stuck',
    'an upgrade under way',
    upgrading((f) => ({ ...WAITING, lastTransitionTime: f.ago('20s') })),
  ),

  fires(
    'olm/plan-failed',
    'resources that do not fit the new schema',
    withOlm((_, olm) =>
      failPlan(
        olm,
        `error validating existing CRs against new CRD's schema for "widgets.widget.example.com": spec.size: Required value`,
      ),
    ),
    { summary: /do not fit the schema/ },
  ),
  fires(
    'olm/plan-failed',
    'resources that cannot be listed',
    withOlm((_, olm) =>
      failPlan(
        olm,
        `error validating existing CRs against new CRD's schema for "widgets.widget.example.com": error listing resources in GroupVersionResource: conversion webhook for widget.example.com/v1, Kind=Widget failed: EOF`,
      ),
    ),
    { object: { kind: 'InstallPlan' }, summary: /cannot list the existing resources/ },
  ),
  fires(
    'olm/plan-failed',
    'beneath a missing OperatorGroup',
    withOlm((f, olm) => {
      f.remove(olm.group);
      olm.planFor(olm.subscribe('gadget'), 'gadget.v2.0.0', {
        phase: 'Installing',
        message: 'no operator group found that is managing this namespace',
      });
    }),
    { causedBy: ['olm/operator-group-missing'] },
  ),
  quiet(
    'olm/plan-failed',
    'an old plan that nothing points at',
    withOlm((_, olm) => {
      failPlan(olm, 'error creating role', 'widget.v1.0.0');
      delete olm.subscription.status.installPlanRef;
    }),
  ),

  fires(
    'olm/stored-version',
    'still listed',
    withOlm((f, olm) => {
      f.crd.status = { storedVersions: ['v1beta1', 'v1'] };
      failPlan(olm, DATA_LOSS);
    }),
    { fix: /replace.*"storedVersions":\["v1"\].*delete installplan/s },
  ),
  quiet(
    'olm/stored-version',
    'taken out since',
    withOlm((_, olm) => failPlan(olm, DATA_LOSS)),
  ),

  fires(
    'olm/unpack-failed',
    'the Job and its pod are gone',
    withOlm((_, olm) =>
      unpacking('BundleLookupFailed', 'DeadlineExceeded', 'Job was active longer than specified deadline')(olm),
    ),
    { confidence: 'likely', summary: new RegExp(IMAGE) },
  ),
  fires(
    'olm/unpack-failed',
    "before the Job's deadline",
    withOlm((f, olm) => {
      unpacking('BundleLookupPending', 'JobIncomplete')(olm);
      f.add('batch/v1/Job', 'olm', '5f2c', {
        spec: { template: { spec: { initContainers: [{ name: 'pull', image: IMAGE }] } } },
      });
      const initContainerStatuses = [
        { name: 'pull', state: { waiting: { reason: 'ErrImagePull', message: 'unauthorized' } } },
      ];
      f.add('v1/Pod', 'olm', '5f2c-x7k2p', {
        metadata: { labels: { 'job-name': '5f2c' } },
        status: { initContainerStatuses },
      });
    }),
    { confidence: 'confirmed', object: { kind: 'Job' }, summary: /refuses the credentials/ },
  ),
  quiet(
    'olm/unpack-failed',
    'still unpacking',
    withOlm((_, olm) => unpacking('BundleLookupPending', 'JobIncomplete')(olm)),
  ),

  fires('olm/held-by-sibling', 'Automatic beside Manual', pendingApproval(undefined, 'Manual'), {
    summary: /sibling widget is Manual/,
  }),
  quiet('olm/held-by-sibling', 'Manual beside Automatic', pendingApproval('Manual', 'Automatic')),

  fires('olm/awaiting-approval', 'Manual on purpose', pendingApproval('Manual', 'Automatic'), { severity: 'info' }),
  fires(
    'olm/awaiting-approval',
    'a plan that is older than the change to Automatic',
    pendingApproval('Automatic', 'Automatic'),
    { severity: 'warning' },
  ),
  quiet(
    'olm/awaiting-approval',
    'Manual, and up to date',
    withOlm((_, olm) => Object.assign(olm.subscription.spec, { installPlanApproval: 'Manual' })),
  ),

  fires(
    'olm/subscription-stalled',
    'no plan and no error',
    withOlm((_, olm) => olm.subscribe('gadget')),
    { confidence: 'likely' },
  ),
  fires(
    'olm/subscription-stalled',
    'its plan has been deleted',
    withOlm((f, olm) => f.remove(olm.planFor(olm.subscription, NEXT, {}))),
    { summary: /install-x, which has been deleted/ },
  ),
  fires(
    'olm/subscription-stalled',
    'its CSV has been deleted',
    withOlm((f, olm) => f.remove(olm.csv)),
    { severity: 'critical' },
  ),
  quiet(
    'olm/subscription-stalled',
    'a new Subscription',
    withOlm((f, olm) => Object.assign(olm.subscribe('gadget').metadata, { creationTimestamp: f.ago('10s') })),
  ),

  fires(
    'olm/deprecated',
    'a channel',
    withOlm((_, olm) =>
      olm.subscription.status.conditions.push(olm.condition('ChannelDeprecated', 'Deprecated', 'Use stable-2.')),
    ),
    { severity: 'info' },
  ),
  quiet(
    'olm/deprecated',
    'the condition is False',
    withOlm((_, olm) =>
      olm.subscription.status.conditions.push(olm.condition('Deprecated', 'Deprecated', '', 'False')),
    ),
  ),
];

import { fires, quiet } from '@/lib/testing';
import { csvIs, failPlan, NEXT, stopCatalogOperator, WAITING, withOlm } from '@/lib/testing/olm';

const RETRYING = { phase: 'Installing', message: 'retrying execution due to error: error creating role' };

export default [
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
    'olm/plan-failed',
    'a Subscription that the plan made forgets it before it is deleted',
    withOlm((_, olm) => {
      failPlan(olm, 'error creating role');
      olm.subscribe('gear', { currentCSV: 'gear.v1.0.0', installedCSV: 'gear.v1.0.0' }).metadata.annotations = {
        'olm.generated-by': 'install-x',
      };
      olm.addCsv('gear.v1.0.0', { phase: 'Succeeded' }, { customresourcedefinitions: {}, install: {} });
    }),
    { fix: /describe installplan.*\/gear olm\.generated-by-\n.*delete installplan\S+$/s },
  ),
  fires(
    'olm/plan-failed',
    'a plan that has created its CSV is not made again, so the operator is reinstalled',
    csvIs(WAITING, (_, olm) => failPlan(olm, 'error creating role', 'widget.v1.0.0')),
    { fix: /webhooks are down.*delete clusterserviceversions widget.v1.0.0.*replace --force/s },
  ),
  fires(
    'olm/plan-failed',
    'a plan that is still Installing is not to be deleted',
    withOlm((_, olm) => olm.planFor(olm.subscription, NEXT, RETRYING)),
    { summary: /stuck in Installing/, fix: /^(?!.*delete).*still retries/s },
  ),
  fires(
    'olm/plan-failed',
    'still Installing, beneath the catalog operator that is down',
    withOlm((f, olm) => {
      olm.planFor(olm.subscription, NEXT, RETRYING);
      stopCatalogOperator(f);
    }),
    { causedBy: ['workload/scaled-to-zero'] },
  ),
];

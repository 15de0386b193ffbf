import type { Product } from '@/lib/knowledge/product';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf } from '@/lib/snapshot/objects';
import type { Selector } from '@/lib/snapshot/schemas/common';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { parseSelector } from '@/lib/snapshot/selectors';
import type { View } from '@/lib/snapshot/view';
import { present, sortBy, unique } from '@/lib/text/collections';
import { type Rbac, ruleAllows, serviceAccountOf } from './rbac';
import { readSetting, type Setting, settingsOf } from './settings';

type Rules = NonNullable<Product['scope']>;

interface Reach {
  namespaces: 'all' | 'unknown' | string[];
  /** What decides it, as "WATCH_NAMESPACE" or "its RBAC". */
  source: string;
  /** The flag or variable to change, where there is one. */
  setting?: Setting;
}

/** Which resources an operator will pick up. */
export interface Scope extends Reach {
  denied?: { setting: string; namespaces: string[] };
  namespaceSelector?: { setting: string; selector: Selector };
  labelSelector?: { setting: string; selector: Selector };
  /** The value that this annotation must have; empty for none. */
  claim?: { annotation: string; setting: string; value: string; isSwitch: boolean };
  hint?: string;
}

/** For a product that is not in the table. `--namespace` is left out: it often names where the operator itself runs. */
const CONVENTION: Rules = {
  settings: [
    'WATCH_NAMESPACE',
    'WATCH_NAMESPACES',
    'WATCHED_NAMESPACE',
    'WATCHED_NAMESPACES',
    'QUARKUS_OPERATOR_SDK_NAMESPACES',
    '--watch-namespace',
    '--watch-namespaces',
    '--watched-namespaces',
    '--namespaces',
  ],
  configKeys: [],
  whenUnset: 'all',
};

/** Under `kopf run`, `--namespace` does set the scope. */
function conventionFor({ spec }: Workload): Rules {
  const isKopf = spec.template.spec.containers.some(({ command, args }) =>
    /\bkopf run\b/.test([...command, ...args].join(' ')),
  );
  return isKopf ? { ...CONVENTION, settings: ['--namespace', '--n'] } : CONVENTION;
}

export const OLM_SCOPE = "its OperatorGroup's target namespaces";
export const RBAC_SCOPE = 'its RBAC';

function parseNamespaces(value: string | undefined, own: string): Reach['namespaces'] {
  if (value === undefined) return 'unknown';
  const names = value.split(/[\s,[\]"']+/).filter((name) => name && name !== '-');
  if (names.length === 0 || names.includes('*') || names.includes('JOSDK_ALL_NAMESPACES')) return 'all';
  // A glob or a regular expression: only the product knows what it matches.
  if (names.some((name) => /[^\w-]/.test(name))) return 'unknown';
  return sortBy(unique(names.map((name) => (name === 'JOSDK_WATCH_CURRENT' ? own : name))), String);
}

function fromConfigMaps(
  view: View,
  workload: Workload,
  keys: string[],
): { value?: string; source: string } | undefined {
  if (keys.length === 0) return undefined;
  const mounted = workload.spec.template.spec.volumes.map(({ configMap }) => configMap?.name);
  const named = settingsOf(workload)
    .filter(({ name }) => /config.?map/i.test(name))
    .map(({ value }) => value);
  for (const name of [...mounted, ...named].filter(present)) {
    const read = view.get(Kinds.ConfigMap, namespaceOf(workload), name);
    if (read.state === 'absent') continue;
    if (read.state !== 'found') return { source: `ConfigMap ${name}` };
    for (const key of keys) {
      const line = new RegExp(`^ *${key.replace(/\W/g, '\\$&')}:(.*(?:\\n *- .*)*)`, 'm').exec(
        Object.values(read.value.data).join('\n'),
      );
      const value = read.value.data[key] ?? line?.[1];
      if (value !== undefined) return { value, source: `${key} in ConfigMap ${name}` };
    }
  }
  return undefined;
}

function configuredReach(view: View, workload: Workload, rules: Rules): Reach {
  const own = namespaceOf(workload);
  const named = (word: 'all' | 'own' | 'unknown') => (word === 'own' ? [own] : word);
  const targets = workload.spec.template.metadata.annotations['olm.targetNamespaces'];
  const toggle = rules.toggle && readSetting(view, workload, rules.toggle.setting);
  if (rules.toggle && toggle) {
    const position =
      toggle.value === undefined ? 'unknown' : toggle.value === 'false' ? rules.toggle.off : rules.toggle.on;
    return { namespaces: named(position), source: toggle.name };
  }
  const setting = rules.settings.map((name) => readSetting(view, workload, name)).find(present);
  if (targets !== undefined && (setting?.value ?? targets) === targets)
    return { namespaces: parseNamespaces(targets, own), source: OLM_SCOPE };
  if (setting && (setting.value !== '' || rules.whenUnset === 'all')) {
    const value = rules.plusOwn && setting.value ? `${setting.value},${own}` : setting.value;
    return { namespaces: parseNamespaces(value, own), source: setting.name, setting };
  }
  const inFile = fromConfigMaps(view, workload, rules.configKeys);
  if (inFile) return { namespaces: parseNamespaces(inFile.value, own), source: inFile.source };
  const unset = rules.toggle?.setting ?? rules.settings[0];
  return { namespaces: named(rules.whenUnset), source: unset ? `its default, with ${unset} unset` : 'its default' };
}

/** Where RBAC lets it watch its own kinds. Undefined where that is everywhere, nowhere, or not known. */
function grantedNamespaces(rbac: Rbac, workload: Workload, crds: Crd[]): string[] | undefined {
  const watches = crds
    .filter(({ spec }) => spec.scope !== 'Cluster')
    .map(({ spec }) => ({ verb: 'watch', group: spec.group, resource: spec.names.plural }));
  const grants = rbac
    .allGrants(serviceAccountOf(workload))
    .filter(({ rule }) => watches.some((action) => ruleAllows(rule, action)));
  const namespaces = grants.map(({ binding }) => binding.metadata.namespace);
  return rbac.readable && namespaces.length > 0 && namespaces.every(present)
    ? sortBy(unique(namespaces), String)
    : undefined;
}

export function scopeOf(
  view: View,
  rbac: Rbac,
  workload: Workload | undefined,
  crds: Crd[],
  products: Product[],
): Scope {
  if (!workload) return { namespaces: 'unknown', source: 'no workload' };
  const known = products.find(({ scope }) => scope)?.scope;
  const rules = known ?? conventionFor(workload);
  const read = (name: string | undefined) => (name ? readSetting(view, workload, name) : undefined);
  const selectorIn = (name: string | undefined) => {
    const selector = parseSelector(read(name)?.value ?? '');
    return name && selector?.matchExpressions.length ? { setting: name, selector } : undefined;
  };

  let reach = configuredReach(view, workload, rules);
  const isDefault = reach.source.startsWith('its default');
  const granted = isDefault && !Array.isArray(reach.namespaces) ? grantedNamespaces(rbac, workload, crds) : undefined;
  if (granted) reach = { namespaces: granted, source: RBAC_SCOPE };
  else if (isDefault && !known && !rbac.readable) reach = { namespaces: 'unknown', source: 'no known setting' };

  const denied = read(rules.denied);
  const claimed = rules.claim && (read(rules.claim.setting) ?? { value: '' }).value;
  const claim = rules.claim && claimed !== undefined ? { ...rules.claim, claimed } : undefined;
  return {
    ...reach,
    denied: denied?.value ? { setting: denied.name, namespaces: denied.value.split(',') } : undefined,
    namespaceSelector: selectorIn(rules.namespaceSelector),
    labelSelector: selectorIn(rules.labelSelector),
    claim: claim && {
      annotation: claim.annotation,
      setting: claim.setting,
      isSwitch: claim.valueWhenOn !== undefined,
      value:
        claim.valueWhenOn === undefined
          ? claim.claimed
          : ['', 'false'].includes(claim.claimed)
            ? ''
            : claim.valueWhenOn,
    },
    hint: rules.hint,
  };
}

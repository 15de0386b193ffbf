import { type Account, ruleAllows } from '@/lib/discovery/rbac';
import { type Forbidden, isLockError } from '@/lib/logs/meanings';
import { Kinds } from '@/lib/snapshot/kinds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { groupBy, type Some, sortBy, unique, uniqueBy } from '@/lib/text/collections';
import { earliest } from '@/lib/text/time';
import { excerpt, listOf } from '@/lib/text/words';
import { allComplaints, type Complaint, logEvidence, persists } from '../complaints';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import { implicated } from './persistent';

type Refused = Complaint & { meaning: Forbidden };
type Diagnosis = Pick<Draft, 'object' | 'fix' | 'evidence'> & { because: string };

const READ_VERBS = ['get', 'list', 'watch'];

const qualified = ({ resource, group }: Forbidden) => (group ? resource.replace(/(\/|$)/, `.${group}$1`) : resource);
const isAboutLock = ({ signature, meaning }: Refused) =>
  isLockError(signature.message) || meaning.resource === 'leases';

/** A refusal names one verb, and the next would be refused a moment later. */
function verbsFor(refused: Refused): string[] {
  if (isAboutLock(refused)) return ['get', 'create', 'update'];
  return READ_VERBS.includes(refused.meaning.verb) ? READ_VERBS : [refused.meaning.verb];
}

/** A binding that would grant it, if only its subject named the right namespace. */
function misaddressed(scene: Scene, account: Account, refusal: Forbidden): Diagnosis | undefined {
  const { rbac } = scene.inventory;
  for (const binding of rbac.bindings) {
    const namesake = binding.subjects.find(
      ({ kind, name, namespace }) =>
        kind === 'ServiceAccount' && name === account.name && namespace !== account.namespace,
    );
    if (
      !namesake ||
      account.name === 'default' ||
      (binding.metadata.namespace ?? refusal.namespace) !== refusal.namespace
    )
      continue;
    if (!rbac.rulesOf(binding).some((rule) => ruleAllows(rule, refusal))) continue;
    // It is another installation's own binding if that account exists.
    if (scene.view.get(Kinds.ServiceAccount, namesake.namespace, namesake.name).state === 'found') continue;
    return {
      object: refOf(binding),
      because: `${titleOf(binding)} names the account in namespace ${namesake.namespace} instead`,
      evidence: [scene.fact(binding, `It grants this to ${namesake.namespace}/${namesake.name}.`)],
      fix: {
        summary: 'Make the binding name the account in the namespace where it runs.',
        commands: [
          scene.kubectl.jsonPatch(binding, [
            {
              op: 'replace',
              path: `/subjects/${binding.subjects.indexOf(namesake)}/namespace`,
              value: account.namespace,
            },
          ]),
        ],
        edits: binding,
      },
    };
  }
  return undefined;
}

function missingRule(scene: Scene, refusals: Some<Refused>): Diagnosis {
  const { kubectl, inventory, view } = scene;
  const [{ meaning: first, workload }] = refusals;
  const { account, namespace } = first;
  const rules = refusals
    .filter(({ meaning }) => meaning.namespace === namespace)
    .map((refused) => ({
      apiGroups: [refused.meaning.group],
      resources: [refused.meaning.resource],
      verbs: verbsFor(refused),
    }));
  const check = kubectl.run(
    namespace,
    'auth',
    'can-i',
    first.verb,
    qualified(first),
    ...(namespace ? [] : ['-A']),
    `--as=system:serviceaccount:${account.namespace}:${account.name}`,
  );
  const isKnown = inventory.rbac.isComplete(namespace);
  const evidence = [
    {
      source: 'RBAC',
      text: isKnown ? 'No rule that is bound to the account allows it.' : 'RBAC could not be read to confirm this.',
      command: check,
    },
  ];

  // Only a role that serves this account alone is widened: any other would give the right to strangers too.
  const bindings = unique(inventory.rbac.ownGrants(workload).map(({ binding }) => binding)).filter(
    ({ metadata, roleRef, subjects }) =>
      metadata.namespace === namespace &&
      roleRef.kind === (namespace ? 'Role' : 'ClusterRole') &&
      subjects.length === 1 &&
      inventory.rbac.bindings.filter(
        (other) =>
          other.roleRef.name === roleRef.name &&
          other.roleRef.kind === roleRef.kind &&
          (!namespace || other.metadata.namespace === namespace),
      ).length === 1,
  );
  const roles = bindings.flatMap(
    ({ roleRef }) => view.find(namespace ? Kinds.Role : Kinds.ClusterRole, namespace, roleRef.name) ?? [],
  );
  const [role] = sortBy(
    roles.filter(({ aggregationRule }) => !aggregationRule),
    ({ metadata }) => /leader|election/.test(metadata.name) !== isAboutLock(refusals[0]),
  );
  if (role) {
    const commands = [
      kubectl.jsonPatch(
        role,
        rules.map((value) => ({ op: 'add', path: '/rules/-', value })),
      ),
    ];
    return {
      object: refOf(role),
      because: `${titleOf(role)} has no rule for it`,
      evidence,
      fix: { summary: `Add the rule to ${titleOf(role)}.`, commands, edits: role },
    };
  }
  const [roleKind, roleFlag] = namespace ? ['role', '--role'] : ['clusterrole', '--clusterrole'];
  const commands = refusals.flatMap((refused) => {
    const name = `${account.name}-${refused.meaning.resource.replace('/', '-')}`;
    return refused.meaning.namespace !== namespace
      ? []
      : [
          kubectl.run(
            namespace,
            'create',
            roleKind,
            name,
            `--verb=${verbsFor(refused).join(',')}`,
            `--resource=${qualified(refused.meaning)}`,
          ),
          kubectl.run(
            namespace,
            'create',
            `${roleKind}binding`,
            name,
            `${roleFlag}=${name}`,
            `--serviceaccount=${account.namespace}:${account.name}`,
          ),
        ];
  });
  return {
    object: { kind: 'ServiceAccount', ...account },
    because: isKnown ? 'no role grants that' : 'the API server refuses it',
    evidence,
    fix: { summary: 'Grant it.', commands, edits: workload },
  };
}

function refusedByPlatform(scene: Scene, refused: Refused): Diagnosis {
  const { workload, meaning } = refused;
  const advice = isAboutLock(refused)
    ? `Move its lock to ${workload.metadata.namespace}, with its leader-election namespace setting.`
    : 'Configure it to do without this, or ask whoever runs the platform.';
  return {
    object: refOf(workload),
    because: `the platform denies it (${excerpt(meaning.reason, 160)})`,
    evidence: [],
    fix: {
      summary: `No RBAC rule can allow this. ${advice}`,
      commands: [scene.kubectl.on(workload, 'edit')],
      edits: workload,
    },
  };
}

/** Follows "forbidden" in a log to RBAC, and reports it only while it is still so. */
export const forbidden: Check = function* (scene) {
  const { rbac } = scene.inventory;
  const refused = allComplaints(scene).filter((complaint): complaint is Refused => {
    const { meaning } = complaint;
    if (meaning?.type !== 'forbidden' || (!meaning.reason && rbac.allows(meaning.account, meaning))) return false;
    return persists(complaint) || isAboutLock(complaint as Refused);
  });
  for (const [, all] of groupBy(refused, ({ meaning: { account } }) => Link.permissions(account))) {
    const refusals = uniqueBy(
      sortBy(
        all,
        (each) => !isAboutLock(each),
        ({ meaning }) => qualified(meaning),
      ),
      ({ meaning }) => `${qualified(meaning)} ${meaning.namespace}`,
    ) as Some<Refused>;
    const [first] = refusals;
    const { meaning, operator, workload } = first;
    const { because, ...diagnosis } = meaning.reason
      ? refusedByPlatform(scene, first)
      : (misaddressed(scene, meaning.account, meaning) ?? missingRule(scene, refusals));
    // Without its lock, or a watch on its own kinds, a controller does nothing at all.
    const stopsIt =
      isAboutLock(first) ||
      all.some(
        (each) =>
          each.killed ||
          (['list', 'watch'].includes(each.meaning.verb) && operator.crdGroups.includes(each.meaning.group)),
      );
    const deeds = listOf(refusals.map((each) => `${each.meaning.verb} ${qualified(each.meaning)}`));
    yield {
      ...diagnosis,
      code: isAboutLock(first) ? 'lease/forbidden' : 'reconcile/forbidden',
      operator,
      severity: stopsIt ? 'critical' : 'warning',
      likely: !meaning.reason && !rbac.isComplete(meaning.namespace),
      summary: `ServiceAccount ${meaning.account.namespace}/${meaning.account.name} cannot ${deeds} ${meaning.namespace ? `in ${meaning.namespace}` : 'across the cluster'}${isAboutLock(first) ? `, so ${titleOf(workload)} never becomes leader` : ''}: ${because}.`,
      since: earliest(all.map(({ signature }) => signature.first)),
      transient: true,
      evidence: [...refusals.slice(0, 3).map((each) => logEvidence(scene, each)), ...diagnosis.evidence],
      breaks: [
        Link.permissions(meaning.account),
        ...(isAboutLock(first) ? [Link.leading(workload)] : []),
        ...(stopsIt ? [Link.working(workload)] : []),
        ...all.flatMap((each) => implicated(scene, each).map(Link.object)),
      ],
    };
  }
};

import { type Account, ruleAllows } from '@/lib/discovery/rbac';
import { type Forbidden, isLockError } from '@/lib/logs/meanings';
import { Kinds } from '@/lib/snapshot/kinds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { type Some, sortBy, unique } from '@/lib/text/collections';
import { excerpt } from '@/lib/text/words';
import type { Complaint } from '../complaints';
import type { Draft } from '../finding';
import type { Scene } from '../scene';

export type Refused = Complaint & { meaning: Forbidden };
type Diagnosis = Pick<Draft, 'object' | 'fix' | 'evidence'> & { because: string };

const READ_VERBS = ['get', 'list', 'watch'];

export const qualified = ({ resource, group }: Forbidden) =>
  group ? resource.replace(/(\/|$)/, `.${group}$1`) : resource;
export const isAboutLock = ({ signature, meaning }: Refused) =>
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

/** A binding of the account whose role is not there. */
function danglingBinding(scene: Scene, { account, namespace }: Forbidden) {
  return scene.inventory.rbac.bindings.find(
    ({ subjects, roleRef, metadata }) =>
      (metadata.namespace ?? namespace) === namespace &&
      subjects.some(
        (each) => each.name === account.name && (each.namespace ?? metadata.namespace) === account.namespace,
      ) &&
      scene.view.get(roleRef.kind === 'Role' ? Kinds.Role : Kinds.ClusterRole, metadata.namespace, roleRef.name)
        .state === 'absent',
  );
}

/** Why the account is refused, and where a person can put that right. */
export function diagnoseRefusals(scene: Scene, refusals: Some<Refused>): Diagnosis {
  const [first] = refusals;
  const { meaning } = first;
  if (meaning.reason) return refusedByPlatform(scene, first);
  const diagnosis = misaddressed(scene, meaning.account, meaning) ?? missingRule(scene, refusals);
  const binding = danglingBinding(scene, meaning);
  if (!binding) return diagnosis;
  const role = `${binding.roleRef.kind} ${binding.roleRef.name}`;
  return {
    ...diagnosis,
    object: refOf(binding),
    because: `${titleOf(binding)} refers to ${role}, which does not exist`,
    fix: {
      ...diagnosis.fix,
      summary: `Restore ${role} from the operator's manifests. The commands grant only what was refused so far.`,
    },
  };
}

import { ruleAllows, type ServiceAccountRef } from '@/lib/discovery/rbac';
import type { Forbidden } from '@/lib/logs/meanings';
import { Kinds } from '@/lib/snapshot/kinds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import { type Some, sortBy, unique } from '@/lib/text/collections';
import { excerpt, listOf } from '@/lib/text/words';
import type { Draft } from '../finding';
import type { Model } from '../scene';
import { isAboutLock, isOwnAccount, isWatch, qualified, type Refused } from './refusals';

type Diagnosis = Pick<Draft, 'object' | 'fix' | 'evidence'> & { because: string };

const READ_VERBS = ['get', 'list', 'watch'];

/** A refusal names one verb, and the next would be refused a moment later. */
function verbsFor(refused: Refused): string[] {
  if (refused.meaning.ungranted?.[0]) return refused.meaning.ungranted[0].verbs;
  if (isAboutLock(refused)) return ['get', 'create', 'update'];
  return READ_VERBS.includes(refused.meaning.verb) ? READ_VERBS : [refused.meaning.verb];
}

/** A binding that would grant it, if only its subject named the right namespace. */
function misaddressed(model: Model, account: ServiceAccountRef, refusal: Forbidden): Diagnosis | undefined {
  const { rbac } = model.inventory;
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
    if (model.view.get(Kinds.ServiceAccount, namesake.namespace, namesake.name).state === 'found') continue;
    return {
      object: refOf(binding),
      because: `${titleOf(binding)} names the account in namespace ${namesake.namespace} instead`,
      evidence: [model.fact(binding, `It grants this to ${namesake.namespace}/${namesake.name}.`)],
      fix: {
        summary: 'Make the binding name the account in the namespace where it runs.',
        commands: [
          model.kubectl.jsonPatch(binding, [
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

/** A RoleBinding finds its Role only in its own namespace, so one that was installed elsewhere grants nothing. */
function misplaced(model: Model, refusal: Forbidden): Diagnosis | undefined {
  const { account, namespace } = refusal;
  const roles = namespace ? model.view.list(Kinds.Role, namespace).items : [];
  const binding = model.inventory.rbac.bindings.find(
    ({ metadata, roleRef, subjects }) =>
      roleRef.kind === 'Role' &&
      metadata.namespace !== namespace &&
      subjects.some(
        (each) => each.name === account.name && (each.namespace ?? metadata.namespace) === account.namespace,
      ) &&
      roles.some(
        (role) => role.metadata.name === roleRef.name && role.rules.some((rule) => ruleAllows(rule, refusal)),
      ) &&
      model.view.get(Kinds.Role, metadata.namespace, roleRef.name).state === 'absent',
  );
  if (!binding) return undefined;
  const role = binding.roleRef.name;
  return {
    object: refOf(binding),
    because: `${titleOf(binding)} belongs in ${namespace}, where its Role ${role} is`,
    evidence: [model.fact(binding, `It refers to Role ${role}, which its own namespace does not have.`)],
    fix: {
      summary: `Create the binding in ${namespace}.`,
      commands: [
        model.kubectl.run(
          namespace,
          'create',
          'rolebinding',
          binding.metadata.name,
          `--role=${role}`,
          `--serviceaccount=${account.namespace}:${account.name}`,
        ),
      ],
      edits: binding,
    },
  };
}

function missingRule(model: Model, refusals: Some<Refused>): Diagnosis {
  const { kubectl, inventory, view } = model;
  const [{ meaning: first, workload }] = refusals;
  const { account, namespace } = first;
  const rules = refusals
    .filter(({ meaning }) => meaning.namespace === namespace)
    .flatMap(
      (refused) =>
        refused.meaning.ungranted ?? {
          apiGroups: [refused.meaning.group],
          resources: [refused.meaning.resource],
          verbs: verbsFor(refused),
        },
    );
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
  const bindings = unique(inventory.rbac.ownGrants(account).map(({ binding }) => binding)).filter(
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
    fix: { summary: 'Grant it.', commands, edits: isOwnAccount(refusals[0]) ? workload : undefined },
  };
}

function refusedByPlatform(model: Model, refused: Refused): Diagnosis {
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
      commands: [model.kubectl.on(workload, 'edit')],
      edits: workload,
    },
  };
}

/** A binding of the account whose role is not there. */
function danglingBinding(model: Model, { account, namespace }: Forbidden) {
  return model.inventory.rbac.bindings.find(
    ({ subjects, roleRef, metadata }) =>
      (metadata.namespace ?? namespace) === namespace &&
      subjects.some(
        (each) => each.name === account.name && (each.namespace ?? metadata.namespace) === account.namespace,
      ) &&
      model.view.get(roleRef.kind === 'Role' ? Kinds.Role : Kinds.ClusterRole, metadata.namespace, roleRef.name)
        .state === 'absent',
  );
}

/** Rights that were meant for one namespace, and an operator that was not told so. */
function watchesBeyondItsRights(model: Model, refused: Refused, grant: Diagnosis): Diagnosis | undefined {
  const { meaning, workload } = refused;
  if (meaning.namespace || !isWatch(refused) || !isOwnAccount(refused) || grant.object.kind.endsWith('Binding'))
    return undefined;
  const granted = model.inventory.rbac
    .ownGrants(workload)
    .flatMap(({ rule, binding }) => (ruleAllows(rule, meaning) && binding.metadata.namespace) || []);
  if (granted.length === 0) return undefined;
  const namespaces = listOf(granted.sort());
  return {
    ...grant,
    object: refOf(workload),
    because: `${titleOf(workload)} watches every namespace, and has that right only in ${namespaces}`,
    fix: {
      ...grant.fix,
      summary: `Set it to watch only namespace ${namespaces}. If it is meant to serve the whole cluster, the commands grant that instead.`,
    },
  };
}

/** Why the account is refused, and where a person can put that right. */
export function diagnoseRefusals(model: Model, refusals: Some<Refused>): Diagnosis {
  const [first] = refusals;
  const { meaning } = first;
  if (meaning.reason) return refusedByPlatform(model, first);
  const diagnosis =
    misaddressed(model, meaning.account, meaning) ?? misplaced(model, meaning) ?? missingRule(model, refusals);
  const binding = danglingBinding(model, meaning);
  if (!binding) return watchesBeyondItsRights(model, first, diagnosis) ?? diagnosis;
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

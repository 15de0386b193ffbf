import type { CodeEntry } from '../finding';

export const olmCodes = {
  'olm/catalog-unreachable': {
    title: 'OLM cannot read a catalog',
    meaning: 'A CatalogSource does not answer, or a ClusterCatalog cannot load its image.',
    impact:
      'Nothing installs or upgrades from it. One dead CatalogSource can block every Subscription that sees it, whichever catalog that names.',
    decided:
      "From its connection state, its pod and the resolver's errors. A Subscription's CatalogSourcesUnhealthy condition is no proof either way.",
    fix: 'Get its pod or server running, or delete the catalog.',
  },
  'olm/catalog-missing': {
    title: 'A Subscription names a catalog that it cannot have',
    meaning: "The CatalogSource does not exist, or is neither in the Subscription's namespace nor in OLM's global one.",
    impact: 'The operator cannot be installed or upgraded, and nor can its neighbours.',
    decided: 'The catalog is looked up. A namesake in another namespace is pointed out.',
    fix: 'Correct source and sourceNamespace, or create the catalog.',
  },
  'olm/package-not-found': {
    title: 'The catalog has no such package',
    meaning: 'A Subscription or ClusterExtension asks for a package that is not on offer.',
    impact: 'It does not install. A Subscription also blocks every other in its namespace.',
    decided: "From the resolver's error, while the catalog is up and the package is still the one asked for.",
    fix: 'Correct the name, or name a catalog that has it.',
  },
  'olm/channel-not-found': {
    title: 'The package has no such channel',
    meaning: 'A Subscription or ClusterExtension follows a channel that the catalog does not have, or has dropped.',
    impact: 'It does not install or upgrade. A Subscription also blocks every other in its namespace.',
    decided: "From the resolver's error, while the catalog is up and the channel is still the one asked for.",
    fix: 'Choose a channel that exists.',
  },
  'olm/version-not-found': {
    title: 'The version is not on offer',
    meaning:
      'The startingCSV or version is not in the channel, is barred as deprecated, or cannot be reached from the one installed.',
    impact: 'It does not install or upgrade. A Subscription also blocks every other in its namespace.',
    decided: "From the resolver's error, while the version is still the one asked for.",
    fix: 'Correct or remove the version.',
  },
  'olm/dependency-missing': {
    title: 'Nothing provides a dependency',
    meaning: 'A bundle requires an API or a package that no catalog in sight offers.',
    impact: 'It does not install, and blocks every other Subscription in its namespace.',
    decided: "The resolver's error has a dependency and no conflict.",
    fix: 'Add a catalog that has the dependency, or choose another version.',
  },
  'olm/api-conflict': {
    title: 'Two operators exclude each other',
    meaning:
      'Two Subscriptions in one namespace lead to bundles that provide the same API, or come from the same package.',
    impact: 'The newcomer does not install, and nothing in the namespace upgrades.',
    decided:
      "From the resolver's error, while both are still there. The one that is not installed is named as the culprit.",
    fix: 'Keep one of the two.',
  },
  'olm/orphaned-csv': {
    title: 'A leftover CSV blocks a Subscription',
    meaning: 'A CSV has outlived its Subscription. OLM must keep it, and a new Subscription cannot adopt it.',
    impact: 'The old version keeps running, and nothing in the namespace installs or upgrades.',
    decided:
      "The resolver's error sets an unreferenced CSV against a bundle, the CSV still exists, and no Subscription has it installed.",
    fix: 'Delete the CSV. Its CRDs and custom resources stay.',
  },
  'olm/upgrade-stuck': {
    title: 'An upgrade is stuck half-way',
    meaning: 'The new CSV does not succeed, so the old one is never removed.',
    impact: 'Two CSVs provide the same APIs, which can stop the resolver for the whole namespace.',
    decided:
      'An unready CSV stands beside the one that it replaces. A fault in its pods or its requirements is shown above it.',
    fix: 'Get the new version running, or delete both CSVs and subscribe again.',
  },
  'olm/resolution-failed': {
    title: 'OLM cannot resolve a namespace',
    meaning:
      'The resolver fails with an error that names no culprit that opvitals knows, such as a broken upgrade graph.',
    impact: 'Nothing in the namespace installs or upgrades.',
    decided:
      "From a Subscription's condition, else the Namespace's events, else the catalog operator's log. Unknown clauses are shown as they are.",
    fix: 'Read the message in full.',
  },
  'olm/resolution-stale': {
    title: 'A resolver error has outlived its cause',
    meaning: 'A Subscription still carries an error about something that has since been fixed or removed.',
    impact:
      'It is a warning while a Subscription still waits, or where it names a deleted catalog, which the resolver may go on dialling, unless events and its log show that it has stopped. Otherwise it is information.',
    decided: 'Each catalog, Subscription and CSV that the error names is held against the present.',
    fix: 'Make OLM resolve again: touch the Subscription, or restart the catalog operator.',
  },
  'olm/subscription-blocked': {
    title: 'A Subscription is blocked by another fault',
    meaning: 'Nothing is wrong with this Subscription, but OLM works on a whole namespace at a time.',
    impact: 'It does not install, or gets no upgrades.',
    decided:
      "Its catalog, its namespace's resolution, its OperatorGroup or its plan was found broken. This is only ever a symptom.",
    fix: 'Fix the cause.',
  },
  'olm/subscription-stalled': {
    title: 'A Subscription gets nowhere',
    meaning: 'A Subscription waits with no error, or for a plan or CSV that has been deleted.',
    impact: 'It does not install or upgrade.',
    decided: 'It has waited for longer than the grace, and no other fault explains that.',
    fix: "Make the Subscription again, or look in the log of OLM's catalog operator.",
  },
  'olm/operator-group-missing': {
    title: 'A namespace has no OperatorGroup',
    meaning: 'OLM installs only into a namespace with exactly one OperatorGroup.',
    impact: 'Nothing installs there, and the Subscription may show no error.',
    decided: 'There is none, and a Subscription has no CSV or a CSV says so.',
    fix: 'Create one.',
  },
  'olm/operator-group-doubled': {
    title: 'A namespace has several OperatorGroups',
    meaning: 'OLM cannot choose among them.',
    impact: 'Nothing installs there, and every CSV that is already there fails.',
    decided: 'The OperatorGroups are counted. The finding names the newest.',
    fix: 'Delete all but one.',
  },
  'olm/operator-group-unfit': {
    title: 'The OperatorGroup does not fit the operator',
    meaning: "The group's target namespaces ask for an install mode that the CSV does not support.",
    impact: 'The CSV fails, and its Deployment is not created or updated.',
    decided: 'The CSV blames its group, and its installModes still lack what the targets ask for.',
    fix: 'Change the targets, or install the operator in a namespace of its own.',
  },
  'olm/installer-account-missing': {
    title: "The installer's ServiceAccount is missing",
    meaning: 'A ClusterExtension or an OperatorGroup names an account for OLM to install as, and it does not exist.',
    impact: 'Nothing is installed. OLM v1 may report this as an unreachable cluster.',
    decided: 'The account is looked up.',
    fix: 'Create it, with the rights to manage everything in the bundle.',
  },
  'olm/requirement-unmet': {
    title: "A CSV's requirement is not met",
    meaning: 'A CRD, an API, a ServiceAccount, its rights or the Kubernetes version is not as the CSV requires.',
    impact: 'The CSV stays Pending, and its Deployment is not created.',
    decided:
      'From requirementStatus. Accounts and rights are named only when nothing else is unmet, and a failed plan is shown above them.',
    fix: 'Provide what is missing, or reinstall if the bundle should have created it.',
  },
  'olm/csv-not-ready': {
    title: 'A CSV does not succeed',
    meaning: 'A CSV has been short of Succeeded for longer than the grace, whatever its Subscription says.',
    impact: 'The operator is not running, or not fully.',
    decided:
      'A broken CSV cycles through its phases, so it is timed from when it last left Succeeded. A fault in its pods is shown above it.',
    fix: 'Remove what its reason and message report.',
  },
  'olm/plan-failed': {
    title: 'An InstallPlan has failed',
    meaning: "OLM could not create one of a bundle's objects.",
    impact: 'The install or upgrade stops part-way, and is never retried.',
    decided: 'Only a plan counts that a Subscription points at and still waits for.',
    fix: 'Remove the cause, then have OLM make a new plan.',
  },
  'olm/stored-version': {
    title: 'A stored CRD version blocks an upgrade',
    meaning: 'The new bundle drops an API version in which resources may still be stored.',
    impact: 'The old version keeps running, and the upgrade fails.',
    decided: "The plan's message names the CRD and the version, which is still in its storedVersions.",
    fix: 'Rewrite every resource in the newer version, take the old one out of storedVersions, and have OLM make a new plan.',
  },
  'olm/unpack-failed': {
    title: 'A bundle cannot be unpacked',
    meaning: "The Job that pulls a bundle's image fails, mostly because the image cannot be reached.",
    impact: 'The install or upgrade stops, and a failed Job is not retried.',
    decided:
      "From the Subscription's or the plan's conditions, followed to the Job and its pod. Once the pod and its events are gone, the cause is only likely.",
    fix: 'Make the image reachable, then delete the Job and its ConfigMap.',
  },
  'olm/held-by-sibling': {
    title: 'An Automatic Subscription is held by a Manual one',
    meaning: 'One InstallPlan covers a whole namespace, and one Manual Subscription makes it manual.',
    impact: 'The Automatic one does not install or upgrade, and no error says why.',
    decided: 'Its plan is Manual and not approved, and a sibling is Manual.',
    fix: 'Approve the plan, or put the operators in separate namespaces.',
  },
  'olm/awaiting-approval': {
    title: 'A plan waits for approval',
    meaning: 'A Manual Subscription has a version ready to install.',
    impact: 'None: this is what Manual is for. It is a warning only if the Subscription has since become Automatic.',
    decided: 'The plan that it points at is not approved.',
    fix: 'Approve the plan when you want that version.',
  },
  'olm/extension-failed': {
    title: 'A ClusterExtension cannot be installed or updated',
    meaning: 'OLM v1 keeps retrying, or has stopped and needs a person.',
    impact: 'The operator is not installed, or stays at its old version.',
    decided: 'From the reason of Progressing, which is True at rest too, and from Installed.',
    fix: 'Remove what its condition reports.',
  },
  'olm/deprecated': {
    title: 'A package, channel or bundle is deprecated',
    meaning: 'The catalog marks what is installed as deprecated.',
    impact: 'None yet, but upgrades may end.',
    decided: 'From the deprecation conditions of the Subscription or ClusterExtension.',
    fix: 'Move to what the notice recommends.',
  },
  'olm/cluster-operator-unavailable': {
    title: 'A ClusterOperator is not available',
    meaning: 'A part of OpenShift says that it is down.',
    impact: 'What that part provides does not work.',
    decided: 'Its Available condition has been False for longer than the grace.',
    fix: 'Follow its message to the objects that it names.',
  },
  'olm/cluster-operator-degraded': {
    title: 'A ClusterOperator is degraded',
    meaning: 'A part of OpenShift works, but not as it should.',
    impact: 'Service is reduced, and a cluster upgrade may stop at it.',
    decided: 'Its Degraded condition has been True for longer than the grace.',
    fix: 'Follow its message to the objects that it names.',
  },
  'olm/not-upgradeable': {
    title: 'A ClusterOperator holds back upgrades',
    meaning: 'A part of OpenShift wants something done before the next minor version.',
    impact: 'None until you upgrade.',
    decided: 'Its Upgradeable condition is False.',
    fix: 'Do what its message asks.',
  },
} satisfies Record<string, CodeEntry>;

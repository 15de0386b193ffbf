import type { CodeEntry } from '../finding';

export const reconcileCodes = {
  'reconcile/forbidden': {
    title: 'The operator lacks a permission',
    meaning: "The API server keeps refusing the operator's account a request.",
    impact: 'Without a watch on its own kinds it does nothing at all. Otherwise the work that needs the request fails.',
    decided:
      'The log names the account, verb and resource, and the bound roles are checked to see that it is still so. It points out a binding in, or for, the wrong namespace, and a watch that is wider than the rights. A watch that was refused once and given up counts if a resource is left untouched.',
    fix: "Add the rule, or correct the binding's subject.",
  },
  'reconcile/crd-missing': {
    title: 'A kind that the operator needs is not served',
    meaning: 'The operator asks for a kind or version that no CRD defines, or that Kubernetes has removed.',
    impact: 'It crashes at start, or that controller never runs. For an optional kind this is only information.',
    decided: 'The log names the kind, and the CRDs are checked to see that it is still missing.',
    fix: 'Apply the CRDs of the version that runs, or upgrade the operator.',
  },
  'reconcile/name-unresolved': {
    title: 'A cluster name does not resolve',
    meaning: 'The operator keeps failing to look up a Service or a pod, because what the name stands for is not there.',
    impact: 'The resource is not reconciled, while the operator looks healthy.',
    decided: 'The name in the log is followed to its Service and the pods behind it.',
    fix: 'Create or repair what the name stands for. DNS itself is not at fault.',
  },
  'reconcile/blocked': {
    title: 'Reconciling fails on a webhook or an API',
    meaning: "The operator's own requests fail, because a backend that they pass through is broken.",
    impact: 'Its resources are not brought up to date.',
    decided: 'The log names a webhook or API in which a fault was found. This is only ever a symptom of that fault.',
    fix: 'Fix the cause. The operator retries by itself.',
  },
  'reconcile/persistent-error': {
    title: 'An error keeps coming back',
    meaning: 'The log repeats an error that no other code explains.',
    impact:
      "It is a warning if it keeps failing one resource, or a resource's status bears it out. Otherwise it is information.",
    decided:
      'It came at least three times, for longer than the grace, and has not fallen silent by its own rhythm. Update conflicts, handshake EOFs and other routine lines do not count.',
    fix: 'Read the error in full, and the resource that it names.',
  },
  'reconcile/resource-failing': {
    title: 'Custom resources are failing',
    meaning: 'Resources say in their own status that they are not ready, degraded or failed.',
    impact: 'What they describe does not work. The operator itself may be working well.',
    decided:
      'From the conditions that speak for a whole resource, each by its own polarity, or else from its phase. Many alike are one finding.',
    fix: 'Remove what the resource reports.',
  },
  'reconcile/behind-generation': {
    title: 'A change has not been taken up',
    meaning: "A resource's spec is newer than the last that the operator has processed.",
    impact: 'The change has no effect, while the old status looks fine.',
    decided: 'observedGeneration has been below metadata.generation for longer than the grace.',
    fix: 'Look for the resource in the log. If it is never mentioned, restart the operator.',
  },
  'reconcile/untouched': {
    title: 'A resource was never touched',
    meaning: "A resource has no status, finalizer or event, and nothing known about the operator's scope says why.",
    impact: 'Nothing is created for it, and nothing is logged.',
    decided:
      'Only for kinds that carry a status. It is likely and no more, since the scope may be set where it cannot be read.',
    fix: 'Check what the operator is set to watch. If the resource is in scope, its watch may have died: restart it.',
  },
  'reconcile/out-of-scope': {
    title: 'No operator will pick up a resource',
    meaning:
      'A resource is outside the namespaces, labels or annotation that every running operator of its kind is set to handle.',
    impact: 'It is ignored, with no status, event or log line.',
    decided:
      "The resource is untouched or behind, and the scope comes from OLM's target namespaces, flags, variables, RBAC and the product table.",
    fix: "Move or annotate the resource, or widen the operator's scope and its RBAC.",
  },
  'reconcile/stuck-finalizer': {
    title: 'A resource cannot finish deleting',
    meaning: 'A deleted resource still carries a finalizer that nothing removes.',
    impact: 'It stays, and keeps its namespace from being deleted.',
    decided: 'Its deletionTimestamp is older than the grace.',
    fix: 'Find why the clean-up fails. Removing the finalizer by hand leaves behind whatever it would have cleaned up.',
  },
  'reconcile/namespace-stuck': {
    title: 'A namespace cannot finish deleting',
    meaning: 'A namespace waits on custom resources with finalizers, or on a webhook or API that fails.',
    impact: 'It stays Terminating, and its name cannot be used again.',
    decided: "From the Namespace's conditions. A backend that they name is followed to its own cause.",
    fix: 'First restore or remove the failing backend, then let the operator clean up, or remove the finalizers.',
  },
  'reconcile/rewrite-loop': {
    title: 'An object is rewritten in a loop',
    meaning:
      'Two writers want different values in one object, and keep undoing each other. Or each write of its status sets off the next reconcile.',
    impact: 'The operator never rests, and loads the API server.',
    decided:
      'Its generation rises by twelve a minute or more. managedFields names the writers. For status, a resource that is otherwise well is seen to get a new lastTransitionTime about every second.',
    fix: "Watch which field flips, and have one writer accept the other's value.",
  },
  'reconcile/paused': {
    title: 'A resource is paused',
    meaning: 'A field, label or annotation tells the operator to leave a resource alone.',
    impact: 'Changes to it are not applied. This is information, not a fault.',
    decided: 'From spec.paused, spec.suspend, managementState, and the marks in the product table.',
    fix: 'Nothing, unless the pause was forgotten.',
  },
} satisfies Record<string, CodeEntry>;

import type { CodeEntry } from '../finding';

export const workloadCodes = {
  'workload/crash-loop': {
    title: 'A container keeps crashing',
    meaning: 'A container ends soon after each start, and the kubelet waits longer each time before it tries again.',
    impact: 'With no other replica, the operator does no work and serves no webhook.',
    decided:
      'It is in CrashLoopBackOff, or has restarted twice after short runs and not stayed up since. The log of its last run is read for the error that ended it, which is often not the last line.',
    fix: 'Remove that error. If the loop began with a rollout, undo the rollout.',
  },
  'workload/egress-denied': {
    title: 'A NetworkPolicy cuts the operator off',
    meaning:
      "The egress policies of its pods admit no traffic to the API server, or none to DNS. They are matched against the API server's own address and port, so a rule for its Service's address, or for port 443 alone, may not do.",
    impact: 'Without the API server it crashes or waits, and does no work. Without DNS it reaches nothing by name.',
    decided:
      'Its log keeps showing a timeout on the way there, and no rule of the policies that select the pod admits it. A policy alone is no fault, since not every network plugin enforces them.',
    fix: 'Add an egress rule for that port.',
  },
  'workload/restarted': {
    title: 'A container restarted',
    meaning: 'A container ended within the last hour, and runs again.',
    impact: 'Usually none. It is a warning only if the container dies again and again after runs of under two hours.',
    decided: "From the last termination in the pod's status, which is the only one that Kubernetes keeps.",
    fix: 'Read the log of the previous run.',
  },
  'workload/oom-killed': {
    title: 'A container is killed for lack of memory',
    meaning:
      'The kernel killed a container at its own memory limit, however much the node had free. Without a limit, the node itself ran out.',
    impact: 'The operator or catalog is down between kills, and starts its work afresh after each.',
    decided: 'The last termination has reason OOMKilled. Failed probes around it are its effects.',
    fix: 'Raise the limit. Under OLM, set it in the Subscription or the CatalogSource, since a direct edit is undone.',
  },
  'workload/evicted': {
    title: 'Pods are evicted',
    meaning: 'The kubelet ended a pod, because it used more disk than its own limit or because the node ran short.',
    impact: 'The operator is down until a new pod runs, and no restart count shows it.',
    decided:
      'An evicted pod of the revision that runs, from the last hour. It is a warning from the second eviction at its own limit, or the third by a node within the hour.',
    fix: 'Raise the limit. For a node that runs short, relieve it, and have the pod request what it uses.',
  },
  'workload/liveness-killed': {
    title: 'The kubelet keeps killing a container',
    meaning: 'A liveness or startup probe fails, so the kubelet restarts a process that did not end by itself.',
    impact: 'The same as a crash loop, though the log shows no error.',
    decided:
      'The container loops, an event names the probe, and the exit code is one that a signal gives. It is only likely if that event is old, or if events have expired or cannot be read and the last run took as long as the probe needs to give up.',
    fix: "Correct the probe's port and path, or give a slow process more time.",
  },
  'workload/image-pull': {
    title: 'An image cannot be pulled',
    meaning: "The node cannot get a container's image.",
    impact: 'The pod never starts. An older pod, if there is one, carries on.',
    decided:
      "From the container's waiting reason. The pull error tells a wrong name from refused credentials, a rate limit or an unreachable registry.",
    fix: 'Correct the image or the pull secret, or mirror the image.',
  },
  'workload/missing-config': {
    title: 'A Secret or ConfigMap is missing',
    meaning: 'A pod refers to a Secret or ConfigMap, or to a key in one, that does not exist.',
    impact: 'The pod never starts.',
    decided: "From the container's waiting message, or from a FailedMount event whose object is still absent.",
    fix: 'Create the object or the key, or correct the reference.',
  },
  'workload/cannot-start': {
    title: 'A pod cannot start',
    meaning: "The kubelet cannot mount a volume, set up the pod's network or create a container.",
    impact: 'The pod never runs.',
    decided: "From the container's waiting reason or the pod's events, where no more exact code fits.",
    fix: 'Remove what the kubelet reports. It keeps trying by itself.',
  },
  'workload/unschedulable': {
    title: 'A pod cannot be scheduled',
    meaning: 'No node fits the pod, or something refuses to bind it to one.',
    impact: 'The pod stays Pending.',
    decided:
      'From the PodScheduled condition or a FailedScheduling event. A webhook named in it is followed to its own cause.',
    fix: 'Add capacity, or change the requests, affinity or tolerations that the scheduler names.',
  },
  'workload/node-not-ready': {
    title: 'A node is not ready',
    meaning: "The kubelet of a node that runs an operator's pod has stopped reporting, or reports that it is unfit.",
    impact: "Its pods count as not ready. A StatefulSet's pod is not replaced until it is deleted by force.",
    decided:
      "The Ready condition of an unready pod's Node is not True. It is one finding for all the operators on that node.",
    fix: 'Bring the node back. Force its pods off only once the machine is off.',
  },
  'workload/not-ready': {
    title: 'A pod is not ready',
    meaning:
      'A pod runs without becoming ready, or a workload has no ready pod, for no reason that another code gives.',
    impact: 'Its Services send it nothing, and a rollout waits for it.',
    decided:
      "From the pod's Ready condition and probe events. A standby that waits for the leader lock beside a ready twin is not counted.",
    fix: "Read the pod's events and log for what it waits for.",
  },
  'workload/pods-refused': {
    title: 'The API server refuses the pods',
    meaning:
      "A workload's pods are rejected when they are created: by Pod Security, by a webhook, or for a missing ServiceAccount.",
    impact: 'There is no pod to look at, and none that works.',
    decided: 'From the ReplicaFailure condition or a recent FailedCreate event.',
    fix: 'Change the pod template or the policy, or create the ServiceAccount.',
  },
  'workload/quota-exceeded': {
    title: 'A quota leaves no room',
    meaning: "A ResourceQuota refuses a workload's pods.",
    impact: 'Missing replicas are not created, and a rollout cannot begin.',
    decided: 'The refusal names the quota, and what was asked, used and allowed.',
    fix: "Raise the quota, or make the pod's requests and limits fit it.",
  },
  'workload/scaled-to-zero': {
    title: 'A workload is scaled to zero',
    meaning: "An operator's workload has no replicas, perhaps on purpose.",
    impact:
      'Nothing is reconciled. It is information until something depends on it, such as a webhook that fails closed.',
    decided: 'spec.replicas is 0. The finding takes the severity of the worst thing that it causes.',
    fix: 'Scale it up again, or remove what still depends on it.',
  },
} satisfies Record<string, CodeEntry>;

/** What a common error means, and what to do, where no object can confirm it. */
export interface Reading {
  /** Fits after "because". */
  why: string;
  advice: string;
}

/** Rows of an error, what it means, and what to do. The first that matches counts. */
export type Readings = [RegExp, string, string][];

export function readFrom(table: Readings, text: string): Reading | undefined {
  const row = table.find(([pattern]) => pattern.test(text));
  return row && { why: row[1], advice: row[2] };
}

/** One object that does not decode fails the whole list, and so every resource of its kind. */
export const UNDECODABLE =
  /cannot unmarshal|MismatchedInputException|InvalidFormatException|Cannot deserialize|failed to decode|unmarshalerDecoder|ReadString: expects|unknown variant|missing field|quantities must match/i;

/** So does one that is stored in a version which its CRD has since dropped. Captures the group. */
export const DROPPED_VERSION = /request to convert CR from an invalid group\/version: ([a-z\d.-]+)\//;

/** Captures the kind and the name. */
export const MISSING_CONFIG = /(secret|configmap)s? "([^"]+)" not found/i;

/** The most exact first: one message often holds several of these. */
const READINGS: Readings = [
  [
    /admission webhook "[^"]+" denied/,
    'a working webhook denies its request',
    'Change the resource, or the policy that denies it.',
  ],
  [
    /failed calling (admission )?webhook|conversion webhook for/,
    'its call to a webhook fails',
    "Repair that webhook's backend.",
  ],
  [
    /admission webhook "[^"]+" does not support dry run/,
    'it makes dry runs, and a webhook with side effects refuses those',
    'Set sideEffects to None or NoneOnDryRun on that webhook, if that is true of it.',
  ],
  [/exceeded quota|failed quota/, 'a ResourceQuota refuses what it creates', 'Raise the quota, or ask for less.'],
  [
    /violates PodSecurity|security context constraint/,
    'a security policy refuses the pods that it creates',
    'Give them a conforming securityContext, or relax the policy of that namespace.',
  ],
  [
    /attempting to grant RBAC permissions/,
    'it tries to grant rights that it does not hold itself',
    'Give its own role the rules that the message lists.',
  ],
  [
    /cannot set blockOwnerDeletion/,
    'it may not update the finalizers of its own resources',
    'Add update on their finalizers subresource to its role.',
  ],
  [
    /custom resource definition is terminating/,
    'the CRD of what it creates is being deleted',
    'Let the deletion finish, by clearing the finalizers of its resources, and apply the CRD again.',
  ],
  [
    /request is too large|Too long: (must|may) (have|not be)|entity too large/i,
    'what it writes is too large for the API server',
    'Make the object that the message names smaller, or split it.',
  ],
  [
    /NoCredentialProviders|WebIdentityErr|AssumeRoleWithWebIdentity|no EC2 IMDS role|ExpiredToken|AADSTS\d|could not find default credentials/,
    'it gets no valid cloud credentials',
    "Check the identity of its ServiceAccount, and the cloud role's trust in it.",
  ],
  [
    /AccessDenied|UnauthorizedOperation|AuthorizationFailed|PERMISSION_DENIED|is not authorized to perform/,
    'its cloud identity lacks a permission',
    'Grant the action that the message names in the cloud, and not in Kubernetes.',
  ],
  [/is forbidden: User/, 'its account lacks a permission', 'Grant the verb and resource that the message names.'],
  [
    /\bUnauthorized\b|provide credentials|token (has|is) expired/,
    'its credentials are not accepted',
    'Renew the credentials that it uses. If they are its own ServiceAccount token, restart it.',
  ],
  [
    /no matches for kind|if kind is a CRD|could not find the requested resource/,
    'a kind that it needs is not served',
    'Apply the CRDs of the version that runs.',
  ],
  [
    /complete list of server APIs|stale GroupVersion discovery/,
    'an aggregated API does not answer discovery',
    'Repair or remove the APIService that the message names.',
  ],
  [
    /field is immutable|updates to statefulset spec for fields other than/,
    'it tries to change a field that cannot be changed',
    'Undo the change to the resource, or delete the object so that it is made anew.',
  ],
  [
    /" is invalid: .*(Unsupported value|Required value|Invalid value)/,
    'the API server refuses what it writes as invalid',
    'Correct the value where it comes from. If the kind is a custom one, check that its CRD is that of the version that runs.',
  ],
  [
    DROPPED_VERSION,
    'an object is stored in a version that its CRD no longer lists',
    'Put the version that the message names back into the CRD. Then write each resource again, to migrate it, before that version is dropped.',
  ],
  [
    /another operation \(install\/upgrade\/rollback\) is in progress/,
    'an interrupted Helm operation has left the release pending',
    'If nothing is working on the release, find its last good revision with helm history, and helm rollback to it.',
  ],
  [
    /exists and cannot be imported into the current release/,
    'an object of the chart exists, and is not marked as part of this Helm release',
    'Give that object the label and annotations that the message asks for, or delete it.',
  ],
  [
    /has no deployed releases/,
    'Helm has no successful revision of the release to upgrade from',
    'Read helm history, and roll back to a revision that worked. Uninstall it only if it never ran: that deletes what it made.',
  ],
  [
    /Failed to acquire lock /,
    'an earlier reconcile of that resource has not ended',
    'If its log shows no progress of that one, restart it.',
  ],
  [
    UNDECODABLE,
    'it cannot decode an object that it reads',
    'Find the resource that has the field which the message names in an old or wrong shape, and correct or delete it. Check that the CRDs are those of the version that runs.',
  ],
  [
    /unable to create new content in namespace/,
    'it has to create something in a namespace that is being deleted',
    'That can never succeed. Do its clean-up by hand, then remove the finalizers. Next time, delete the resource before its namespace.',
  ],
  [
    /Unrecognized ?(field|Property)|unknown field/,
    'it cannot read an object that is newer than, or differs from, what it was built for',
    'Bring the operator, its CRDs and Kubernetes to versions that are made for each other.',
  ],
  [
    /flag provided but not defined|unknown (shorthand )?flag|unrecognized arguments|No such option/,
    'it is started with a flag that this version does not have',
    'Take the flag out, or run the image that the manifest was written for.',
  ],
  [
    /exec format error/,
    "its image is not built for the node's architecture",
    'Use a multi-architecture image, or pin the pod to matching nodes.',
  ],
  [
    /(leaseDuration|renewDeadline|retryPeriod) must be greater than/,
    'its leader election timings do not fit together',
    'Set the lease duration above the renew deadline, and that above 1.2 times the retry period.',
  ],
  [/executable file not found/, 'its command is not in the image', 'Correct the command, or the image.'],
  [
    /\b[A-Z]+_[A-Z_]+\b.{0,40}(must be set|not set|is required|is empty)/,
    'a variable that it needs is not set',
    'Set that variable in its container.',
  ],
  [
    /\.(crt|key|pem): no such file/,
    'its certificate is not mounted',
    'Create the Secret that should hold it, and see that it is mounted at that path. If it is to serve no webhook, turn that server off instead.',
  ],
  [/address already in use/, 'its port is taken', 'Give it another port, or keep it off the host network.'],
  [
    /read-only file system|permission denied/,
    'it may not use a file or port that it needs',
    'Mount a writable volume there, or change its securityContext.',
  ],
  [/too many open files/, 'it has run out of file handles or inotify watches', "Raise the node's limits."],
  [/OutOfMemoryError/, 'its heap is full', 'Raise the memory limit, and the heap size with it.'],
  [
    /Observed a panic|^panic: |panic serving|panicked at|nil pointer dereference|NullPointerException/,
    'of a bug in the operator',
    'Look for a release that fixes it, or go back to one that ran.',
  ],
  [
    /remote error: tls: (bad|unknown|expired) certificate/,
    'a client does not trust its certificate',
    'Find the client at that address, and give it the right CA.',
  ],
  [
    /:10250\/.*x509: /,
    "it does not trust the kubelets' certificates, which they sign themselves by default",
    'Set serverTLSBootstrap on the kubelets and approve their requests. Or have it skip the check, as --kubelet-insecure-tls does for metrics-server.',
  ],
  [
    /x509: |PKIX path|CERTIFICATE_VERIFY_FAILED/,
    'it does not trust the certificate of a server that it calls',
    "Renew that server's certificate, or give the operator the right CA.",
  ],
  [
    /no such host|UnknownHostException|server misbehaving|Name or service not known/,
    'a name does not resolve',
    "Check the name, the cluster's DNS, and that no NetworkPolicy keeps the pod from it.",
  ],
  [
    /Too large resource version/,
    'its cache is ahead of the API server, as after a restore of etcd',
    'Restart it, so that it lists everything afresh.',
  ],
  [
    /continue parameter is too old/,
    'it takes longer to page through a list than etcd keeps its history',
    'Narrow what it lists, or give it more CPU and a higher request rate.',
  ],
  [
    /storage is \(re\)initializing/,
    "the API server's cache of a kind does not start",
    'If the kind has a conversion webhook, repair that. Otherwise check the health of the control plane.',
  ],
  [/etcdserver: /, 'etcd is in trouble', 'Check the health of the control plane.'],
  [
    /too many requests|rate limit|throttl/i,
    'its requests are throttled',
    'Lower its load, or raise the limit that it runs into.',
  ],
  [
    /connection refused/i,
    'nothing listens at an address that it calls',
    'Get the server at that address running, or correct the address.',
  ],
  [
    /i\/o timeout|no route to host|network is unreachable/,
    'it cannot reach an address that it calls',
    'Check NetworkPolicies, proxies and firewalls on the way there.',
  ],
  [
    /caches? to (be )?sync|cache sync/i,
    'it cannot list one of the kinds that it watches',
    'Check its RBAC and the CRD for that kind. On a large cluster, give it longer.',
  ],
  [
    /Failed to (watch|list)/i,
    'it cannot keep up with one of the kinds that it watches',
    'Check its RBAC and the CRD for that kind, and its way to the API server.',
  ],
  [MISSING_CONFIG, 'a Secret or ConfigMap that it needs does not exist', 'Create it, or correct the reference to it.'],
  [
    /terminal error|ignore failed \w+/,
    'it has given up on the resource, and does not try again',
    'Correct the resource, or delete it and create it anew.',
  ],
];

export function readingOf(message: string | undefined): Reading | undefined {
  return readFrom(READINGS, (message ?? '').replace(/\\+"/g, '"'));
}

/** The end of a sentence about an error: why it happens, if that is known. */
export function because(message: string | undefined): string {
  const reading = readingOf(message);
  return reading ? `, because ${reading.why}` : '';
}

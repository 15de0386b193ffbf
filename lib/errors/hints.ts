import type { Scope } from './cause';

/** Why an error happens, in words that fit after "because", and what to do. */
type Row = [why: string, advice: string];

/** `any` holds everywhere but in the scopes `call` and `pull`, where the reporter is not the one who failed. */
export type Rows = Partial<Record<Scope | 'any', Row>>;

const COMPARE = 'Compare the caBundle with the certificate that each pod serves.';
const CONTROL_PLANE = 'Check the health of the API server and etcd. A longer lease duration rides out short outages.';
const WAY_TO_API_SERVER =
  "Check the pod's way to the API server (egress policies, a proxy, a mesh) and the health of the control plane.";
const CANNOT_REACH: Row = ['it could not reach the API server', WAY_TO_API_SERVER];
const NO_ANSWER: Row = ['the API server did not answer in time', CONTROL_PLANE];
const NO_NAMESPACE: Row = [
  'the namespace of its Lease does not exist',
  'Set its leader-election namespace to the one in which it runs, or create that namespace.',
];
const DISTRUST: Row = [
  'it does not trust the certificate of a server that it calls',
  'Give it the CA that signed that certificate, or have the server present one from a CA that it trusts.',
];
const WRONG_NAME: Row = [
  'a server that it calls has a certificate for another name',
  'Reissue that certificate with the name that is called, or call a name that the certificate has.',
];
const DISTRUSTS_API_SERVER: Row = [
  "it does not trust the API server's certificate",
  "Restart it, so that it loads the cluster's current CA, and check that no proxy is in the way.",
];
const CUT: Row = [
  'the connection is cut on the way',
  'Check the network between the control plane and the pod, and any proxy in front of it.',
];
const BUG: Row = ['of a bug in the operator', 'Look for a release that fixes it, or go back to one that ran.'];

/** What each reason means where no object can confirm it. A reason that is not here gets no advice. */
export const HINTS = {
  // Admission
  denied: {
    any: ['a working webhook denies its request', 'Change the resource, or the policy that denies it.'],
    lease: ['an admission webhook denies the write', 'Exempt its Lease from that policy.'],
  },
  'denied-by-policy': {
    any: ['an admission policy denies its request', 'Change the resource, or the policy that denies it.'],
    lease: ['an admission policy denies the write', 'Exempt its Lease from that policy.'],
  },
  'call-failed': {
    any: ['its call to a webhook fails', "Repair that webhook's backend."],
    lease: ['a webhook failed the write', "Repair that webhook's backend, and leave Leases out of its rules."],
  },
  'no-dry-run': {
    any: [
      'it makes dry runs, and a webhook with side effects refuses those',
      'Set sideEffects to None or NoneOnDryRun on that webhook, if that is true of it.',
    ],
  },
  quota: {
    any: ['a ResourceQuota refuses what it creates', 'Raise the quota, or ask for less.'],
    lease: ['a ResourceQuota refuses its lock', 'Raise the quota.'],
  },
  'limit-range': {
    any: [
      'a LimitRange refuses what it creates',
      'Set requests and limits that the LimitRange allows, or widen the LimitRange.',
    ],
  },
  'pod-security': {
    any: [
      'a security policy refuses the pods that it creates',
      'Give them a conforming securityContext, or relax the policy of that namespace.',
    ],
  },
  terminating: {
    any: [
      'it has to create something in a namespace that is being deleted',
      'That can never succeed. Do its clean-up by hand, then remove the finalizers. Next time, delete the resource before its namespace.',
    ],
    lease: NO_NAMESPACE,
  },
  'crd-terminating': {
    any: [
      'the CRD of what it creates is being deleted',
      'Let the deletion finish, by clearing the finalizers of its resources, and apply the CRD again.',
    ],
  },

  // Other refusals of the API server
  forbidden: {
    any: ['its ServiceAccount lacks a permission', 'Grant the verb and resource that the message names.'],
    olm: [
      'OLM is not allowed to create one of its objects',
      "Give the installer's ServiceAccount that permission, or lift the policy that refuses it.",
    ],
  },
  escalation: {
    any: [
      'it tries to grant permissions that it does not hold itself',
      'Give its own role the rules that the message lists.',
    ],
    olm: [
      'OLM is not allowed to create one of its objects',
      "Give the installer's ServiceAccount the rules that the message lists.",
    ],
  },
  'owner-refused': {
    any: [
      'it may not update the finalizers of its own resources',
      'Add update on their finalizers subresource to its role.',
    ],
  },
  unauthorized: {
    any: [
      'its credentials are not accepted',
      'Renew the credentials that it uses. If they are its own ServiceAccount token, restart it.',
    ],
    lease: ['the API server does not accept its token', 'Restart it, so that it gets a new ServiceAccount token.'],
  },
  'not-found': { lease: NO_NAMESPACE },
  'key-missing': {
    any: ['a Secret or ConfigMap lacks a key that it needs', 'Add the key, or correct the reference to it.'],
  },
  'already-exists': {
    any: [
      'an object that it wants to create already exists',
      'Rename one of the two, or remove the existing object if nothing uses it.',
    ],
    olm: ['one of its objects belongs to another installation', 'Remove the other installation.'],
  },
  'not-owned': {
    any: [
      'an object with the name that it wants belongs to something else',
      'Rename one of the two, or remove the existing object if nothing uses it.',
    ],
  },
  'field-conflict': {
    any: ['another field manager owns a field that it applies', 'Have only one of the two set that field.'],
  },
  immutable: {
    any: [
      'it tries to change a field that cannot be changed',
      'Undo the change to the resource, or delete the object so that it is made anew.',
    ],
    olm: ['its Deployment changes a field that cannot be changed', 'Delete the Deployment: OLM creates it anew.'],
  },
  invalid: {
    any: [
      'the API server refuses what it writes as invalid',
      'Correct the value where it comes from. If the kind is a custom one, check that its CRD is that of the version that runs.',
    ],
    olm: [
      'the API server rejects one of its objects as invalid',
      'Move to a version of the bundle, or of OLM, without this fault.',
    ],
    lease: [
      'the name that it gives its lock is not a valid one',
      'Set its leader election id to a valid name: lower-case letters, digits, "-" and ".", with neither of those at an end.',
    ],
  },
  'unsupported-value': {
    any: [
      'the API server refuses what it writes as invalid',
      'Correct the value where it comes from. If the kind is a custom one, check that its CRD is that of the version that runs.',
    ],
    olm: [
      'the API server rejects one of its objects as invalid',
      'Move to a version of the bundle, or of OLM, without this fault.',
    ],
  },
  'too-large': {
    any: [
      'what it writes is too large for the API server',
      'Make the object that the message names smaller, or split it.',
    ],
  },
  'no-kind': {
    any: ['a kind that it needs is not served', 'Apply the CRDs of the version that runs.'],
    olm: [
      'the bundle holds a kind that this cluster does not serve',
      'Install the CRD of that kind, or choose a version of the operator that is made for this Kubernetes.',
    ],
  },
  discovery: {
    any: ['an aggregated API does not answer discovery', 'Repair or remove the APIService that the message names.'],
  },
  'dropped-version': {
    any: [
      'an object is stored in a version that its CRD no longer lists',
      'Put the version that the message names back into the CRD. Then write each resource again, to migrate it, before that version is dropped.',
    ],
  },
  'unknown-field': {
    any: [
      'it cannot read an object that is newer than, or differs from, what it was built for',
      'Bring the operator, its CRDs and Kubernetes to versions that are made for each other.',
    ],
  },
  undecodable: {
    any: [
      'it cannot decode an object that it reads',
      'Find the resource that has the field which the message names in an old or wrong shape, and correct or delete it. Check that the CRDs are those of the version that runs.',
    ],
  },
  throttled: {
    any: ['its requests are throttled', 'Lower its load, or raise the limit that it runs into.'],
    lease: [
      'the API server throttled its requests',
      'Check API Priority and Fairness, and what else loads the API server.',
    ],
  },
  'own-rate-limit': {
    any: [
      'its requests queue in its own rate limiter',
      'Raise the QPS and burst of its Kubernetes client, or find what makes so many requests.',
    ],
    lease: [
      'its renewals queued behind its other requests, in its own rate limiter',
      'Raise the QPS and burst of its Kubernetes client, or find what makes so many requests.',
    ],
  },
  'cache-ahead': {
    any: [
      'its cache is ahead of the API server, as after a restore of etcd',
      'Restart it, so that it lists everything afresh.',
    ],
  },
  'paging-expired': {
    any: [
      'it takes longer to page through a list than etcd keeps its history',
      'Narrow what it lists, or give it more CPU and a higher request rate.',
    ],
  },
  'storage-starting': {
    any: [
      "the API server's cache of a kind does not start",
      'If the kind has a conversion webhook, repair that. Otherwise check the health of the control plane.',
    ],
  },
  etcd: {
    any: ['etcd is in trouble', 'Check the health of the control plane.'],
    lease: [
      'etcd could not store its renewal in time, which is a fault of the control plane and not of the operator',
      CONTROL_PLANE,
    ],
  },

  // The operator's own libraries
  'cache-sync': {
    any: [
      'it cannot list one of the kinds that it watches',
      'Check its RBAC and the CRD for that kind. On a large cluster, give it longer.',
    ],
  },
  'watch-failed': {
    any: [
      'it cannot keep up with one of the kinds that it watches',
      'Check its RBAC and the CRD for that kind, and its way to the API server.',
    ],
  },
  'outside-cache': {
    any: [
      'it reads an object in a namespace that it does not watch',
      'Add that namespace to those that it watches, or move the object.',
    ],
  },
  'not-in-scheme': {
    any: [
      'it meets a kind or version that this build does not know',
      'Bring the operator and its CRDs to the same version.',
    ],
  },
  'gave-up': {
    any: [
      'it has given up on the resource, and does not try again',
      'Correct the resource, or delete it and create it anew.',
    ],
  },
  'lock-held': {
    any: [
      'an earlier reconcile of that resource has not ended',
      'If its log shows no progress of that one, restart it.',
    ],
  },
  'election-timing': {
    any: [
      'its leader election timings do not fit together',
      'Set the lease duration above the renew deadline, and that above 1.2 times the retry period.',
    ],
  },
  'election-lost': { lease: ['it could not renew it in time, and its log does not say why', CONTROL_PLANE] },
  'helm-pending': {
    any: [
      'an interrupted Helm operation has left the release pending',
      'If nothing is working on the release, find its last good revision with helm history, and helm rollback to it.',
    ],
  },
  'helm-not-owned': {
    any: [
      'an object of the chart exists, and is not marked as part of this Helm release',
      'Give that object the label and annotations that the message asks for, or delete it.',
    ],
    olm: ['one of its objects belongs to another installation', 'Remove the other installation.'],
  },
  'helm-no-release': {
    any: [
      'Helm has no successful revision of the release to upgrade from',
      'Read helm history, and roll back to a revision that worked. Uninstall it only if it never ran: that deletes what it made.',
    ],
  },
  'cloud-credentials': {
    any: [
      'it gets no valid cloud credentials',
      "Check the identity of its ServiceAccount, and the cloud role's trust in it.",
    ],
  },
  'cloud-permission': {
    any: [
      'its cloud identity lacks a permission',
      'Grant the action that the message names in the cloud, and not in Kubernetes.',
    ],
  },

  // The process
  'unknown-flag': {
    any: [
      'it is started with a flag that this version does not have',
      'Take the flag out, or run the image that the manifest was written for.',
    ],
  },
  'bad-flag': { any: ['one of its flags has a value that it does not accept', 'Correct that flag.'] },
  'unset-variable': { any: ['a variable that it needs is not set', 'Set that variable in its container.'] },
  'wrong-architecture': {
    any: [
      "its image is not built for the node's architecture",
      'Use a multi-architecture image, or pin the pod to matching nodes.',
    ],
  },
  'no-executable': { any: ['its command is not in the image', 'Correct the command, or the image.'] },
  'no-certificate-file': {
    any: [
      'its certificate is not mounted',
      'Create the Secret that should hold it, and see that it is mounted at that path. If it is to serve no webhook, turn that server off instead.',
    ],
  },
  'no-file': { any: ['a file that it needs is not there', 'Mount that file, or correct the path that it is given.'] },
  'read-only': {
    any: ['it writes to a read-only file system', 'Mount a writable volume, such as an emptyDir, at that path.'],
  },
  'file-denied': {
    any: [
      'its user may not use a file that it needs',
      "Match runAsUser or fsGroup to the file's owner, or mount a writable volume at that path.",
    ],
  },
  'disk-full': { any: ['a volume is full', 'Enlarge the volume, or free space on it.'] },
  'port-taken': { any: ['its port is taken', 'Give it another port, or keep it off the host network.'] },
  'port-denied': {
    any: ['it may not listen on a port below 1024', 'Give it a higher port, or the capability NET_BIND_SERVICE.'],
  },
  'too-many-files': { any: ['it has run out of file handles or inotify watches', "Raise the node's limits."] },
  'heap-full': { any: ['its heap is full', 'Raise the memory limit, and the heap size with it.'] },
  'crash-bug': { any: BUG },
  'handler-panic': { any: BUG },
  panic: { any: BUG },

  // The network
  'no-such-host': {
    any: ['a name does not resolve', 'Correct the name, or create the DNS record.'],
    lease: CANNOT_REACH,
    call: [
      'the API server cannot resolve its name',
      'The API server does not use cluster DNS. Call a Service, or a name that the control plane resolves.',
    ],
  },
  'dns-unreachable': {
    any: [
      'its DNS lookups get no answer',
      "Check the cluster's DNS and its upstream servers, and that no NetworkPolicy keeps the pod from it.",
    ],
    lease: CANNOT_REACH,
    call: [
      'the API server cannot resolve its name',
      'The API server does not use cluster DNS. Call a Service, or a name that the control plane resolves.',
    ],
  },
  refused: {
    any: [
      'nothing listens at an address that it calls',
      'Get the server at that address running, or correct the address.',
    ],
    lease: CANNOT_REACH,
    call: ['the connection is refused', 'Check that every pod behind the Service listens on the target port.'],
  },
  timeout: {
    any: ['it cannot reach an address that it calls', 'Check NetworkPolicies, proxies and firewalls on the way there.'],
    lease: NO_ANSWER,
    call: [
      'they time out',
      'Check the firewall from the control plane to the pod port, and whether the handler is slow.',
    ],
  },
  'no-route': {
    any: ['it cannot reach an address that it calls', 'Check NetworkPolicies, proxies and firewalls on the way there.'],
    lease: CANNOT_REACH,
    call: CUT,
  },
  reset: { lease: CANNOT_REACH, call: CUT },
  'connection-lost': { lease: CANNOT_REACH, call: CUT },
  deadline: {
    lease: NO_ANSWER,
    call: [
      'they time out',
      'Check the firewall from the control plane to the pod port, and whether the handler is slow.',
    ],
  },
  proxy: {
    any: ['its HTTP proxy does not pass the request on', 'Repair the proxy, or add the address to NO_PROXY.'],
    call: [
      'the API server sends the call to an HTTP proxy, which does not pass it on',
      "Add .svc and the Service and pod address ranges to NO_PROXY in the API server's environment.",
    ],
  },

  // TLS
  'unknown-authority': {
    any: DISTRUST,
    lease: DISTRUSTS_API_SERVER,
    call: ['the caBundle has no CA that signed its certificate', COMPARE],
  },
  'ca-replaced': {
    any: DISTRUST,
    lease: DISTRUSTS_API_SERVER,
    call: [
      'its CA was made anew under the same name, and the caBundle and the served certificate are of different generations',
      `${COMPARE} Restart the pods if theirs is the older.`,
    ],
  },
  'bad-chain': {
    any: DISTRUST,
    lease: DISTRUSTS_API_SERVER,
    call: [
      'the API server refuses its certificate chain',
      'Check the key usages and constraints of each certificate in the chain.',
    ],
  },
  'wrong-name': {
    any: WRONG_NAME,
    lease: DISTRUSTS_API_SERVER,
    call: ['its certificate is for another name', 'Reissue the certificate for the name that is called.'],
  },
  'no-names': {
    any: WRONG_NAME,
    call: [
      'what answers presents a certificate with no DNS name, as a mesh proxy does',
      'Look for a service mesh or another proxy in front of the port.',
    ],
  },
  'common-name': {
    any: WRONG_NAME,
    call: ['its certificate has its name only in the Common Name', 'Reissue the certificate with a DNS SAN.'],
  },
  'no-ip-name': {
    any: WRONG_NAME,
    call: [
      'it is called by an IP address, which its certificate does not list',
      'Call it by a name, or reissue the certificate with that address as an IP SAN.',
    ],
  },
  'kubelet-certificate': {
    any: [
      "it does not trust the kubelets' certificates, which they sign themselves by default",
      'Set serverTLSBootstrap on the kubelets and approve their requests. Or have it skip the check, as --kubelet-insecure-tls does for metrics-server.',
    ],
  },
  expired: {
    any: [
      'it takes a certificate to have expired',
      'Find the certificate that ends at the time in the message. If that time has passed, renew it and restart what holds it. If not, the check demands more remaining life than it has.',
    ],
    lease: DISTRUSTS_API_SERVER,
    call: ['a certificate in its chain is out of date', 'Renew the certificate, and restart the pods that serve it.'],
  },
  'not-yet-valid': {
    any: [
      'it takes a certificate to be not valid yet',
      'Check the clocks of its node, and of whatever issued the certificate.',
    ],
    call: [
      'a certificate in its chain is not valid yet',
      'Check the clocks of the control plane, and of whatever issued the certificate.',
    ],
  },
  sha1: {
    any: DISTRUST,
    call: [
      'its certificate is signed with SHA-1, which the API server refuses',
      'Reissue the certificate with SHA-256.',
    ],
  },
  'issuer-not-ca': {
    any: DISTRUST,
    call: [
      'the caBundle holds a certificate with the name of its issuer, but one that is no CA',
      `${COMPARE} After a renewal, a pod may still serve the old one.`,
    ],
  },
  'key-usage': {
    any: DISTRUST,
    call: [
      'its certificate is not meant for a server',
      'Reissue it, and any intermediate, with the extended key usage serverAuth.',
    ],
  },
  'cannot-sign': {
    any: DISTRUST,
    call: ['an issuer in its chain is no CA', 'Reissue that issuer with CA:true and the key usage certSign.'],
  },
  'path-length': {
    any: DISTRUST,
    call: [
      'its chain is longer than a CA in it allows',
      'Sign the certificate closer to the root, or reissue that CA with a greater path length.',
    ],
  },
  'name-constraint': {
    any: DISTRUST,
    call: ['its CA may not sign for this name', 'Use a CA whose name constraints allow names under .svc.'],
  },
  'key-mismatch': {
    any: ['its private key does not belong to its certificate', 'Put a matching pair into the Secret.'],
  },
  'no-pem': {
    any: ['its certificate file is empty or is not PEM', 'Put a certificate and its key into the Secret, in PEM.'],
  },
  'plain-http': {
    any: [
      'it speaks TLS to a port that does not',
      'Turn TLS on in the server, or off in the address that it is given.',
    ],
    call: ['it speaks plain HTTP', 'Start the server with its certificate, or correct targetPort.'],
  },
  'no-certificate': {
    call: ['the server has no certificate to present', 'Read its log for why it has not loaded or made one.'],
  },
  'client-certificate': {
    any: [
      'a server that it calls does not accept its client certificate',
      'Give it a client certificate from the CA that the server trusts.',
    ],
    call: [
      'the server demands a client certificate, which the API server does not have',
      'Turn client authentication off on that port, in the server or in a mesh proxy before it.',
    ],
  },
  'no-common-cipher': {
    any: [
      'it and a server have no TLS version or cipher in common',
      'Relax the minimum TLS version or the cipher list on one side.',
    ],
    call: [
      'it and the API server have no TLS version or cipher in common',
      'Relax the minimum TLS version or the cipher list of the server.',
    ],
  },
  'client-refuses-certificate': {
    any: ['a client does not trust its certificate', 'Find the client at that address, and give it the right CA.'],
  },

  // The API server's calls to webhooks and aggregated APIs
  'no-handler': {
    call: [
      'the server has no handler at the path that is called',
      'Compare the path, or the API group, with what this version serves.',
    ],
  },
  'backend-forbids': {
    call: [
      'the server does not authorize the API server',
      "Check that its account is bound to system:auth-delegator and extension-apiserver-authentication-reader, and that on the host network its port is not the kubelet's.",
    ],
  },
  'backend-error': { call: ['the server answers with an error of its own', "Read the backend's log."] },
  'bad-review': {
    call: ['its reply is not a valid review', 'Check admissionReviewVersions against what this version speaks.'],
  },
  'review-rejected': {
    call: [
      'the server rejects the request as malformed',
      'Check that the review versions and the CRDs are those of the version that runs, and read its log for what it could not decode.',
    ],
  },
  'bad-conversion': {
    call: [
      'what it returns is not a conversion of what it was sent',
      'This is a bug in its conversion. Look for a release that fixes it, or go back to one that ran.',
    ],
  },
  'marked-unavailable': {
    call: ['the API server has marked it unavailable, and does not try it', 'Read the conditions of its APIService.'],
  },
  'service-type': {
    call: ['the API server cannot route to this type of Service', 'Give it an ordinary ClusterIP Service.'],
  },
  'no-service': { call: ['its Service was not there', 'Restore the Service, or remove what calls it.'] },
  'no-service-port': {
    call: ['its Service does not have the port that is called', 'Call a port that the Service has.'],
  },
  'no-endpoints': {
    call: [
      'its Service had nothing behind it',
      'Check the selector of the Service, and that a pod behind it is ready.',
    ],
  },
  'bad-bundle': {
    call: [
      'the caBundle holds no certificate that can be parsed',
      'Put the CA into the caBundle, as base64 of its PEM.',
    ],
  },
  'no-pod-route': {
    call: [
      'the managed control plane has no route to the pod network, as on EKS with a network plugin of its own',
      'Run the pods with hostNetwork: true, on a port that is free on the nodes and open to the control plane.',
    ],
  },
  'no-tunnel': {
    call: [
      'the control plane has no konnectivity agent or tunnel to reach the cluster through',
      'Check the konnectivity-agent pods.',
    ],
  },

  // Starting a pod
  'named-user': {
    any: [
      "runAsNonRoot is set, and the image's user is a name, which the kubelet cannot check",
      "Set runAsUser in its securityContext to that user's number.",
    ],
  },
  'runs-as-root': {
    any: [
      'runAsNonRoot is set, and it would run as root',
      'Set runAsUser in its securityContext to a user that the image can run as, or use an image with a non-root USER.',
    ],
  },
  'tiny-memory-limit': {
    any: [
      'its memory limit is too low for the runtime to start it',
      'Raise the limit. Check its unit: m means thousandths of a byte, and Mi is what is meant.',
    ],
  },
  'no-profile': {
    any: [
      'the node lacks the security profile that it asks for',
      'Put that profile on the node, or use RuntimeDefault.',
    ],
  },
  'no-pod-address': {
    any: ['the network plugin has no address left for it', "Free or add addresses in the node's range or subnet."],
  },
  'network-plugin': { any: ['the network plugin fails on its node', "Look at the network plugin's pod on that node."] },
  'multi-attach': {
    any: [
      'its volume is still attached to another node',
      'Stop the pod that holds the volume. With such a volume, a Deployment needs the strategy Recreate.',
    ],
  },
  'volume-key': {
    any: [
      'a volume asks for a key that its Secret or ConfigMap does not have',
      "Add the key, or correct the volume's items.",
    ],
  },
  'host-path': {
    any: [
      'a path that it mounts from the node is not there',
      'Correct the hostPath, or keep the pod to nodes that have it.',
    ],
  },
  'no-csi-driver': {
    any: ['the CSI driver of its volume does not run on its node', "Get that driver's node plugin running there."],
  },
  'pull-rate-limit': { pull: ['the registry is rate-limiting the node', 'Pull with credentials, or from a mirror.'] },
  'pull-platform': {
    pull: [
      "it is not built for the node's architecture",
      'Use a multi-architecture image, or pin the pod to matching nodes.',
    ],
  },
  'pull-denied': {
    pull: [
      'the registry refuses the credentials, or has no such repository',
      "Check the image's name, and the pod's imagePullSecrets.",
    ],
  },
  'pull-not-found': {
    pull: [
      'the registry has no such image or tag',
      'Correct the name or tag. If both are right, the image was withdrawn: take it from another registry or a mirror.',
    ],
  },
  'pull-untrusted': {
    pull: ["the node does not trust the registry's certificate", "Add the registry's CA to the nodes."],
  },
  'pull-unreachable': {
    pull: ['the node cannot reach the registry', 'Open the way to the registry, or mirror the image.'],
  },
  'pull-bad-name': { pull: ['its name is not valid', 'Correct the name.'] },
  'no-capacity': { any: ['no node has room for it', 'Add capacity, or lower the requests of the pod.'] },
  'claim-unbound': {
    any: ['its PersistentVolumeClaim is not bound', 'Find out why its PersistentVolumeClaim is not bound.'],
  },
  'volume-zone': { any: ['its volume is in a zone where no node fits it', "Add a node in the volume's zone."] },
  'anti-affinity': {
    any: [
      'no node is left that its anti-affinity allows',
      'Add a node, or relax the anti-affinity or the number of replicas.',
    ],
  },
  'node-selector': {
    any: [
      'no node matches its selector or affinity',
      'Label a node to match, or correct the node selector or affinity.',
    ],
  },
  'host-port': {
    any: [
      'its host port is taken on every node',
      'Free that host port, add a node, or give the pod another port. With one node, a rollout needs the strategy Recreate.',
    ],
  },
  taint: { any: ['the nodes are tainted or cordoned', 'Uncordon a node, or add the toleration that the pod lacks.'] },

  // OLM
  unlistable: {
    olm: [
      'OLM cannot list the existing resources to check them',
      'Repair what the message names, such as a conversion webhook.',
    ],
  },
  'schema-misfit': {
    olm: [
      'existing resources do not fit the schema of the new CRD',
      'Correct or delete the resources that the message names.',
    ],
  },
  'operator-group': {
    olm: [
      'its namespace does not have exactly one OperatorGroup',
      'List the OperatorGroups of the namespace, and leave exactly one.',
    ],
  },
  'catalog-down': {
    olm: [
      'a catalog that it sees does not answer',
      "Get that catalog's pod running, or delete the catalog if it is no longer needed.",
    ],
  },
  'upgrade-graph': {
    olm: [
      "its channel's upgrade graph is broken in the catalog",
      'Whoever builds the catalog must mend the replaces chain. Until then, use another channel or an earlier catalog image.',
    ],
  },
  'unsafe-crd-change': {
    olm: [
      'the new version changes a CRD in a way that could lose data',
      'Choose another version, or migrate the resources first.',
    ],
  },
  'unsupported-bundle': {
    olm: ['OLM v1 does not support this bundle', 'Choose another version, or install it with a Subscription.'],
  },
  'several-catalogs': {
    olm: [
      'several catalogs offer it at the same priority',
      'Give the extension a catalog selector, or one catalog a higher priority.',
    ],
  },
} satisfies Record<string, Rows>;

/** Part of normal work. */
const ROUTINE_REASONS = [
  'conflict',
  'watch-expired',
  'watch-closed',
  'client-throttling',
  'canceled',
  'handshake-noise',
  'superfluous-header',
  'empty-discovery',
  'deprecation',
  'own-probe',
  'slow-path',
] as const;

/** These say what an error is about, and not what went wrong. */
const NAMING_REASONS = ['unknown', 'url', 'mentioned'] as const;

export type Reason =
  | keyof typeof HINTS
  | (typeof ROUTINE_REASONS)[number]
  | (typeof NAMING_REASONS)[number]
  // Rules read these, and say more than a hint could.
  | 'lease-error'
  | 'client-rejected'
  | 'backend-unauthorized'
  | 'resolution';

export const ROUTINE: ReadonlySet<Reason> = new Set(ROUTINE_REASONS);
export const NAMES_ONLY: ReadonlySet<Reason> = new Set(NAMING_REASONS);

/** These decide only where nothing more exact stands beside them, since they also come as a remark after the cause. */
export const VAGUE: ReadonlySet<Reason> = new Set<Reason>([
  'deadline',
  'cache-sync',
  'watch-failed',
  'panic',
  'gave-up',
  'lease-error',
  'election-lost',
  'deprecation',
  'throttled',
  'unauthorized',
  'operator-group',
  // The scheduler lists taints for every cluster that has control-plane nodes.
  'taint',
]);

export const DECIDES_IN_SCOPE: ReadonlySet<Reason> = new Set<Reason>(['proxy', 'unlistable', 'schema-misfit']);

import type { CodeEntry } from '../finding';

const CALLS_FAIL =
  'With failurePolicy Fail, every request that the hook matches is refused. With Ignore, those requests go through unchecked and no client sees an error. A conversion webhook or an aggregated API always fails hard.';

export const webhooksCodes = {
  'webhook/service-missing': {
    title: 'The Service that is called does not exist',
    meaning:
      'A webhook configuration, a CRD or an APIService names a Service that is not there. Most often an uninstall left the registration behind.',
    impact: CALLS_FAIL,
    decided: 'The Service was read and is absent. One that could not be read is never taken for missing.',
    fix: 'Reinstall the operator, or remove the registration if it is gone on purpose. Do that before removing leftover finalizers, which the hook can block.',
  },
  'webhook/port-mismatch': {
    title: 'The port leads nowhere',
    meaning: 'The Service lacks the port that is called, or its targetPort is a name that none of its pods declares.',
    impact: CALLS_FAIL,
    decided: "The port is followed from the registration, through the Service, to the containers' ports.",
    fix: 'Call a port that the Service has, or point targetPort at the port that the server listens on.',
  },
  'webhook/no-ready-endpoint': {
    title: 'The webhook has no ready endpoint',
    meaning: 'Its Service exists, and no ready pod is behind it. The cause is usually the finding above this one.',
    impact: CALLS_FAIL,
    decided:
      "From the Service's EndpointSlices, else its Endpoints, else the readiness of the pods that it selects, once the grace has passed.",
    fix: 'Bring its pods back. As a stopgap, failurePolicy Ignore lets requests through unchecked.',
  },
  'webhook/deadlock': {
    title: 'The webhook blocks its own pods',
    meaning:
      'It is down, it fails closed, and it matches the creation or the binding of the pods that would bring it back, or a ConfigMap or Secret that they lack.',
    impact: 'It cannot recover by itself, and no other pod that it matches can start either.',
    decided:
      "Its workload's pods are refused with an error that names this webhook, or they lack an object that its rules match, so the chain of causes is a cycle.",
    fix: 'Set failurePolicy to Ignore until its pods are up. Then restore it, with a namespaceSelector that leaves out its own namespace.',
  },
  'webhook/foreign-pods': {
    title: 'The Service also selects pods that do not serve it',
    meaning: 'The selector matches the pods of another workload, so a share of the calls goes to a closed port.',
    impact: 'Calls fail at random, in proportion to the foreign pods.',
    decided:
      'By a handshake with each endpoint, grouped by owner. Without port-forward it goes by the ports that the pods declare, and says likely.',
    fix: 'Narrow the selector to a label that only the serving pods have.',
  },
  'webhook/not-listening': {
    title: 'Nothing serves the port',
    meaning: 'A ready pod refuses connections on the target port, or accepts them and never answers.',
    impact: CALLS_FAIL,
    decided:
      "A handshake through port-forward fails, and the API server's own path does not get through. Port-forward alone is not enough: it also fails on a server that binds only the pod's address.",
    fix: 'Correct targetPort, or get the server started. If this version has no webhook any more, remove the registration.',
  },
  'webhook/not-tls': {
    title: 'The port speaks plain HTTP',
    meaning:
      'The API server calls only over TLS, and the target port answers without it. It is often the metrics port.',
    impact: CALLS_FAIL,
    decided: "A TLS hello, through port-forward or on the API server's own path, is answered with something else.",
    fix: 'Point targetPort at the TLS port, or start the server with its certificate and key.',
  },
  'webhook/network-policy': {
    title: 'A NetworkPolicy shuts the API server out',
    meaning:
      "Policies select the serving pod, and none admits the API server to the pod's port. A common slip is to allow the Service's port instead.",
    impact: `Calls time out. ${CALLS_FAIL}`,
    decided:
      "The policies are matched against the resolved target port. Not every network plugin enforces them, so it is confirmed only when the API server's path fails too, and dropped when that path works.",
    fix: "Admit TCP to the pod's port, from anywhere or from the control plane's address range.",
  },
  'webhook/mesh-intercepts': {
    title: 'A service mesh stands in front of the port',
    meaning:
      'An Istio or Linkerd proxy takes the connection and wants a mesh identity, which the API server does not have. The Secret, the caBundle and a port-forward handshake all look right, since port-forward goes around the proxy.',
    impact: CALLS_FAIL,
    decided:
      'The running pod has a proxy that intercepts the port, and a caller or our own probe met that proxy. A strict policy alone makes it likely. A proxy alone is no fault.',
    fix: "Take the pod's port out of the mesh with an annotation on the pod template. The server's own TLS still protects it.",
  },
  'webhook/unreachable': {
    title: 'The API server cannot reach the pod',
    meaning:
      'The pod answers through the kubelet and not on the path that the API server takes, so the network between them is at fault. On a private cluster that is usually a firewall.',
    impact: CALLS_FAIL,
    decided:
      'A request through services/proxy times out or is refused, and no policy or mesh explains it; or callers meet a certificate that no pod serves. The device that drops it cannot be seen, so this always says likely.',
    fix: "Allow TCP from the control plane to the nodes on the pod's port. Then check the network plugin's own policies, and konnectivity.",
  },
  'webhook/calls-failing': {
    title: 'Calls fail for a reason that no probe shows',
    meaning: 'Callers, or the API server itself, report failed calls, and every hop that could be checked is in order.',
    impact: CALLS_FAIL,
    decided:
      "From errors in logs, Warning events and conditions that name the webhook, and from growth of the API server's rejection and fail-open counters, or from panics that its own server keeps logging. Errors that a probe refutes, or that predate the last change to the backend, do not count. Where every probe passes, an error counts for two minutes. Callers back off, so one that every call would meet counts for as long again as it lasted (20 minutes at most), unless a call is seen to pass; after any other, the signal is unknown for that long.",
    fix: "The finding reads the API server's error, and says what to check next.",
  },
  'service/no-ready-pod': {
    title: 'The Service has no ready pod',
    meaning:
      'A Service that the API server calls has no ready endpoint. It links a workload that is down to its callers.',
    impact: 'Every webhook and API on this Service is down.',
    decided: 'None of its endpoints is ready, and the grace has passed.',
    fix: 'Get a pod behind it ready. The Service itself needs no change.',
  },
  'service/selects-nothing': {
    title: 'The Service selects no pod',
    meaning: 'No pod and no workload has the labels in its selector: the labels changed, or the workload was removed.',
    impact: 'Every webhook and API on this Service is down.',
    decided: "The selector is matched against the namespace's pods and pod templates, all of which were read.",
    fix: 'Correct the selector, restore the workload, or remove the registration.',
  },
  'apiservice/unavailable': {
    title: 'An aggregated API does not answer',
    meaning:
      'Requests to the API group fail. Up to Kubernetes 1.35 the APIService can say Available all the while, because its check does not verify the certificate.',
    impact:
      'Clients of the API fail. So can API discovery, which crashes unrelated controllers and holds up the deletion of namespaces.',
    decided: 'By a GET of the group through the API server. Where that cannot be made, by the Available condition.',
    fix: 'Repair its backend, which is the finding above this one where that is known.',
  },
  'apiservice/other-provider': {
    title: 'Another product answers this API',
    meaning: 'An operator needs to serve an API itself, and the APIService points at the Service of something else.',
    impact: "Every availability check passes, and the operator's own requests get another product's answers.",
    decided:
      "The product table says which API the operator serves; the APIService's Service does not lead to its server.",
    fix: 'A cluster has room for one provider of each API. Choose one, and point the APIService at it.',
  },
} satisfies Record<string, CodeEntry>;

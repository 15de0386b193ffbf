/** The last beta version of built-in kinds that operators commonly use, from Kubernetes' deprecated API migration guide. */
export const REMOVED_APIS = [
  { kind: 'PodDisruptionBudget', group: 'policy', version: 'v1beta1' },
  { kind: 'PodSecurityPolicy', group: 'policy', version: 'v1beta1' },
  { kind: 'CronJob', group: 'batch', version: 'v1beta1' },
  { kind: 'HorizontalPodAutoscaler', group: 'autoscaling', version: 'v2beta2' },
  { kind: 'EndpointSlice', group: 'discovery.k8s.io', version: 'v1beta1' },
  { kind: 'Ingress', group: 'networking.k8s.io', version: 'v1beta1' },
  { kind: 'CustomResourceDefinition', group: 'apiextensions.k8s.io', version: 'v1beta1' },
  { kind: 'MutatingWebhookConfiguration', group: 'admissionregistration.k8s.io', version: 'v1beta1' },
  { kind: 'ValidatingWebhookConfiguration', group: 'admissionregistration.k8s.io', version: 'v1beta1' },
  { kind: 'CertificateSigningRequest', group: 'certificates.k8s.io', version: 'v1beta1' },
  { kind: 'PriorityClass', group: 'scheduling.k8s.io', version: 'v1beta1' },
];

{{- define "opvitals.name" -}}
{{- (contains "opvitals" .Release.Name) | ternary .Release.Name (printf "%s-opvitals" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{/* For objects outside the release's namespace, where two releases of one name must not meet. */}}
{{- define "opvitals.qualifiedName" -}}
{{ include "opvitals.name" . }}.{{ .Release.Namespace }}
{{- end -}}

{{- define "opvitals.selector" -}}
app.kubernetes.io/name: opvitals
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "opvitals.labels" -}}
{{ include "opvitals.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "opvitals.subject" -}}
- kind: ServiceAccount
  name: {{ include "opvitals.name" . }}
  namespace: {{ .Release.Namespace | quote }}
{{- end -}}

{{- define "opvitals.probe" -}}
{{- if .metrics -}}
httpGet: { path: {{ .path }}, port: ops }
{{- else -}}
{{- /* The kubelet cannot reach a port on the pod's loopback. */ -}}
exec:
  command: [node, -e, "fetch('http://127.0.0.1:9464{{ .path }}').then(({ ok }) => process.exit(ok ? 0 : 1))"]
{{- end }}
timeoutSeconds: 10
periodSeconds: 30
{{- end -}}

{{- define "pgtrial.name" -}}
{{ contains "pgtrial" .Release.Name | ternary .Release.Name (printf "%s-pgtrial" .Release.Name) | trunc 55 | trimSuffix "-" }}
{{- end }}

{{/* Takes the release and the component. */}}
{{- define "pgtrial.selector" -}}
app.kubernetes.io/name: pgtrial
app.kubernetes.io/instance: {{ (index . 0).Name | quote }}
app.kubernetes.io/component: {{ index . 1 }}
{{- end }}

{{- define "pgtrial.image" -}}
image: {{ printf "%s:%v" .Values.image.repository (default .Chart.AppVersion .Values.image.tag) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- end }}

{{- define "pgtrial.pod" -}}
automountServiceAccountToken: false
# Service links would add variables such as PGTRIAL_PORT.
enableServiceLinks: false
# Puts a first process in the pod that reaps orphans.
shareProcessNamespace: true
terminationGracePeriodSeconds: 60
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
{{- end }}

{{- define "pgtrial.unprivileged" -}}
runAsNonRoot: true
runAsUser: 10001
runAsGroup: 10001
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
{{- end }}

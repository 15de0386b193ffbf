groups:
  - name: opvitals
    rules:
      # Symptoms never page. opvitals has already waited out its grace, so `for` is short.
      # `max by` leaves out the pod, so that two instances raise one alert.
      - alert: OpvitalsRootCause
        expr: >-
          max by (cluster_id, cluster_name, id, code, severity, fault_of, operator, object, url)
          (opvitals_finding{root="true", silenced="false", severity!="info"})
        for: 1m
        annotations:
          summary: "{{ $labels.code }} at {{ $labels.object }} in {{ $labels.cluster_name }}"
          url: "{{ $labels.url }}"
      - alert: OpvitalsStale
        expr: >-
          min by (cluster_name) (opvitals_stale) == 1
          or time() - max by (cluster_name) (opvitals_last_refresh_timestamp_seconds) > 300
        for: 3m
        labels:
          severity: warning
        annotations:
          summary: "opvitals has lost sight of {{ $labels.cluster_name }}, so its silence means nothing"
      # The first half notices one cluster of a fleet going quiet, for a day. The second notices them all, for good.
      # A context has no id while it connects, and that series ends when all is well.
      - alert: OpvitalsAbsent
        expr: >-
          max by (cluster_name) (max_over_time(opvitals_stale{cluster_id!=""}[1d])) unless on (cluster_name) opvitals_stale
          or on () absent(opvitals_stale)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "opvitals is not reporting{{ with $labels.cluster_name }} on {{ . }}{{ end }}, so its silence means nothing"

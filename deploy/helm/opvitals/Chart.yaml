apiVersion: v2
name: opvitals
description: Says why a Kubernetes operator is broken. It only reads.
type: application
version: 0.1.0
appVersion: 0.1.0

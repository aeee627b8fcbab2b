# One run, by a controller inside the cluster. Put your registry in place of registry.example, and choose the arguments.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: results
  namespace: trap-orchestrate
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 5Gi } }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: controller
  namespace: trap-orchestrate
spec:
  backoffLimit: 0
  template:
    spec:
      serviceAccountName: controller
      # What the controller's image was built for.
      nodeSelector: { kubernetes.io/os: linux, kubernetes.io/arch: amd64 }
      restartPolicy: Never
      securityContext: { runAsNonRoot: true, fsGroup: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: controller
          image: registry.example/trap/controller:latest
          args: [run, --backend=kubernetes, --registry=registry.example/trap, --parallel=16, --out=/results/run]
          resources:
            requests: { cpu: 500m, memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: results, mountPath: /results }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: results, persistentVolumeClaim: { claimName: results } }
        - { name: tmp, emptyDir: {} }

# Snapshots go to an S3 bucket every hour, and need no claim. The Secret s3 holds rclone's settings: see docs/tasks/recovery.md.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  components:
    etcd:
      local:
        volumeData:
          volumeClaim:
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests:
                  storage: 8Gi
        backups:
        - name: hourly
          schedule: "17 * * * *"
          uploader:
            image: docker.io/rclone/rclone:1.73.3
            args: [copyto, --config=, $(BACKUP_FILE), "s3:karmada-backups/demo/$(BACKUP_NAME).db"]
            envFrom:
            - secretRef: {name: s3}

# Inline credentials, as early releases of the operator had them. caData alone
# verifies etcd and shows no client certificate; certData and keyData add one,
# at the price of a key in the spec.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  components:
    etcd:
      external:
        endpoints: ["https://etcd.example.com:2379"]
        prefix: /tenant-a/demo
        caData: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJaakNDQVEyZ0F3SUJBZ0lCQVRBS0JnZ3Foa2pPUFFRREFqQWFNUmd3RmdZRFZRUURFdzlsZUdGdGNHeGwKTFdWMFkyUXRZMkV3SUJjTk1qQXdNVEF4TURBd01EQXdXaGdQTWpFeU1EQXhNREV3TURBd01EQmFNQm94R0RBVwpCZ05WQkFNVEQyVjRZVzF3YkdVdFpYUmpaQzFqWVRCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBCkJQRlNZVFlVOWJuVVBoekMwZ1U2bFI0NklQN1NHeThaUCtTei9laThEdXFrd255ZFlSL0l5THdqVHdhTXZFaXQKMXh4b24vVjNmSDVYNGxGbjh1QklsNGVqUWpCQU1BNEdBMVVkRHdFQi93UUVBd0lDQkRBUEJnTlZIUk1CQWY4RQpCVEFEQVFIL01CMEdBMVVkRGdRV0JCUWZzVUlWangzOEpGeEJDUU5Xb2E0YlZSajFyakFLQmdncWhrak9QUVFECkFnTkhBREJFQWlCR040K1hFMTBPL09yVFR3d01VOWNFVWVOQXJTQ2FmUy92aCt3Qk41bUY2QUlnZjhYKy9aVC8KTDk5OFR5ZEg3THQxamZFekJDY0U1QlpXK2pMUFhpaVhGdDQ9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K

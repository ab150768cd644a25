repo:
  namespace: shakedown
  api: v2.0

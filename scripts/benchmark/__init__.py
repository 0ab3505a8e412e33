"""facepose beside its peers. The contenders run in environments of their own."""

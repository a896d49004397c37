"""The theory of discriminant analysis, as theorems that the kernel checks."""

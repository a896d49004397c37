"""The theory of discriminant analysis, as theorems that the kernel checks."""

# The modules, in the order of the book. A theorem cites only those before it.
CHAPTERS = (
    "tools",
    "scatter",
    "bayes",
    "fisher",
    "eigenproblem",
    "spectrum",
    "centring",
    "invariance",
    "significance",
    "leave_one_out",
    "weights",
    "regularization",
    "decisions",
    "fast_forms",
    "mistakes",
)

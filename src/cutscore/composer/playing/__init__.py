"""The performance: a finished sheet as musicians would play it."""

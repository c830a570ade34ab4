"""Catch Phrase and Origins, hosted and refereed by a speaker."""

import os

# Libraries read these as they are imported: disable telemetry, and keep numpy's many small
# matrix products from starting a thread on every core.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
